from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.translation import gettext_lazy as _

from shop.imports.reading.reader import ATTRIBUTE
from shop.imports.report import Column
from shop.uploads.kinds import KINDS
from shop.uploads.models import DateOrder, DecimalMark, Subject, Upload

AS_THE_FILE_SHOWS = [("", _("As the file shows"))]
TAKES = {
    Subject.PRODUCTS: _("A price list, or an export from Shopify or WooCommerce as it is."),
    Subject.PHOTOS: _(
        "A ZIP of pictures, each named after its SKU or as the product file names it."
    ),
    Subject.CUSTOMERS: _("Names and addresses. Nobody gets an account or a mail."),
    Subject.ORDERS: _("What households bought, to learn from. Shopify's export works as it is."),
    Subject.PROMOTIONS: _("Offers and codes, one a row."),
}


class UploadForm(forms.Form):
    kind = forms.ChoiceField(label=_("What is in the file?"), widget=forms.RadioSelect)
    file = forms.FileField(
        label=_("File"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods,.zip"})
    )

    def __init__(self, kinds: Sequence[Subject], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.kinds = kinds
        self.fields["kind"].choices = [(each.value, each.label) for each in kinds]  # type: ignore[attr-defined]

    def options(self) -> Iterator[tuple[Any, object]]:
        return zip(self["kind"], (TAKES[each] for each in self.kinds), strict=True)


class ReadingForm(forms.Form):
    """How a file is to be read: its sheet, numbers and dates, and a choice for each column."""

    decimal_mark = forms.ChoiceField(
        label=_("Decimal mark"), choices=AS_THE_FILE_SHOWS + DecimalMark.choices, required=False
    )
    date_order = forms.ChoiceField(
        label=_("Order of dates"), choices=AS_THE_FILE_SHOWS + DateOrder.choices, required=False
    )

    def __init__(self, upload: Upload, data: Any = None) -> None:
        report, layout = upload.report, KINDS[upload.kind].layout
        assert layout
        initial = {"decimal_mark": upload.decimal_mark, "date_order": upload.date_order}
        super().__init__(data, initial=initial | {"sheet": report.sheet})
        if len(report.sheets) > 1:
            sheets = [(name, name) for name in report.sheets]
            self.fields["sheet"] = forms.ChoiceField(label=_("Sheet"), choices=sheets)
        if not any("date" in name or "day" in name for name in layout.columns):
            del self.fields["date_order"]
        self.settings = [self[name] for name in self.fields]

        self._columns = (
            {} if report.layout else {f"column{n}": each for n, each in enumerate(report.columns)}
        )
        names = {"": _("Ignore it")} | {name: name for name in layout.columns}
        if ATTRIBUTE in names:
            names[ATTRIBUTE] = _("a public attribute")
        for name, column in self._columns.items():
            self.fields[name] = forms.ChoiceField(
                label=column["heading"],
                choices=list(names.items()),
                required=False,
                initial=ATTRIBUTE if column["read_as"].startswith(ATTRIBUTE) else column["read_as"],
            )

    def columns(self) -> list[tuple[BoundField, Column]]:
        return [(self[name], column) for name, column in self._columns.items()]

    def choices(self) -> dict[str, Any]:
        mapping = {each["heading"]: self.cleaned_data[name] for name, each in self._columns.items()}
        return {field.name: self.cleaned_data[field.name] for field in self.settings} | {
            "mapping": mapping
        }
