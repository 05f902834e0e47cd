"""Whatever a file holds, it is read or refused with a cause."""

import csv
import io
from contextlib import suppress

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from shop.imports.job import Job, review_import
from shop.imports.layouts.mapping import Choices
from shop.imports.layouts.webshop import MAX_TEXT, plain_text
from shop.imports.photos import import_photos
from shop.imports.problems import FileError
from shop.imports.product_columns import LAYOUT
from shop.uploads.kinds import KINDS
from tests import factories
from tests.shop.imports.files import archive, picture, workbook

PIECES = [
    "sku",
    "name",
    "price",
    "attribute:",
    ",",
    ";",
    "\t",
    '"',
    "\n",
    "\r",
    " ",
    "é",
    "\0",
    "1",
]
CELLS = st.sampled_from(
    [
        *(
            "",
            "",
            "",
            "A",
            "B",
            "1",
            "2",
            "0",
            "-1",
            "2,4",
            "1.234",
            "9" * 30,
            "1e9",
            "٣",
            "²",
            "$1",
        ),
        *("2024-03-04", "03/04/27", "2024-03-04 10:00:00 +9999", "0001-01-01T00:00+01:00", "yes"),
        *("a@example.com", "A > B", " > ", "<p>x", "&#0;", "a\nb", "x" * 300, "'", "=1", "#N/A"),
        *("percent_off", "n_for_m", "variation", "simple", "kg", "500 g", "Size", "milk", "id:1"),
    ]
)
SOUND = {
    "products": {"sku": "B", "name": "Ham", "price": "2"},
    "customers": {"email": "a@example.com", "street": "1 Lane", "city": "Town", "postcode": "1"},
    "orders": {"household": "h", "order": "1", "date": "2024-03-04", "sku": "A", "quantity": "1"},
    "promotions": {"name": "Ten", "kind": "percent_off", "value": "10", "skus": "A"},
}
on_one_database = settings(
    max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@st.composite
def damaged(draw, original):
    data = bytearray(original)
    for place, byte in draw(
        st.lists(
            st.tuples(st.integers(0, len(data) - 1), st.integers(0, 255)), min_size=1, max_size=4
        )
    ):
        data[place] = byte
    return bytes(data[: draw(st.none() | st.integers(0, len(data)))])


def review(importer, content):
    report = review_import(
        importer, Job(content, timezone.now(), dry_run=True, choices=Choices(guess=True))
    )
    assert all(each["cause"] and each["column"] for each in report.refused)
    return report


def read_or_refused(content):
    with suppress(FileError):
        table = Job(content, now=None).read(LAYOUT)
        assert {len(cells) for cells in table.cells.values()} == {len(table.row_numbers)}


@given(
    st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda x: "".join(x).encode())
)
def test_any_text_is_read_or_refused(content):
    read_or_refused(content)


@settings(max_examples=15)
@given(damaged(workbook(Sheet1=[["sku", "price"], ["A", 1.5]])))
def test_a_damaged_workbook_is_read_or_refused(content):
    read_or_refused(content)


@on_one_database
@given(damaged(archive({"A.png": picture(), "b/é.png": picture()})))
def test_a_damaged_archive_of_photos_is_read_or_refused(milk, content):
    report = review(import_photos, content)
    assert report.error or report.added <= 1


@given(
    st.lists(st.sampled_from(["<", ">", "p", "li", "script", "/", "!--", "&#", "9" * 3000, " "]))
)
def test_any_markup_becomes_text_that_a_product_can_hold(pieces):
    assert len(plain_text("".join(pieces))) <= MAX_TEXT


@pytest.fixture
def milk(db):
    return factories.product(sku="A")


def layouts():
    for things, sound in SOUND.items():
        kind = KINDS[things]
        yield pytest.param(kind.importer, kind.layout.columns, sound, id=things)
        for export in kind.layout.exports:
            headings = {column: names[0] for column, names in list(export.columns.items())[:40]}
            known = {headings[name]: sound.get(name, "1") for name in export.marks}
            yield pytest.param(
                kind.importer, list(headings.values()), known, id=f"{export.name} {things}"
            )


@pytest.mark.parametrize(("importer", "headings", "sound"), list(layouts()))
@settings(on_one_database, max_examples=25)
@given(data=st.data())
def test_any_cells_are_imported_or_refused(milk, importer, headings, sound, data):
    changes = st.dictionaries(st.sampled_from(headings), CELLS, max_size=4)
    text = io.StringIO()
    writer = csv.DictWriter(text, headings)
    writer.writeheader()
    writer.writerows(sound | each for each in data.draw(st.lists(changes, max_size=3)))
    review(importer, text.getvalue().encode())
