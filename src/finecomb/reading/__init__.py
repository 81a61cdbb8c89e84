"""Bytes to pages of text: one module a format, OCR and containers."""

from finecomb.reading.readers import POOR_CONFIDENCE, merge_scans, read, read_scans, waiting_scans
from finecomb.reading.room import File, unpack

__all__ = ["POOR_CONFIDENCE", "File", "merge_scans", "read", "read_scans", "unpack", "waiting_scans"]
