"""Small files, made as spreadsheets and archivers make them."""

import csv
import io
import zipfile

import xlsxwriter
from PIL import Image


def table(*rows):
    """CSV with a column for each key of any row."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def workbook(hidden=(), **sheets):
    """Each sheet is rows of cells, or cells by their place: {"A1": "sku"}."""
    data = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "dd/mm/yyyy", "nan_inf_to_errors": True}
    with xlsxwriter.Workbook(data, options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if isinstance(rows, dict):
                for place, value in rows.items():
                    sheet.write(place, value)
            else:
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            if name in hidden:
                sheet.hide()
    return data.getvalue()


def picture(colour="red"):
    data = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(data, "PNG")
    return data.getvalue()


def archive(files, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as packed:
        for name, content in files.items():
            packed.writestr(zipfile.ZipInfo(name), content, compression)
    return data.getvalue()
