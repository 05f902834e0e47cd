import pytest

from shop.imports.job import Job
from shop.imports.layouts.layout import Layout
from shop.imports.problems import FileError
from shop.imports.reading import reader, sheets

LAYOUT = Layout("products", ["sku"], ["name", "tax_rate"])
CLEAN = "sku,name,tax_rate\n00123,Crème fraîche,7\nB,Jalapeño,\n"
CELLS = {"sku": ["00123", "B"], "name": ["Crème fraîche", "Jalapeño"], "tax_rate": ["7", ""]}


@pytest.fixture
def read(tmp_path):
    def run(content):
        path = tmp_path / "file.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Job(path, now=None).read(LAYOUT)

    return run


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", "\n,,\n")),
        *(f"{title}\n{CLEAN}" for title in ("Prices, May\n", "sep=,", "SKU", '"Best" buys')),
        CLEAN.replace("sku,name,tax_rate", "SKU ,Name,Tax rate"),
        CLEAN.replace("è", "e\N{COMBINING GRAVE ACCENT}"),
        CLEAN.replace("00123", '="00123"'),
        CLEAN.replace("B,", "\N{ZERO WIDTH NO-BREAK SPACE}sku,name,tax_rate\nB,"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.removesuffix(",\n"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    assert read(content).cells == CELLS


def test_rows_are_numbered_as_in_a_spreadsheet(read):
    assert read('Title\n\nsku,name\nA,"two\nlines"\n\nB,x\n').row_numbers == [4, 6]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("name,price\nMilk,1\n", "Row 1: the header has no column sku"),
        ("sku,name,Name\n", "name is there twice"),
        ('sku,name\nA,x\nB,"open\nC,y\n', "Row 3: a quotation mark"),
        ("sku,name\nA,milk,soy\n", "Row 2, column 3: more cells"),
        ("sku,name,\nA,milk,soy\n", "Row 2, column 3: more cells"),
        ("sku,name,tax_rate\nA,milk,soy,\n", "Row 2, column 4: more cells"),
        ("sku," + ",".join(map(str, range(500))), "500 columns at most"),
        (b"PK\x03\x04\x14\x00", "damaged"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00", "not a CSV file"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(FileError, match=message):
        read(content)


def test_a_file_past_the_size_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_BYTES", 2**20)
    with pytest.raises(FileError, match="1 MB at most"):
        read("sku\n" * 2**19)


def test_short_rows_under_a_wide_header_cannot_fill_the_memory(read, monkeypatch):
    monkeypatch.setattr(reader, "MAX_CELLS", 30)
    with pytest.raises(FileError, match="10 rows at most"):
        read("sku,name,tax_rate\n" + "A\n" * 11)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileError, match=r"Cannot read .*gone\.csv"):
        Job(tmp_path / "gone.csv", now=None).read(LAYOUT)
