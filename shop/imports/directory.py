"""Categories, brands and attributes by the names that files use for them, in any letter case."""

from collections.abc import Mapping, Sequence

from django.db.models import Func, TextField
from django.utils.translation import gettext as _

from shop.catalogue.models import PATH_SEPARATOR, Brand, Category, Product
from shop.imports.reading.cells import category_path, tidy


def name_key(name: str) -> str:
    return tidy(name).lower()


def attribute_names() -> list[str]:
    keys = Func("attributes", function="jsonb_object_keys", output_field=TextField())
    return sorted(Product.objects.annotate(key=keys).values_list("key", flat=True).distinct())


class Categories:
    def __init__(self) -> None:
        self._by_id = Category.objects.in_bulk()
        self._by_name = {(c.parent_id, name_key(c.name)): c for c in self._by_id.values()}

    def lineage(self, pk: int | None) -> list[Category]:
        """From the department down to this category."""
        return [*self.lineage(self._by_id[pk].parent_id), self._by_id[pk]] if pk else []

    def ensure(self, names: Sequence[str]) -> int | None:
        """The id of the path's last category. Missing ones are added."""
        pk = None
        for name in names:
            key = (pk, name_key(name))
            if key not in self._by_name:
                added = Category.objects.create(parent_id=pk, name=name)
                self._by_id[added.pk] = self._by_name[key] = added
            pk = self._by_name[key].pk
        return pk

    def set_levels(self, field: str, values: Mapping[int, Sequence[object]]) -> set[Category]:
        """Give the last levels of each category's path these values. Returns those that change."""
        wanted = {
            level: value
            for pk, last in values.items()
            for level, value in zip(self.lineage(pk)[::-1], last[::-1], strict=False)
            if value
        }
        changed = {level for level, value in wanted.items() if getattr(level, field) != value}
        for level in changed:
            setattr(level, field, wanted[level])
        return changed

    def find(self, cell: str) -> int:
        """By its whole path, or by its own name if no other category has that."""
        names = [name_key(name) for name in category_path(cell)]
        found = self._by_name.get((None, names[0]))
        for name in names[1:]:
            found = found and self._by_name.get((found.pk, name))
        matches = (
            [found] if found else [c for (_parent, n), c in self._by_name.items() if [n] == names]
        )
        if not matches:
            raise ValueError(_("there is no category %r") % cell)
        if len(matches) > 1:
            raise ValueError(
                _("several categories are called %(cell)r; write A %(separator)s B")
                % {"cell": cell, "separator": PATH_SEPARATOR}
            )
        return matches[0].pk


class Brands:
    def __init__(self) -> None:
        self._ids = {name_key(brand.name): brand.pk for brand in Brand.objects.all()}

    def ensure(self, names: Sequence[str | None]) -> list[int | None]:
        """The id for each name. A missing brand is added, as it is first spelled."""
        keys = {name: name_key(name) for name in dict.fromkeys(names) if name}
        new = {key: name for name, key in reversed(keys.items()) if key not in self._ids}
        for brand in Brand.objects.bulk_create(Brand(name=name) for name in sorted(new.values())):
            self._ids[keys[brand.name]] = brand.pk
        return [self._ids[keys[name]] if name else None for name in names]

    def find(self, cell: str) -> int:
        if name_key(cell) not in self._ids:
            raise ValueError(_("there is no brand %r") % cell[:100])
        return self._ids[name_key(cell)]
