"""Feed exports that a resumed crawl can add to, and CSV that opens in Excel."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

from scrapy.exporters import CsvItemExporter, JsonItemExporter

MAX_CELL = 32_000  # UTF-16 units. Excel holds 32,767, and reads the rest of a longer cell as new rows.
_FORMULA = tuple("=+-@＝＋－＠")


class SpreadsheetExporter(CsvItemExporter):
    """A new file opens with the mark by which Excel knows UTF-8. A resumed crawl adds rows, and no second header."""

    def __init__(self, file: BytesIO, **options: Any) -> None:
        size = _size(file)
        super().__init__(file, **options)
        self.include_headers_line &= size <= len(BOM_UTF8)  # the header comes with the first row
        if not size and file.seekable() and self.encoding == "utf-8":
            file.write(BOM_UTF8)

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        cell = super().serialize_field(field, name, value)
        if not isinstance(cell, str):
            return cell
        if len(units := cell.encode("utf-16-le", "replace")) > 2 * MAX_CELL:
            cell = units[: 2 * MAX_CELL].decode("utf-16-le", "ignore") + "…"
        return f"'{cell}" if cell.lstrip().startswith(_FORMULA) else cell


class ArrayExporter(JsonItemExporter):
    """A resumed crawl adds to the file's array. A second array would make the file invalid."""

    def start_exporting(self) -> None:
        if not (size := _size(self.file)):
            super().start_exporting()
            return
        with Path(self.file.name).open("rb") as earlier:
            start = earlier.seek(max(size - 100, 0))
            kept = earlier.read().rstrip().removesuffix(b"]").rstrip()
        self.file.truncate(start + len(kept))
        self.first_item = kept.endswith(b"[")


def _size(file: BytesIO) -> int:
    return file.tell() if file.seekable() else 0
