from shop.catalogue.models.groupings import (
    ANCESTORS,
    MAX_CATEGORY_DEPTH,
    PATH_SEPARATOR,
    Brand,
    Category,
)
from shop.catalogue.models.products import (
    MAX_GRAMS,
    MAX_PIECES,
    MAX_TYPE_NAME,
    PRICED_PER,
    PriceChange,
    Product,
    ProductQuerySet,
    ProductType,
    SoldBy,
)

__all__ = [
    "ANCESTORS",
    "MAX_CATEGORY_DEPTH",
    "MAX_GRAMS",
    "MAX_PIECES",
    "MAX_TYPE_NAME",
    "PATH_SEPARATOR",
    "PRICED_PER",
    "Brand",
    "Category",
    "PriceChange",
    "Product",
    "ProductQuerySet",
    "ProductType",
    "SoldBy",
]
