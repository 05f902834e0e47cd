import re

# The part before a British inward code (SW1A 1AA), a ZIP+4 suffix or a Dutch pair of letters.
_DISTRICT = re.compile(r"([A-Z]{1,2}\d[A-Z\d]?)\d[A-Z]{2}|(\d{5})\d{4}|(\d{4})[A-Z]{2}")


def is_served(postcode: str, served: str) -> bool:
    """`served` lists whole postcodes, districts, or prefixes that end in `*`; empty serves all."""
    entries = {_bare(entry) for entry in re.split(r"[,;\n]", served)} - {""}
    whole = _bare(postcode)
    district = _DISTRICT.fullmatch(whole)
    names = {whole, *(district.groups() if district else ()), _bare(postcode.strip().split(" ")[0])}
    prefixes = tuple(entry.rstrip("*") for entry in entries if entry.endswith("*"))
    return not entries or bool(names & entries) or whole.startswith(prefixes)


def _bare(text: str) -> str:
    return re.sub(r"[\s-]", "", text).upper()
