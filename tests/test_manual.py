import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
DOCUMENTS = sorted((ROOT / "docs").rglob("*.md"))


def prose(document):
    return re.sub(r"```.*?```", "", document.read_text(), flags=re.DOTALL)


def links(document):
    """The file and the anchor of each relative link and image."""
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(document)):
        yield (document.parent / path).resolve() if path else document, anchor


def anchors(document):
    headings = re.findall(r"^#+ (.+)", prose(document), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "document", [README, *DOCUMENTS], ids=lambda document: str(document.relative_to(ROOT))
)
def test_every_link_and_image_resolves(document):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(document)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(DOCUMENTS) - {target for target, _anchor in links(README)} == set()
