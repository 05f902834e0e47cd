"""Which splits a shopper can follow without guessing: what a thing is, then what it is like."""

from navigation.tree.attributes import DEPARTMENT, FAMILY, KINDS, NOUN, TYPE
from navigation.tree.paths import CATEGORY
from navigation.tree.selection import Selection
from navigation.tree.settings import TreeSettings
from navigation.tree.splits import Split


def offered_splits(selection: Selection, settings: TreeSettings) -> list[Split]:
    """Those that the greedy step may choose from."""
    if not settings.coherent:
        return _choices(selection, selection.attributes)
    if kinds := _kinds(selection, settings):
        return kinds
    traits = _choices(selection, [name for name in selection.attributes if name not in KINDS])
    # Ice cream is by flavour before it is "Organic" or "None of these".
    for most in settings.max_remainders:
        if telling := [split for split in traits if split.remainder_share <= most]:
            return telling
    return []


def offered_split(selection: Selection, attribute: str, settings: TreeSettings) -> Split | None:
    """For a stored decision, which the catalogue may have outgrown."""
    offered = offered_splits(selection, settings)
    return next((split for split in offered if split.attribute == attribute), None)


def plain_split(selection: Selection, settings: TreeSettings) -> Split | None:
    """The split of the A-Z pages: categories, or for products without any, what stands in."""
    if CATEGORY in selection.attributes:
        return selection.categories if selection.categories.is_choice else None
    return next(iter(_kinds(selection, settings)), None)


def _kinds(selection: Selection, settings: TreeSettings) -> list[Split]:
    """Broadest first. Nobody looks for milk under "500 ml", so all else waits for these."""
    if selection.categories.is_choice:
        own, headings = [selection.categories], [DEPARTMENT]
    else:
        own, headings = _choices(selection, [NOUN, TYPE]), [DEPARTMENT, FAMILY]
    if own and len(own[0].facets) <= settings.branches_without_headings:
        return own
    return [
        split
        for split in _choices(selection, headings)
        if split.counts.max() <= settings.max_heading * split.size
        and split.remainder_share <= settings.max_unplaced
    ] + own


def _choices(selection: Selection, attributes: list[str]) -> list[Split]:
    return [split for split in map(selection.split, attributes) if split.is_choice]
