"""Reviewing a data room: three pure stages on workers, and one writer."""

from finecomb.review.job import review
from finecomb.review.summary import Summary

__all__ = ["Summary", "review"]
