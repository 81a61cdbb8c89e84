"""Reviewing a data room: three pure stages on workers, and one writer."""

from finecomb.review.job import Summary, review

__all__ = ["Summary", "review"]
