"""What the names of one category say about each other."""

from collections import Counter
from collections.abc import Sequence

from recommender.product_types.lexicon import Kind, Lexicon, Role
from recommender.product_types.reading import TAIL_RANK, Mention, Parse, ends_vaguely, parse
from recommender.product_types.settings import SETTINGS

_NOT_FOOD = (Role.WARE, Role.NUTRIENT)
_WEAK = (Role.FRESH, Role.FLAVOUR, Role.NUTRIENT)


class Aisle:
    """Tells a head from a flavour: "Strawberry" is fruit among fruit, but not among yogurts."""

    def __init__(self, path: tuple[str, ...], names: Sequence[Parse], lexicon: Lexicon) -> None:
        self.path = path
        self._lexicon = lexicon
        self._large = bool(path) and len(names) > SETTINGS.narrow_names
        title = parse(" ".join(path[-1:]), "", lexicon)
        self._state = next(
            (state for state, signs in lexicon.states.items() if signs & set(title.keys)), ""
        )

        readable = [name.mentions for name in names if name.mentions]
        self._heads = Counter(
            name.mentions[0].kind
            for name in names
            if name.mentions and not ends_vaguely(name, lexicon)
        )
        self._mentions = Counter(mention.kind for mentions in readable for mention in mentions)
        roles = Counter(mentions[0].kind.role for mentions in readable)
        share = {role: roles[role] / max(len(readable), 1) for role in Role}
        self._sells_food = sum(share[role] for role in _NOT_FOOD) <= SETTINGS.ware_share
        self._sells_fresh = bool(path) and share[Role.FRESH] >= SETTINGS.fresh_share
        self._sells_nutrients = share[Role.NUTRIENT] >= SETTINGS.nutrient_share

        # What goes without saying: a "Mint Chip" among ice cream is ice cream.
        self._named = {mention.kind for mention in title.mentions}
        self.implied: Kind | None = None
        if len(self._named) == 1:
            [kind] = self._named
            if kind.role not in _WEAK and self._heads[kind] > SETTINGS.implied_share * len(
                readable
            ):
                self.implied = kind

    def head(self, name: Parse) -> Mention | None:
        """The likeliest mention that is credible here."""
        if not name.mentions or ends_vaguely(name, self._lexicon):
            return None
        # "Peppers in Adobo Sauce" may not be peppers, but it is certainly not sauce.
        if name.mentions[0].rank >= TAIL_RANK:
            candidates = name.mentions
        else:
            candidates = [mention for mention in name.mentions if mention.rank < TAIL_RANK]
        return next((mention for mention in candidates if self._credible(mention, name)), None)

    def state(self, name: Parse) -> str:
        """What the name or the category says was done to fresh goods, such as "Frozen"."""
        return next(
            (each for each in self._lexicon.states if each.lower() in name.keys), self._state
        )

    def _credible(self, mention: Mention, name: Parse) -> bool:
        role = mention.kind.role
        if self._large and not self._sells_food:
            return role is Role.WARE or (role is Role.NUTRIENT and self._sells_nutrients)
        if role is Role.FRESH and self._sells_fresh:
            return mention.last or not self._state or _stands_alone(mention, name)
        if not self._large:
            return role not in _WEAK or _stands_alone(mention, name)
        if role is Role.FRESH:
            # Among frozen meals, "Orange Chicken" is a dish.
            return self._state not in ("", "Frozen") and _stands_alone(mention, name)
        if role is Role.NUTRIENT:
            return self._sells_nutrients
        if role is Role.WARE:
            return mention.last
        if mention.kind in self._named:
            return True
        mentions = self._mentions[mention.kind]
        usual = self._heads[mention.kind] >= SETTINGS.head_share * mentions
        if role is Role.FLAVOUR:
            return (usual and not self.implied) or _is_plural(mention, name)
        return (
            usual
            or mentions < SETTINGS.evidence
            or (role is Role.DISH and _is_plural(mention, name))
        )


def _stands_alone(mention: Mention, name: Parse) -> bool:
    """Unlike "Strawberry Banana" and "Lemon Burst", which are flavours of something."""
    if mention is not name.mentions[0]:
        return False
    alone = all(other.kind is mention.kind for other in name.mentions if other.rank < TAIL_RANK)
    compound = mention.stop - mention.start > 1
    return _is_plural(mention, name) or (mention.last and (alone or compound))


def _is_plural(mention: Mention, name: Parse) -> bool:
    """A flavour never is."""
    return name.tokens[mention.stop - 1].endswith(("s", "S"))
