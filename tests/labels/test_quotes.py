import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from finecomb.document import Document, Span
from finecomb.labels.quotes import QuoteFinder, squeeze

LONG = "Neither party may assign this Agreement, in whole or in part, to any other person without the prior written consent of the other."  # noqa: E501
TEXT = f"😀 The ﬁrst non-exclusive licence. “Affiliate” means a parent (if any). Maybe it may. {LONG}"


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        ("the FIRST non exclusive\nlicence.", ["The ﬁrst non-exclusive licence."]),
        ('"Affiliate" means a parent (if any).', ["“Affiliate” means a parent (if any)."]),
        ("Neither party may assign … written consent", ["Neither party may assign", "written consent"]),
        ("Maybe it may.\n\nThe first", []),
        ("Maybe it may. (p. 7, § 12.3(a))", ["Maybe it may."]),
        (LONG.replace("to any", "Page 4 of 9 to any"), [LONG]),
        (LONG.replace("Neither party may", "Only the Buyer can"), []),
        (LONG[:40] + "and here is a clause that says something else altogether " + LONG[-40:], []),
        ("art", []),
        ("...", []),
    ],
)
def test_a_retyped_quote_finds_its_words(quote, expected):
    assert [TEXT[start:end] for start, end in QuoteFinder(Document(text=TEXT)).find(quote)] == expected


def test_the_body_is_preferred_to_the_contents():
    document = Document(text="Audit rights 4\nAudit rights", contents=(Span(0, 14),))
    assert QuoteFinder(document).find("Audit rights") == [(15, 27)]


@given(st.text(), st.text(), st.text())
def test_any_words_of_a_text_are_found_in_it(before, quote, after):
    assume(squeeze(quote))
    text = f"{before} {quote} {after}"
    ((start, end),) = QuoteFinder(Document(text=text)).find(quote)
    assert squeeze(quote) in squeeze(text[start:end])
