import pytest

from demo.source.sizes import read_size


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12 OZ", "12 oz"),
        (".68 OZ", "0.68 oz"),
        ("16    OZ", "1 lb"),
        ("8 1/2 OZ", "8.5 oz"),
        ("1-3/4 LB", "1.75 lb"),
        ("3/4 OZ", "0.75 oz"),
        ("4/4 OZ", "4 x 4 oz"),
        ("3/3.5 OZ", "3 x 3.5 oz"),
        ("10-1 OZ", "10 x 1 oz"),
        ("L     2 LB", "2 lb"),
        ("(600) 4 LB", "4 lb"),
        ("5 LB BAG", "5 lb"),
        ("A D   1 DZ", "12 ct"),
        ("PT", "1 pt"),
        ("32 LD", "32 loads"),
        ("430.8 SQ FT", "431 sq ft"),
    ],
)
def test_the_tills_text_is_cleaned(text, expected):
    assert str(read_size(text, liquid=False)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("20 OZ", "20 fl oz"),
        ("32 FL OZ", "1 qt"),
        ("1/2 GAL", "0.5 gal"),
        ("HALF GAL", "0.5 gal"),
        ("1 GA", "1 gal"),
        ("2 L BTL", "2 l"),
        ("750 ML", "750 ml"),
        ("12 PK/12 OZ", "12 x 12 fl oz"),
        ("12 OZ/12 PK", "12 x 12 fl oz"),
        ("405.6 OZ", "24 x 16.9 fl oz"),
    ],
)
def test_liquids_are_measured_by_volume(text, expected):
    assert str(read_size(text, liquid=True)) == expected


@pytest.mark.parametrize("text", ["", "CTN", "MN15 VRDZSS", "4 IN", "1 CT", "48-54 CT", "0 OZ"])
def test_junk_has_no_size(text):
    assert read_size(text, liquid=False) is None
