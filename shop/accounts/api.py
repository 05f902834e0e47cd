from typing import Any

from rest_framework import generics, serializers

from shop.accounts.models import Household, household_of
from shop.catalogue.allergens import Allergen


class HouseholdSerializer(serializers.ModelSerializer[Household]):
    allergens = serializers.ListField(
        child=serializers.ChoiceField(Allergen.choices), max_length=len(Allergen)
    )

    class Meta:
        model = Household
        fields = ["allergens"]

    def update(self, instance: Household, validated_data: dict[str, Any]) -> Household:
        instance.allergens = sorted(set(validated_data.get("allergens", instance.allergens)))
        instance.save(update_fields=["allergens"])
        return instance


class HouseholdView(generics.RetrieveUpdateAPIView[Household]):
    """The allergens that the household wants to be warned about."""

    serializer_class = HouseholdSerializer

    def get_object(self) -> Household:
        return household_of(self.request)
