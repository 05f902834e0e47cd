"""Product types by the words that people and the miner use for them, in any letter case."""

from collections.abc import Iterable

from shop.catalogue.casing import sentence_case
from shop.catalogue.models import MAX_TYPE_NAME, Category, ProductType


class TypeDirectory:
    """Hold the catalogue revision's lock from making one until its last use that adds types."""

    def __init__(self) -> None:
        types = list(ProductType.objects.all())
        self._by_name = {_key(each.name): each for each in types}
        self._by_label = {_key(each.mined_as): each for each in types if each.mined_as}

    def find_mined(self, label: str) -> ProductType | None:
        """A label leads to its type whatever that has been renamed to."""
        return self._by_label.get(_key(label)) or self._by_name.get(_key(label))

    def named(self, names: Iterable[str]) -> dict[str, int]:
        """The id for each name that a person gave. Missing types are added."""
        types = {
            name: self._by_name.setdefault(_key(name), ProductType(name=name))
            for name in dict.fromkeys(names)
        }
        return _stored(types)

    def mined(self, labels: Iterable[str]) -> dict[str, int]:
        """The id for each label that the miner gave. Missing types are added."""
        types = {}
        for label in dict.fromkeys(labels):
            found = types[label] = self.find_mined(label) or ProductType(name=label[:MAX_TYPE_NAME])
            if not found.mined_as:
                found.mined_as = found.name
                self._by_label[_key(label)] = self._by_name[_key(label)] = found
                if found.pk:
                    found.save(update_fields=["mined_as"])
        return _stored(types)

    def provisional(self, category_ids: Iterable[int | None]) -> dict[int | None, int]:
        """Until it is mined, a new product's type is named after its category."""
        categories = Category.objects.filter(pk__in=set(filter(None, category_ids))).order_by("pk")
        labels = {pk: sentence_case(name) for pk, name in categories.values_list("pk", "name")}
        ids = self.mined(labels.values())
        return {pk: ids[label] for pk, label in labels.items()}


def _key(name: str) -> str:
    return name[:MAX_TYPE_NAME].casefold()


def _stored(types: dict[str, ProductType]) -> dict[str, int]:
    new = {id(each): each for each in types.values() if each.pk is None}
    ProductType.objects.bulk_create(new.values())
    return {text: each.pk for text, each in types.items()}
