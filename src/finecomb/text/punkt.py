"""The 2018 paper's kind of sentence splitter: Punkt, trained on legal text."""

from finecomb.document import Span
from finecomb.errors import FinecombError
from finecomb.text.sentences import trimmed


def punkt_sentences(text: str) -> list[Span]:
    """The sentences that nupunkt finds. Pass it as `from_text(text, splitter=punkt_sentences)`."""
    try:
        import nupunkt
    except ImportError as error:
        raise FinecombError("The Punkt splitter needs the package nupunkt: pip install nupunkt") from error
    spans = (trimmed(text, start, end) for start, end in nupunkt.sent_spans(text))
    return [span for span in spans if span.start < span.end]
