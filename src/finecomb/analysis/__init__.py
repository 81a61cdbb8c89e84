"""Across documents: who is who, flags, consents, families, duplicates, deadlines and requests."""

from finecomb.analysis.consents import EFFECTS, STRUCTURE_NAMES
from finecomb.analysis.deals import analyse, compare, quote_all, track_consent
from finecomb.analysis.digest import Digest, make_digest
from finecomb.analysis.duplicates import Difference, Duplicate
from finecomb.analysis.families import Family
from finecomb.analysis.findings import Cite
from finecomb.analysis.flags import Flag, Issue
from finecomb.analysis.parties import Party, Proposal, Sides
from finecomb.analysis.playbook import SEVERITIES, Playbook, Rule, builtin_playbook, load_playbook
from finecomb.analysis.requests import Request
from finecomb.analysis.room import Analysis
from finecomb.analysis.schedule import OUTCOMES, Consent, Verdict
from finecomb.analysis.terms import Term
from finecomb.analysis.unusual import Unusual

__all__ = [
    "EFFECTS",
    "OUTCOMES",
    "SEVERITIES",
    "STRUCTURE_NAMES",
    "Analysis",
    "Cite",
    "Consent",
    "Difference",
    "Digest",
    "Duplicate",
    "Family",
    "Flag",
    "Issue",
    "Party",
    "Playbook",
    "Proposal",
    "Request",
    "Rule",
    "Sides",
    "Term",
    "Unusual",
    "Verdict",
    "analyse",
    "builtin_playbook",
    "compare",
    "load_playbook",
    "make_digest",
    "quote_all",
    "track_consent",
]
