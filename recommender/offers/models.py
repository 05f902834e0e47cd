from django.db import models
from django.utils.translation import gettext_lazy as _

from recommender.promotionrank.settings import Expansion

METHODS = {
    Expansion.PERSONAL.value: _("Larder: the cart and list, the household, and the saving"),
    Expansion.RULES.value: _("PromotionRank as published, with association rules"),
    Expansion.PROBABILISTIC.value: _("PromotionRank as published, with probabilistic expansion"),
    Expansion.NONE.value: _("PromotionRank as published, without expansion"),
}


class OfferRanking(models.Model):
    """How offers are ranked: a table of one row. Change it with `method.set_method`."""

    method = models.CharField(max_length=20, choices=METHODS, default=Expansion.PERSONAL.value)

    class Meta:
        verbose_name = verbose_name_plural = _("offer ranking")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="only_one_ranking")]

    def __str__(self) -> str:
        return str(METHODS[self.method])
