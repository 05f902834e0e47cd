"""Letter case for the names of product types."""


def sentence_case(text: str) -> str:
    """Shouting and Title Case are lowered; "BBQ sauce" stays."""
    return text.capitalize() if text.isupper() or text.istitle() else capitalised(text)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_sentence(name: str) -> str:
    return name if name[1:2].isupper() else name[:1].lower() + name[1:]
