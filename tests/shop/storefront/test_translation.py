"""The shop's own data is Greek here, so any Latin letter on a page is the software's."""

import re
import shutil
from datetime import timedelta
from html.parser import HTMLParser
from pathlib import Path

import pytest
from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from django.core.management import call_command
from django.utils import timezone
from django.utils.translation import trans_real
from pytest_django.asserts import assertContains

from shop.core.languages import language_code, language_names
from tests import factories

pytestmark = pytest.mark.django_db
ROOT = Path(__file__).parents[3]
READ_ALOUD = {"alt", "aria-label", "placeholder", "title"}


class Texts(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_data(self, data):
        self.found.append(data)

    def handle_starttag(self, tag, attrs):
        self.found += [value for name, value in attrs if name in READ_ALOUD and value]


def untranslated(response):
    assert response.status_code in (200, 404), response
    text = "\n".join(Texts(response.content.decode()).found)
    assert "«" in text
    while (bare := re.sub("«[^«»]*»", "", text)) != text:
        text = bare
    return set(re.findall("[A-Za-z]+", text))


@pytest.fixture
def pseudo_translation(monkeypatch):
    """Finnish stands in: what was drawn in English is cached by language."""

    def translate(self, message):
        return f"«{message.rpartition(trans_real.CONTEXT_SEPARATOR)[2]}»"

    monkeypatch.setattr(trans_real.DjangoTranslation, "gettext", translate)
    monkeypatch.setattr(
        trans_real.DjangoTranslation,
        "ngettext",
        lambda self, one, many, count: translate(self, one if count == 1 else many),
    )
    factories.shop(language="finnish", name="Αποθήκη", minimum_order=100, delivery_fee=300)


def test_no_shopping_page_shows_an_untranslated_word(shopper, household, pseudo_translation):
    milk, other, *_ = products = [
        factories.product(f"{name} {number}", 250, aisle=f"Ψυγείο > {name}", sku=f"{name}{number}")
        for name in ("Γάλα", "Τυρί")
        for number in range(3)
    ]
    factories.promotion("n_for_m", [milk, other], name="Δώρο", buy=3, pay=2)
    factories.promotion("free_delivery", name="Δωρεάν", min_spend=9000)
    factories.address(household, recipient="Σπίτι", street="Οδός 1", city="Πόλη")
    for weeks in range(1, 5):
        day = timezone.localdate() - timedelta(weeks=weeks)
        factories.past_order(household, day, dict.fromkeys(products[::2], 1))
    order = factories.order(household, {milk: 2}, address=household.addresses.get())
    call_command("refit", verbosity=0)
    factories.cart(household, {milk: 2})

    urls = [
        *("/", "/aisles/", "/a-z/", "/offers/", "/cart/", "/checkout/", "/learned/", "/nothing/"),
        *("/search/?q=Γάλα", "/search/?q=ξξξξ", "/search/?q=Γάλα,Τυρί,ξξξξ", "/list/"),
        *("/list/choices/", "/orders/", "/standing-order/", "/standing-order/edit/"),
        *(order.get_absolute_url() + page for page in ("", "change/", "cancel/")),
        milk.get_absolute_url(),
    ]
    found = {url: untranslated(shopper.get(url)) for url in urls}
    tap = {"change": f"more:{milk.pk}"}
    found["tap"] = untranslated(shopper.post("/cart/change/", tap, headers={"HX-Request": "true"}))
    shopper.logout()
    found["guest"] = untranslated(shopper.get("/"))
    assert {url: words for url, words in found.items() if words} == {}


def test_every_language_that_a_shop_can_choose_can_write_money():
    for name in language_names():
        assert Locale.parse(language_code(name), sep="-").currency_formats


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs GNU gettext")
def test_extracted_messages_once_translated_reach_the_pages(
    client, settings, tmp_path, monkeypatch, capsys
):
    for folder in ("config", "demo", "navigation", "recommender", "shop", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "config" / "locale"]
    call_command("makemessages", locale=["de"], verbosity=0)
    assert "warning" not in capsys.readouterr().out  # such as placeholders that cannot be moved

    source = tmp_path / "config/locale/de/LC_MESSAGES/django.po"
    with source.open("rb") as file:
        catalogue = read_po(file, locale="de")
    catalogue["Ends on %(day)s."].string = "Bis %(day)s."
    catalogue["l j F"].string = "j. F"
    with source.with_suffix(".mo").open("wb") as file:
        write_mo(file, catalogue)

    factories.shop(language="german", currency="EUR")
    milk = factories.product(price=200)
    last_day = timezone.localdate().replace(year=2099, month=3, day=1)
    factories.promotion(products=[milk], percent=25, last_day=last_day)
    for text in ('lang="de"', "1,50\N{NO-BREAK SPACE}€", "Bis 1. März."):
        assertContains(client.get(milk.get_absolute_url()), text)
