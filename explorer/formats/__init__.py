"""Files to datasets or filtrations, and results to files."""

from explorer.formats.reader import DATATYPES, Description, describe, read
from explorer.formats.scc import write_scc
from explorer.formats.writers import check_output, jsonable, replacing, write_landscape, write_table

__all__ = [
    "DATATYPES",
    "Description",
    "check_output",
    "describe",
    "jsonable",
    "read",
    "replacing",
    "write_landscape",
    "write_scc",
    "write_table",
]
