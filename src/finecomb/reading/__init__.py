"""Bytes to pages of text: one module a format, OCR and containers."""

from finecomb.reading.readers import POOR_CONFIDENCE, merge_scans, read, read_scans, waiting_scans
from finecomb.reading.room import Entry, File, entries, unpack

__all__ = [
    "POOR_CONFIDENCE",
    "Entry",
    "File",
    "entries",
    "merge_scans",
    "read",
    "read_scans",
    "unpack",
    "waiting_scans",
]
