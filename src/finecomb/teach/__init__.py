"""Teaching finecomb inside a deal, and finding out what a review missed."""

from finecomb.teach.audit import Audit, Drawn, Sample
from finecomb.teach.lesson import Lesson
from finecomb.teach.proposals import Proposal
from finecomb.teach.recall import Recall
from finecomb.teach.standing import Standing
from finecomb.teach.teacher import Teacher

__all__ = ["Audit", "Drawn", "Lesson", "Proposal", "Recall", "Sample", "Standing", "Teacher"]
