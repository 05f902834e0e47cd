"""All that is shown of a draft as it is typed, but for its reach, which takes longer."""

from dataclasses import dataclass
from datetime import date

from recommender.desk.example import Basket, Example
from recommender.desk.mistakes import Mistake, find_mistakes
from recommender.desk.overlaps import Overlaps, find_overlaps
from recommender.desk.proposal import Proposal
from shop.core.current import current_shop
from shop.promotions import wording
from shop.storefront.tiles import Tile


@dataclass(frozen=True)
class Preview:
    name: str
    terms: str
    # The day that tile and basket are priced on.
    day: date
    products: int
    tile: Tile | None
    basket: Basket | None
    overlaps: Overlaps
    warnings: list[Mistake]

    @property
    def tiles(self) -> list[Tile]:
        """As the shop's template takes them."""
        return [self.tile] if self.tile else []


def preview_of(proposal: Proposal) -> Preview:
    example = Example(proposal)
    return Preview(
        name=proposal.offer.name,
        terms=wording.terms(proposal.offer),
        day=current_shop().day_of(proposal.moment),
        products=len(proposal.rows),
        tile=example.tile,
        basket=example.basket,
        overlaps=find_overlaps(proposal),
        warnings=list(find_mistakes(example)),
    )
