"""Label formats and deals, as examples to learn from."""

from finecomb.labels.fields import read_fields
from finecomb.labels.loading import Labels, load_labels

__all__ = ["Labels", "load_labels", "read_fields"]
