"""Records against labels: precision, recall, curves and significance."""

from finecomb.measures.significance import Estimate
from finecomb.measures.summary import Measures, measure

__all__ = ["Estimate", "Measures", "measure"]
