"""Chooses the contrasting households that a visitor can try."""

from dataclasses import dataclass

import pandas as pd

from demo.source.orders import WEEKS

FEWEST_ORDERS = WEEKS - 2
USUAL_LINES_AN_ORDER = (10, 45)


@dataclass(frozen=True)
class Sample:
    household: str  # its key in orders.csv
    title: str
    description: str
    emoji: str


@dataclass(frozen=True)
class Theme:
    title: str
    emoji: str
    goods: str
    aisles: tuple[str, ...]


THEMES = (
    Theme("Young family", "🍼", "baby goods", ("Baby",)),
    Theme("Fresh cooks", "🥦", "fresh fruit and vegetables", ("Fruit", "Vegetables")),
    Theme("Quick and easy", "🍕", "frozen food and snacks", ("Frozen", "Snacks & candy")),
    Theme("Pet lovers", "🐾", "pet supplies", ("Pets",)),
)


def choose_samples(catalogue: pd.DataFrame, history: pd.DataFrame) -> list[Sample]:
    """For each theme, the steady household that gives it the largest share of its lines."""
    lines = history.join(catalogue.aisle, on="sku")
    weeks = lines.groupby("household").weeks_ago
    order_size = weeks.size() / weeks.nunique()
    is_steady = (
        (weeks.nunique() >= FEWEST_ORDERS)
        & (weeks.min() == 1)
        & order_size.between(*USUAL_LINES_AN_ORDER)
    )
    candidates = is_steady.index[is_steady]
    samples = []
    for theme in THEMES:
        shares = lines.aisle.isin(theme.aisles).groupby(lines.household).mean()
        household = shares.loc[candidates].nlargest(1).index[0]
        candidates = candidates.drop([household])
        description = (
            f"About {order_size.loc[household]:.0f} products a week, "
            f"{shares.loc[household]:.0%} of them {theme.goods} "
            f"(the average is {shares.mean():.0%})."
        )
        samples.append(Sample(str(household), theme.title, description, theme.emoji))
    return samples
