"""What must hold after any fault. It reads the tables, and trusts none of the shop's counts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from benchmarks.faults.crowd import Diary, Filling
from benchmarks.faults.damage import OF_HOUSEHOLDS, OF_THE_SHOP
from benchmarks.faults.shop import DrilledShop, await_that

# Each finds what is wrong. No order of a drill is picked, so all that is not cancelled is open.
IMBALANCES = {
    "Reserved stock": """
        SELECT sku, reserved, held FROM catalogue_product product, LATERAL (
            SELECT coalesce(sum(quantity), 0) held
            FROM orders_orderline JOIN orders_order o ON o.id = order_id
            WHERE product_id = product.id AND status = 'confirmed'
        ) orders WHERE reserved <> held OR held > stock""",
    "Places in slots": """
        SELECT slot.id, booked, held FROM delivery_slot slot, LATERAL (
            SELECT count(*) held FROM orders_order WHERE slot_id = slot.id AND status = 'confirmed'
        ) orders WHERE booked <> held OR held > capacity""",
    "Uses of promotions": """
        SELECT name, times_used, held FROM promotions_promotion promotion, LATERAL (
            SELECT count(DISTINCT o.id) held
            FROM orders_discount JOIN orders_order o ON o.id = order_id
            WHERE promotion_id = promotion.id AND status = 'confirmed'
        ) orders WHERE times_used <> held OR held > limit_total""",
    "Households' uses of promotions": """
        SELECT household_id, orders, held FROM promotions_usage FULL JOIN (
            SELECT household_id, promotion_id, count(DISTINCT o.id) held
            FROM orders_discount JOIN orders_order o ON o.id = order_id
            WHERE status = 'confirmed' GROUP BY 1, 2
        ) counted USING (household_id, promotion_id)
        JOIN promotions_promotion promotion ON promotion.id = promotion_id
        WHERE coalesce(orders, 0) <> coalesce(held, 0) OR held > limit_per_household""",
}
_ORDERS = """
    SELECT note, o.id, json_object_agg(product_id, quantity) FILTER (WHERE product_id <> %s)
    FROM orders_order o LEFT JOIN orders_orderline ON order_id = o.id
    WHERE status <> 'imported' GROUP BY o.id"""
_BEHIND = """
    SELECT household.id FROM accounts_household household WHERE revision > 0 AND NOT EXISTS (
        SELECT FROM recommender_storedhouseholdfit fit
        JOIN recommender_storedshopfit shop ON shop.version = fit.shop_version
        JOIN navigation_storedtree tree ON (fit_id, tree.version) = (household_id, shop.version)
        WHERE household_id = household.id AND fit.revision = household.revision
    )"""
_CONFIRMATION = re.compile(r"^Subject: .* order (\S+) is confirmed$", re.MULTILINE)
_MESSAGE_ID = re.compile(r"^Message-ID:\s+(\S+)", re.MULTILINE)
_END_OF_LETTER = "-" * 79


class Audit:
    def __init__(self, shop: DrilledShop) -> None:
        self.shop = shop
        self.fillings: list[Filling] = []
        # By file, since the shop keeps only its latest.
        self._letters: dict[str, str] = {}

    def await_catching_up(self) -> None:
        """Until the mail has gone, and every model is current and readable. It only looks."""
        await_that("the mail has gone", lambda: not self.shop.query("SELECT FROM mail_mail"))
        await_that("the models have caught up", self._models_are_whole)

    def problems(self, diary: Diary) -> list[str]:
        """In all that has happened so far. The crowd must have left."""
        self.fillings += diary.fillings
        imbalances = (
            f"{subject} do not add up: {rows}"
            for subject, statement in IMBALANCES.items()
            if (rows := self.shop.query(statement))
        )
        return [*diary.errors, *self._wrong_orders(), *imbalances, *self._wrong_mail()]

    def repeated_confirmations(self) -> int:
        return sum(len(ids) - 1 for ids in self._confirmations().values())

    def _models_are_whole(self) -> bool:
        columns = (*OF_THE_SHOP, *OF_HOUSEHOLDS)
        return not self.shop.query(_BEHIND) and all(each.is_whole(self.shop) for each in columns)

    def _wrong_orders(self) -> Iterator[str]:
        stored = defaultdict(list)
        for note, pk, lines in self.shop.query(_ORDERS, self.shop.scarce_id):
            stored[note].append((pk, {int(product): n for product, n in (lines or {}).items()}))
        for filling in self.fillings:
            told = [(filling.order, filling.quantities)] if filling.order else []
            if (found := stored.pop(filling.note, [])) != told:
                yield f"A shopper was told of the orders {told}, and the shop has {found}."
        yield from (f"Nobody placed the orders {found}." for found in stored.values())

    def _wrong_mail(self) -> Iterator[str]:
        """A worker that is killed between sending and recording sends the same message again."""
        sent = self._confirmations()
        for (number,) in self.shop.query("SELECT number FROM orders_order WHERE slot_id > 0"):
            if (count := len(set(sent.pop(number, [])))) != 1:
                yield f"Order {number} has {count} different confirmations."
        yield from (f"Order {number} was confirmed by mail, and is gone." for number in sent)

    def _confirmations(self) -> dict[str, list[str]]:
        """The ids of the messages sent, by order number."""
        for path in (self.shop.larder.home / "mail").iterdir():
            with suppress(FileNotFoundError):
                self._letters[path.name] = path.read_text()
        sent = defaultdict(list)
        for text in self._letters.values():
            for letter in text.split(_END_OF_LETTER)[:-1]:
                if subject := _CONFIRMATION.search(letter):
                    sent[subject[1]] += _MESSAGE_ID.findall(letter)
        return sent
