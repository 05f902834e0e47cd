"""What the names of one category say about each other."""

from collections import Counter
from collections.abc import Sequence

from recommender.product_types.lexicon import Lexicon, Role
from recommender.product_types.reading import Mention, Parse, ends_vaguely
from recommender.product_types.settings import SETTINGS
from recommender.product_types.tokens import keys

_NOT_FOOD = (Role.WARE, Role.NUTRIENT)
_WEAK = (Role.FRESH, Role.FLAVOUR, Role.NUTRIENT)


class Aisle:
    """Tells a head from a flavour: "Strawberry" is fruit among fruit, but not among yogurts."""

    def __init__(self, path: tuple[str, ...], names: Sequence[Parse], lexicon: Lexicon) -> None:
        self.path = path
        self.lexicon = lexicon
        self.words = frozenset(keys(" ".join(path[-1:])))
        readable = [name for name in names if name.mentions]
        self.heads = Counter(name.mentions[0].kind for name in readable)
        self.mentions = Counter(mention.kind for name in readable for mention in name.mentions)
        roles = Counter(name.mentions[0].kind.role for name in readable)
        wares = sum(roles[role] for role in _NOT_FOOD)
        self.sells_food = wares <= SETTINGS.ware_share * len(readable)
        self.sells_fresh = roles[Role.FRESH] >= SETTINGS.fresh_share * len(readable)
        self.large = len(names) > SETTINGS.narrow_names

    def head(self, name: Parse) -> Mention | None:
        """The likeliest mention that is credible here."""
        if not name.mentions or ends_vaguely(name, self.lexicon):
            return None
        return next((mention for mention in name.mentions if self._credible(mention, name)), None)

    def state(self, name: Parse) -> str:
        """ "Frozen" or the like, for fresh goods that the name or the category says are so."""
        for state, signs in self.lexicon.states.items():
            if state.lower() in name.keys or not signs.isdisjoint(self.words):
                return state
        return ""

    def _credible(self, mention: Mention, name: Parse) -> bool:
        kind = mention.kind
        if not (self.path and self.large):
            return kind.role not in _WEAK or _stands_alone(mention, name)
        if not self.sells_food:
            return kind.role in _NOT_FOOD
        if kind.role is Role.NUTRIENT or (kind.role is Role.FRESH and not self.sells_fresh):
            return False
        mentions = self.mentions[kind]
        return mentions < SETTINGS.evidence or self.heads[kind] >= SETTINGS.head_share * mentions


def _stands_alone(mention: Mention, name: Parse) -> bool:
    """With no category to go by, "Strawberry Banana" and "Lemon Burst" are flavours of something."""
    plural = name.tokens[mention.stop - 1].lower().endswith("s")
    ends_clause = name.noun is None or name.noun < mention.stop or name.noun == len(name.keys) - 1
    return mention is name.mentions[0] and (plural or (len(name.mentions) == 1 and ends_clause))
