"""A promotion as someone has typed it: what the form and the API check, preview and save."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.text import Truncator, get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from shop.catalogue.models import Brand, Category, Product
from shop.promotions import wording
from shop.promotions.kinds import ALL_TERMS, TERMS, require_scope
from shop.promotions.models import MAX_NAME, Promotion, scope_column

MAX_PRODUCTS = 20_000
MAX_GROUPINGS = 200
# A name lists this many products, categories or brands, and counts any more.
MAX_NAMED = 2


class Scope(NamedTuple):
    products: frozenset[int] = frozenset()
    categories: frozenset[int] = frozenset()
    brands: frozenset[int] = frozenset()

    @classmethod
    def of(cls, promotion: Promotion) -> Self:
        relations = (getattr(promotion, name) for name in cls._fields if promotion.pk)
        return cls(*(frozenset(each.values_list("pk", flat=True)) for each in relations))


def scopes_of(promotions: QuerySet[Promotion]) -> Iterator[tuple[Promotion, Scope]]:
    """In one query."""
    with_ids = promotions.annotate(
        product_ids=scope_column("products", "product"),
        category_ids=scope_column("categories", "category"),
        brand_ids=scope_column("brands", "brand"),
    )
    for each in with_ids.order_by("pk"):
        yield each, Scope(*map(frozenset, (each.product_ids, each.category_ids, each.brand_ids)))


def product_ids(skus: Iterable[str]) -> frozenset[int]:
    wanted = set(skus)
    if len(wanted) > MAX_PRODUCTS:
        message = _("Name %d products at most. A category or brand can cover more.")
        raise ValidationError(message % MAX_PRODUCTS)
    found = dict(Product.objects.filter(sku__in=wanted).values_list("sku", "pk"))
    if unknown := sorted(wanted - found.keys()):
        listed = Truncator(", ".join(unknown)).chars(200)
        raise ValidationError(_("No product has the SKU %s.") % listed)
    return frozenset(found.values())


@dataclass(frozen=True)
class Draft:
    promotion: Promotion
    scope: Scope

    def check(self) -> None:
        """Raises ValidationError. It drops other kinds' terms, and fills in an empty name."""
        promotion = self.promotion
        for term in set(ALL_TERMS) - set(TERMS.get(promotion.kind, ())):
            setattr(promotion, term, None)
        errors: dict[str, list[ValidationError]] = {}
        try:
            unnamed = [] if promotion.name else ["name"]
            promotion.full_clean(unnamed, validate_unique=False, validate_constraints=False)
        except ValidationError as error:
            error.update_error_dict(errors)
        try:
            require_scope(promotion.kind, *self.scope)
        except ValidationError as error:
            errors["products"] = [error]
        for name in ("categories", "brands"):
            if len(getattr(self.scope, name)) > MAX_GROUPINGS:
                errors[name] = [ValidationError(_("Choose %d at most.") % MAX_GROUPINGS)]
        if errors:
            raise ValidationError(errors)
        promotion.name = promotion.name or self.suggested_name()

    def code_problem(self) -> str:
        """Apart from `check`, as it does not stand in the way of a preview."""
        others = Promotion.objects.exclude(pk=self.promotion.pk).exclude(code="")
        if owner := others.filter(code=self.promotion.code).first():
            return _("“%(name)s” has the code %(code)s already.") % vars(owner)
        return ""

    def suggested_name(self) -> str:
        words = {"deal": wording.terms(self.promotion.offer), "scope": self._scope_in_words()}
        name = _("%(scope)s: %(deal)s") % words if words["scope"] else words["deal"]
        return Truncator(name).chars(MAX_NAME)

    def _scope_in_words(self) -> str:
        products, categories, brands = self.scope
        counted = ngettext("%d product", "%d products", len(products))
        grouped = [
            _names(Brand, brands, _("Selected brands")),
            _names(Category, categories, _("Selected aisles")),
        ]
        parts = [
            " ".join(filter(None, grouped)),
            _names(Product, products, counted % len(products)),
        ]
        return ", ".join(filter(None, parts))


def _names(model: type[Brand | Category | Product], ids: Collection[int], many: str) -> str:
    if len(ids) > MAX_NAMED:
        return many
    names = set(model.objects.filter(pk__in=ids).values_list("name", flat=True))
    return str(get_text_list(sorted(names), _("and")))
