"""Categories and brands by the names that files use for them, in any letter case."""

from collections.abc import Sequence

from shop.catalogue.models import PATH_SEPARATOR, Brand, Category
from shop.imports.cells import category_path


class Categories:
    def __init__(self) -> None:
        self._known = {(each.parent_id, each.name.lower()): each for each in Category.objects.all()}

    def ensure(self, names: Sequence[str], emojis: Sequence[str] = ()) -> int | None:
        """The id of the path's last category. The emojis are for its last levels."""
        parent_id = None
        for depth, name in enumerate(names):
            key = (parent_id, name.lower())
            if key not in self._known:
                self._known[key] = Category.objects.create(parent_id=parent_id, name=name)
            category, from_end = self._known[key], len(names) - depth
            if from_end <= len(emojis) and emojis[-from_end] not in ("", category.emoji):
                category.emoji = emojis[-from_end]
                category.save(update_fields=["emoji"])
            parent_id = category.pk
        return parent_id

    def find(self, cell: str) -> int:
        """By its whole path, or by its own name if no other category has that."""
        names = [name.lower() for name in category_path(cell)]
        found = self._known.get((None, names[0]))
        for name in names[1:]:
            found = found and self._known.get((found.pk, name))
        matches = [found] if found else [c for (_, n), c in self._known.items() if [n] == names]
        if not matches:
            raise ValueError(f"there is no category {cell!r}")
        if len(matches) > 1:
            raise ValueError(f"several categories are called {cell!r}; write A {PATH_SEPARATOR} B")
        return matches[0].pk


class Brands:
    def __init__(self) -> None:
        self._known = {brand.name.lower(): brand.pk for brand in Brand.objects.all()}

    def ensure(self, names: Sequence[str | None]) -> list[int | None]:
        # Reversed, so that the first spelling in the file is the one that is kept.
        new = {n.lower(): n for n in reversed(names) if n and n.lower() not in self._known}
        for brand in Brand.objects.bulk_create(Brand(name=name) for name in sorted(new.values())):
            self._known[brand.name.lower()] = brand.pk
        return [self._known[name.lower()] if name else None for name in names]

    def find(self, cell: str) -> int:
        if (name := " ".join(cell.lower().split())) not in self._known:
            raise ValueError(f"there is no brand {cell[:100]!r}")
        return self._known[name]
