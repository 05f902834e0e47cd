import ast
import re
from pathlib import Path

import pytest
from django.utils.translation import trans_real

from shop import imports
from shop.core.current import open_shop
from shop.imports.problems import with_advice, without_advice
from tests import factories

SAYS_SO = {"FileError", "ValueError", "refuse", "note", "with_advice"}


@pytest.fixture
def pseudo_translation(db, monkeypatch):
    def translate(self, message):
        return f"«{message}»" if self.language() == "fi" else message

    monkeypatch.setattr(trans_real.DjangoTranslation, "gettext", translate)
    factories.shop(language="finnish")


def test_an_import_speaks_the_shops_language(pseudo_translation, load, refusal):
    assert load("products", "sku,name,price\nA,Tea,0\n").splitlines() == [
        "««Products»: 1 added, 0 changed, 0 unchanged.»",
        "««Priced at 0, and so not on sale»: 1, such as A.»",
    ]
    assert refusal("products", "sku,price\nA,dear\n").splitlines() == [
        "«Nothing was imported.»",
        "«Row 2, column price: «'dear' is not a number».»",
    ]


def test_a_page_can_drop_the_commands_options_in_any_language(pseudo_translation):
    with open_shop():
        assert without_advice(with_advice("Which?", "--sheet NAME")) == "Which?"
        assert without_advice("Which?") is None


def test_no_importer_words_a_fault_or_a_note_without_gettext():
    def wordings(node):
        match node:
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in SAYS_SO:
                return node.args
            case ast.Assign(targets=[ast.Name(id="cause" | "fault")]):
                return [node.value]
        return []

    bare = [
        ast.unparse(text)
        for path in Path(imports.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        for text in wordings(node)
        if isinstance(text, ast.Constant | ast.JoinedStr)
        and re.search("[a-z] [a-z]", ast.unparse(text))
    ]
    assert bare == []
