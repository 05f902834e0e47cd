from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Settings:
    # A leaf with more distinct names than this is mined, whatever it is called.
    narrow_names: int = 60
    # A leaf whose products repeat this few names, or fewer, has nothing to add to its own.
    repeated_names: int = 6
    # Fewer names than this are no evidence, for a new noun or against a known one.
    evidence: int = 4
    # A kind that heads less than this share of the names that mention it is a flavour there.
    head_share: float = 0.4
    # An unknown word is a noun if it ends at least this share of the names that have it.
    noun_share: float = 0.6
    # A category sells produce, supplements, or no food, if such goods head this share of it.
    fresh_share: float = 0.45
    nutrient_share: float = 0.15
    ware_share: float = 0.5
    # A kind in a category's own name goes without saying if it heads this share of it.
    implied_share: float = 0.3


SETTINGS = Settings()
