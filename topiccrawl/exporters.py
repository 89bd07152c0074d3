"""CSV that opens in Excel."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from io import BytesIO
from typing import Any

from scrapy.exporters import CsvItemExporter

MAX_CELL = 32_000  # UTF-16 units. Excel holds 32,767, and reads the rest of a longer cell as new rows.
_FORMULA = tuple("=+-@＝＋－＠")


class SpreadsheetExporter(CsvItemExporter):
    """A new file opens with the mark by which Excel knows UTF-8. A resumed crawl adds rows, and no second header."""

    def __init__(self, file: BytesIO, **options: Any) -> None:
        is_new = not (file.seekable() and file.tell())
        super().__init__(file, **options)
        self.include_headers_line &= is_new
        if is_new and file.seekable() and self.encoding == "utf-8":
            file.write(BOM_UTF8)

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        cell = super().serialize_field(field, name, value)
        if not isinstance(cell, str):
            return cell
        if len(units := cell.encode("utf-16-le", "replace")) > 2 * MAX_CELL:
            cell = units[: 2 * MAX_CELL].decode("utf-16-le", "ignore") + "…"
        return f"'{cell}" if cell.lstrip().startswith(_FORMULA) else cell
