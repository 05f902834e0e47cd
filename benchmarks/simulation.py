"""The paper's simulation of its Table 1, and its Figures 3 to 6.

python -m benchmarks.simulation docs/figures
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from benchmarks.predictors import averager, time_quantity
from recommender.arrays import Floats
from recommender.household import Settings
from recommender.household.particles import ParticleFilter, Particles, find_blocks
from recommender.household.process import appetite_for, utility_shares
from recommender.household.simulation import TABLE_1_RESOURCES, TABLE_1_UTILITIES, simulate

WEEKS, SCORED, SEEDS, SERVINGS = 200, 100, 10, 14
NOISES = (0.02, 0.05, 0.1, 0.15, 0.3)
METHODS = ("Averager", "Time-quantity", "Filter")
BUNDLES = ("Peanut butter", "Banana", "Tomato", "Jam", "Cereal")
TRUE_SHARES = TABLE_1_UTILITIES / TABLE_1_UTILITIES.sum()
PEANUT_BUTTER = 0


@dataclass(frozen=True)
class Run:
    bought: Floats  # (weeks, ingredients)
    stock: Floats
    inferred_stock: Floats
    shares: Floats  # (weeks, bundles)
    predicted: Floats  # (methods, weeks, ingredients); nothing is predicted for the first week

    def errors(self) -> Floats:
        """The Euclidean distance from the purchases. (methods, weeks)."""
        return np.asarray(np.linalg.norm(self.predicted - self.bought, axis=2))


def run(noise: float, seed: int) -> Run:
    """The filter knows the bundles and the noise, but neither the utilities nor N."""
    settings = Settings(
        variety=0,
        need_noise=noise,
        purchase_noise=0,
        spoilage=0,
        particles=1000,
        prior_weeks=1,
        memory=0.98,
    )
    rng, resources = np.random.default_rng(seed), TABLE_1_RESOURCES
    appetite = appetite_for(TABLE_1_UTILITIES, SERVINGS)
    bought, stock = simulate(resources, appetite, WEEKS, settings, rng)
    prior = np.full(len(resources), 2.0)
    model = ParticleFilter(resources, find_blocks(resources), prior, settings, rng)
    particles = Particles.start(resources, settings.particles)
    predicted, inferred, shares = np.zeros((len(METHODS), *bought.shape)), [], []
    for week, purchase in enumerate(bought):
        if week:
            past, expected = bought[:week], model.predict(particles).mean(axis=0)
            predicted[:, week] = averager(past), time_quantity(past), expected
        particles = model.observe(particles, purchase)
        inferred.append(particles.stock.mean(axis=0))
        shares.append(utility_shares(particles.appetite(prior, settings).mean(axis=0)))
    return Run(bought, stock, np.array(inferred), np.array(shares), predicted)


def plot(runs: list[Run], path: Path) -> None:
    first, weeks = runs[0], np.arange(SCORED, SCORED + 50)
    figure, ((utilities, stock), (purchases, errors)) = plt.subplots(
        2, 2, figsize=(11, 7), layout="constrained"
    )
    utilities.plot(first.shares, label=BUNDLES)
    utilities.hlines(TRUE_SHARES, 0, WEEKS, "black", "dotted", label="True")
    utilities.set(title="Figure 3: inferred utilities", ylabel="Share of utility", ylim=(0, 0.47))
    stock.plot(weeks, first.stock[weeks, PEANUT_BUTTER], "black", label="Actual")
    stock.plot(weeks, first.inferred_stock[weeks, PEANUT_BUTTER], "C2--", label="Filter")
    stock.set(title="Figure 4: peanut butter in stock", ylabel="Jars", ylim=(0, 1.2))
    purchases.bar(weeks, first.bought[weeks, PEANUT_BUTTER], color="lightgrey", label="Actual")
    purchases.plot(weeks, first.predicted[:, weeks, PEANUT_BUTTER].T, label=METHODS)
    purchases.set(title="Figure 5: peanut butter bought", ylabel="Jars", ylim=(0, 1.2))
    by_tens = np.mean([each.errors() for each in runs], axis=0).reshape(len(METHODS), -1, 10)
    errors.plot(np.arange(15, WEEKS, 10), by_tens.mean(axis=2)[:, 1:].T, label=METHODS)
    errors.set(title=f"Figure 6: error, mean of {SEEDS} runs", ylabel="Distance", ylim=(0, 1.2))
    for axes in figure.axes:
        axes.set_xlabel("Week")
        axes.legend(
            ncols=3 if axes is utilities else 4, loc="upper center", frameon=False, columnspacing=1
        )
    figure.savefig(path, dpi=80)


def main() -> None:
    parser = argparse.ArgumentParser(description="Run the paper's simulation.")
    parser.add_argument("plots", type=Path, help="the folder for forecast-simulation.png")
    folder = parser.parse_args().plots
    print("| Noise |", " | ".join(METHODS), "| Below the better rival | Worst share error |")
    for noise in NOISES:
        runs = [run(noise, seed) for seed in range(SEEDS)]
        errors = np.mean([each.errors()[:, -SCORED:] for each in runs], axis=(0, 2))
        worst = max(np.abs(each.shares[-1] - TRUE_SHARES).max() for each in runs)
        cells = " | ".join(f"{error:.3f}" for error in errors)
        print(f"| {noise:.0%} | {cells} | {1 - errors[2] / errors[:2].min():.0%} | {worst:.3f} |")
        if noise == NOISES[0]:
            plot(runs, folder / "forecast-simulation.png")


if __name__ == "__main__":
    main()
