"""A deal: the documents of one review, the machine's results, and the reviewers' decisions."""

from finecomb.deal.decisions import CONSENT_STATUSES, Change, Conflict, ConsentStatus, Decision
from finecomb.deal.reviewed import is_checked, is_verified, shows_checked
from finecomb.deal.rows import Clause, Row
from finecomb.deal.search import Hit, Hits
from finecomb.deal.settings import STRUCTURES, Settings, Structure
from finecomb.deal.store import Deal

__all__ = [
    "CONSENT_STATUSES",
    "STRUCTURES",
    "Change",
    "Clause",
    "Conflict",
    "ConsentStatus",
    "Deal",
    "Decision",
    "Hit",
    "Hits",
    "Row",
    "Settings",
    "Structure",
    "is_checked",
    "is_verified",
    "shows_checked",
]
