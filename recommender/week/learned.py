"""The household model, laid open for the household itself."""

from dataclasses import dataclass

from recommender.advisor import Advisor
from recommender.arrays import Floats
from recommender.household.pantry import Pantry

MAX_BUNDLES = 12
# Where the pantry's bars end.
FULL_DAYS = 28


@dataclass(frozen=True)
class Bundle:
    """Types that are used up together; a staple is a bundle of one."""

    types: list[str]
    utility: float
    servings_a_week: float
    # Of all the household's servings. Utilities lie too close together to be worth drawing.
    percent: float


@dataclass(frozen=True)
class Supply:
    type: str
    # The household's usual product of the type.
    product_id: int
    sku: str
    packs: float
    packs_on_the_way: float
    packs_a_week: float

    @property
    def days_left(self) -> int:
        return round(min(FULL_DAYS, 7 * (self.packs + self.packs_on_the_way) / self.packs_a_week))


def bundles(advisor: Advisor) -> list[Bundle]:
    """The most valued, and after them any other that has several types."""
    if advisor.fit is None:
        return []
    pantry = advisor.fit.pantry
    total = float(pantry.bundle_servings.sum()) or 1
    found = [
        Bundle(names, float(utility), float(servings), 100 * float(servings) / total)
        for type_ids, utility, servings in zip(
            pantry.bundle_type_ids, pantry.bundle_utilities, pantry.bundle_servings, strict=True
        )
        if (names := list(filter(None, map(advisor.catalogue.type_name, type_ids.tolist()))))
    ]
    return found[:MAX_BUNDLES] + [bundle for bundle in found[MAX_BUNDLES:] if bundle.types[1:]]


def on_the_way(pantry: Pantry, today: int) -> Floats:
    """Packs of each of the pantry's types."""
    return pantry.incoming * (today < pantry.arrival)


def supplies(advisor: Advisor) -> list[Supply]:
    """What will run out soonest comes first. A type bought once has no rate of use yet."""
    if (fit := advisor.fit) is None:
        return []
    pantry, catalogue, visit = fit.pantry, advisor.catalogue, advisor.visit
    today = visit.today.toordinal()
    incoming = on_the_way(pantry, today)
    found = []
    for type_id, packs, coming, use in zip(
        pantry.type_ids, pantry.stock_on(today), incoming, pantry.weekly_use, strict=True
    ):
        times = fit.times_bought * (fit.product_type_ids == type_id)
        row = catalogue.rows.get(fit.product_ids[times.argmax()]) if times.any() else None
        name = catalogue.type_name(int(type_id))
        if row is not None and name and use > 0 and times.sum() > 1:
            usual = catalogue.listings[row]
            found.append(Supply(name, usual.id, usual.sku, float(packs), float(coming), float(use)))
    return sorted(found, key=lambda supply: (supply.days_left, -supply.packs_a_week))
