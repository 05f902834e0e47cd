from typing import Any

from django.db.models import TextChoices
from rest_framework import generics, serializers

from shop.accounts.diet import FIELDS, set_diet
from shop.accounts.models import Household, household_of
from shop.catalogue.allergens import Allergen
from shop.catalogue.diets import Diet, Sensitive


def _choices(choices: type[TextChoices], help_text: str) -> serializers.ListField:
    child = serializers.ChoiceField(choices.choices)
    return serializers.ListField(
        child=child, max_length=len(choices), required=False, help_text=help_text
    )


class HouseholdSerializer(serializers.ModelSerializer[Household]):
    allergens = _choices(Allergen, "Never suggested, and warned of.")
    diets = _choices(Diet, "What seems not to suit them is never suggested, and is warned of.")
    sensitive_opt_ins = _choices(Sensitive, "The sensitive kinds that may be suggested.")

    class Meta:
        model = Household
        fields = FIELDS

    def update(self, instance: Household, validated_data: dict[str, Any]) -> Household:
        set_diet(instance, **validated_data)
        return instance


class HouseholdView(generics.RetrieveUpdateAPIView[Household]):
    """The household's allergens, diets and opt-ins. A list that is left out stays as it is."""

    serializer_class = HouseholdSerializer

    def get_object(self) -> Household:
        return household_of(self.request)
