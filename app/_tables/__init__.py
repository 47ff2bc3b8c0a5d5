"""Rosters, responses and other tables, as people and spreadsheets save them."""

from pencilml._tables.cells import Cell, Flag, Grid, Place, Row
from pencilml._tables.grids import Reading, read_grids
from pencilml._tables.responses import Response, Responses, read_responses
from pencilml._tables.roster import Student, read_roster
from pencilml._tables.writing import csv_bytes, xlsx_bytes

__all__ = [
    "Cell",
    "Flag",
    "Grid",
    "Place",
    "Reading",
    "Response",
    "Responses",
    "Row",
    "Student",
    "csv_bytes",
    "read_grids",
    "read_responses",
    "read_roster",
    "xlsx_bytes",
]
