"""Which offers are open to which product, and when."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from shop.pricing.terms import PRICE_CUTS, Line, Offer

WAS_PRICE_WINDOW = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Goods:
    """A product as prices see it."""

    id: int
    price: int
    per: int = 1
    tax_rate: Decimal = Decimal(0)
    brand_id: int | None = None
    # Its category and all those above it.
    category_ids: tuple[int, ...] = ()
    # Each earlier price, with the moment it ended.
    old_prices: Sequence[tuple[datetime, int]] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Campaign:
    """An offer with its period and scope.

    It covers the named products, and those that are in one of the categories and of one of the
    brands, where an empty set of either asks nothing. With no scope at all it covers the shop.
    """

    offer: Offer
    starts: datetime
    # Exclusive.
    ends: datetime | None = None
    product_ids: Collection[int] = ()
    category_ids: frozenset[int] = frozenset()
    brand_ids: frozenset[int] = frozenset()
    limited: bool = False

    @property
    def scoped(self) -> bool:
        return bool(self.product_ids or self.category_ids or self.brand_ids)

    def runs_at(self, now: datetime) -> bool:
        return self.starts <= now and (self.ends is None or now < self.ends)


class Scopes:
    """Campaigns indexed by scope, so that a product's lookup does not grow with their number."""

    def __init__(self, campaigns: Iterable[Campaign]) -> None:
        # Code-less ones, under "", are open to all. A shop may have thousands of one-off codes.
        self._shop_wide: defaultdict[str, list[Campaign]] = defaultdict(list)
        self._by_product: dict[int, tuple[Campaign, ...]] = {}
        self._by_range: defaultdict[tuple[int | None, int | None], list[Campaign]]
        self._by_range = defaultdict(list)
        for campaign in campaigns:
            self._index(campaign)

    def _index(self, campaign: Campaign) -> None:
        if not campaign.scoped:
            self._shop_wide[campaign.offer.code].append(campaign)
        alone = (campaign,)  # shared by all its products that are in no other
        for product_id in campaign.product_ids:
            self._by_product[product_id] = self._by_product.get(product_id, ()) + alone
        if campaign.category_ids or campaign.brand_ids:
            for category_id in campaign.category_ids or [None]:
                for brand_id in campaign.brand_ids or [None]:
                    self._by_range[category_id, brand_id].append(campaign)

    def shop_wide(self, codes: Collection[str] = ()) -> list[Campaign]:
        return [campaign for code in {"", *codes} for campaign in self._shop_wide.get(code, ())]

    def in_range(self, category_ids: Sequence[int], brand_id: int | None) -> set[Campaign]:
        """Every campaign that covers such products by category or brand, running or not."""
        return {
            campaign
            for category_id in (None, *category_ids)
            for brand in {None, brand_id}
            for campaign in self._by_range.get((category_id, brand), ())
        }

    def covering(
        self, product_id: int, category_ids: Sequence[int], brand_id: int | None
    ) -> set[Campaign]:
        """Every campaign whose scope names the product in any way, running or not."""
        return self.in_range(category_ids, brand_id).union(self._by_product.get(product_id, ()))


class Book(Scopes):
    """`past_cuts` are sales that ran, and that their promotions no longer tell of."""

    def __init__(self, campaigns: Iterable[Campaign], past_cuts: Scopes | None = None) -> None:
        self.campaigns = {campaign.offer.id: campaign for campaign in campaigns}
        self.by_code = {c.offer.code: c for c in self.campaigns.values() if c.offer.code}
        self.has_limits = any(campaign.limited for campaign in self.campaigns.values())
        self.past_cuts = past_cuts or Scopes(())
        super().__init__(self.campaigns.values())

    def line(
        self,
        goods: Goods,
        quantity: int,
        now: datetime,
        codes: Collection[str] = (),
        used_up: Collection[int] = (),
    ) -> Line:
        """The goods with every offer that is open to them now."""
        scoped = self.covering(goods.id, goods.category_ids, goods.brand_id)
        open_now = [
            campaign
            for campaign in (*scoped, *self.shop_wide(codes))
            if campaign.runs_at(now)
            and campaign.offer.id not in used_up
            and (not campaign.offer.code or campaign.offer.code in codes)
        ]
        cut_starts = [campaign.starts for campaign in open_now if campaign.offer.kind in PRICE_CUTS]
        was = goods.price
        if cut_starts:
            earlier = self.past_cuts.covering(goods.id, goods.category_ids, goods.brand_id)
            sales = scoped.union(each for each in earlier if not _goes_on(each, goods, open_now))
            was = _lowest_price(goods, sales, min(cut_starts) - WAS_PRICE_WINDOW, now)
        return Line(
            product_id=goods.id,
            price=goods.price,
            quantity=quantity,
            per=goods.per,
            tax_rate=goods.tax_rate,
            offers=tuple(sorted((c.offer for c in open_now), key=lambda offer: offer.id)),
            was=was if was < goods.price else None,
        )


def _goes_on(past: Campaign, goods: Goods, running: Iterable[Campaign]) -> bool:
    """A sale that was resumed or deepened is one sale, and is not compared with itself."""
    unit = Line(goods.id, goods.price, goods.per, goods.per)
    return any(
        unit.cut(each.offer, goods.per) >= unit.cut(past.offer, goods.per)
        for each in running
        if each.offer.id == past.offer.id and each.offer.kind in PRICE_CUTS
    )


def _lowest_price(
    goods: Goods, campaigns: Iterable[Campaign], since: datetime, now: datetime
) -> int:
    """The least that anyone could pay since then: on the shelf, or in a sale that has ended."""
    shelf = min([goods.price, *(price for ended, price in goods.old_prices if ended > since)])
    unit = Line(goods.id, shelf, goods.per, goods.per)
    return shelf - max(
        (
            unit.cut(offer, goods.per)
            for campaign in campaigns
            if campaign.ends and since < campaign.ends <= now
            if (offer := campaign.offer).kind in PRICE_CUTS
            and not offer.code
            and not offer.min_spend
        ),
        default=0,
    )
