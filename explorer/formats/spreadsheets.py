"""Excel workbooks and Parquet files."""

import csv
import io
import zipfile
from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.errors import InputError
from explorer.formats.delimited import read_delimited
from explorer.formats.source import optional, other_kind, reading, require_size
from explorer.formats.table import Table, from_frame


def sheet_texts(name: str, data: bytes) -> dict[str, str]:
    """Each sheet as text with tabs."""
    with reading(name, "xlsx workbook"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        if "xl/workbook.xml" not in archive.namelist():
            raise other_kind(name, "is an archive, but not an xlsx workbook")
        require_size(name, sum(member.file_size for member in archive.infolist()), "unpacks to")
        book = optional("openpyxl", "xlsx", name).load_workbook(
            io.BytesIO(data), read_only=True, data_only=True, keep_links=False
        )
        texts, size = {}, 0
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            text = io.StringIO()
            writer = csv.writer(text, delimiter="\t", lineterminator="\n")
            for row in sheet.iter_rows(values_only=True):
                size += writer.writerow(["" if cell is None else " ".join(str(cell).split()) for cell in row])
                require_size(name, size, "unpacks to")
            texts[sheet.title] = text.getvalue()
    return texts


def read_workbook(name: str, data: bytes, labels: Sequence[str]) -> Table:
    """Sheets go through the reader of text, since titles and empty rows are the same in both."""
    texts = sheet_texts(name, data)
    tables, errors = {}, []
    for title, content in texts.items():
        try:
            tables[title] = read_delimited(name, content, labels, separator="\t")
            tables[title].add_halo_centres()
        except InputError as error:
            errors.append((len(content), title, error))
    cells = {title: table for title, table in tables.items() if table.named and table.recognised()}
    if errors and not cells and max(errors)[0] >= max(map(len, texts.values())):
        raise max(errors)[2]
    tables = cells or tables
    if not tables:
        raise InputError(f"{name} has no sheet with a table. Save it again with its rows.")
    title = max(tables, key=lambda title: len(tables[title]))
    alike = {
        other: table for other, table in tables.items() if list(table.columns) == list(tables[title].columns)
    }
    table = _stacked(name, alike, labels) if len(alike) > 1 else tables[title]
    if others := [other for other in texts if other not in alike and texts[other].strip()]:
        table.notes.append(f"Read sheet {', '.join(alike)}, and not {', '.join(others)}.")
    return table


def _stacked(name: str, tables: dict[str, Table], labels: Sequence[str]) -> Table:
    """Sheets with the same columns are slides, told apart by a column named sheet."""
    frame = pd.concat([pd.DataFrame(table.columns) for table in tables.values()], ignore_index=True)
    stacked = from_frame(name, frame, labels)
    sheets = np.repeat(list(tables), [len(table) for table in tables.values()])
    stacked.add("sheet", pd.Series(sheets), label=True)
    stacked.named = all(table.named for table in tables.values())
    stacked.notes = [note for table in tables.values() for note in table.notes]
    return stacked


def read_parquet(name: str, data: bytes, labels: Sequence[str]) -> Table:
    parquet = optional("pyarrow.parquet", "parquet", name)
    with reading(name, "Parquet file"):
        file = parquet.ParquetFile(io.BytesIO(data))
        about = file.metadata
        unpacked = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        require_size(name, max(unpacked, 8 * about.num_rows * about.num_columns), "unpacks to")
        flat = [field.name for field in file.schema_arrow if field.type.num_fields == 0]
        # Text stays in its dictionary: one long value in every row must not be copied for each.
        file = parquet.ParquetFile(io.BytesIO(data), read_dictionary=flat)
        frame = file.read(columns=flat).to_pandas(ignore_metadata=True)
    return from_frame(name, frame, labels)
