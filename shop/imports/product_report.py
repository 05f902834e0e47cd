"""What an import of products would do, in the words of its file."""

from collections.abc import Sequence

from shop.catalogue.models import Brand, Category, ProductType
from shop.catalogue.services import Values
from shop.core.current import format_money
from shop.imports.report import MAX_EXAMPLES, Entry, PriceJump, Report, entry

# Beyond what offers and inflation do: a slipped decimal mark, a case price, a cost price.
LARGE_CHANGE = 0.3
NAMED = {"category_id": Category, "brand_id": Brand, "type_id": ProductType}
COLUMN_OF = {"contains": "allergens", "photo_name": "image"}
UNLISTED = ("sku", "thumbnail")
SUMMARY = ("price", "size", "category_id", "stock", "on_sale")

# As it is stored, and the fields that differ.
Edit = tuple[Values, Values]


def describe(report: Report, new: Sequence[Values], edits: Sequence[Edit]) -> None:
    report.added, report.changed = len(new), len(edits)
    names: dict[tuple[str, int], str] = {}

    def spell(field: str, value: int | None) -> object:
        if value is None:
            return None
        if field in NAMED and (field, value) not in names:
            names[field, value] = str(NAMED[field]._default_manager.get(pk=value))
        if field in NAMED:
            return names[field, value]
        return format_money(value) if field == "price" else value

    def example(product: Values, old: Values, changes: Values) -> Entry:
        differences = {
            COLUMN_OF.get(field, field.removesuffix("_id")): (
                spell(field, old.get(field)),
                spell(field, value),
            )
            for field, value in changes.items()
            if field not in UNLISTED
        }
        return entry(product["sku"], product["name"], **differences)

    report.additions = [
        example(each, {}, {field: each[field] for field in SUMMARY if field in each})
        for each in new[:MAX_EXAMPLES]
    ]
    report.changes = [example(old, old, changes) for old, changes in edits[:MAX_EXAMPLES]]
    _flag_prices(report, edits)


def _flag_prices(report: Report, edits: Sequence[Edit]) -> None:
    prices = [(old, new["price"]) for old, new in edits if "price" in new and old["price"]]
    jumps = [(old, price) for old, price in prices if abs(price / old["price"] - 1) >= LARGE_CHANGE]
    # By ratio, so that a tenth ranks with ten times.
    jumps.sort(key=lambda jump: min(jump[1], jump[0]["price"]) / max(jump[1], jump[0]["price"]))
    report.price_jump_count = len(jumps)
    report.price_jumps = [
        PriceJump(
            sku=old["sku"],
            name=old["name"],
            old=format_money(old["price"]),
            new=format_money(price),
            percent=round(100 * (price / old["price"] - 1)),
        )
        for old, price in jumps[:MAX_EXAMPLES]
    ]
