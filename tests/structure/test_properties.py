from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from finecomb.document import Page, Reading
from finecomb.text.assemble import assemble, from_text
from finecomb.text.cleaning import plain_characters

PIECES = [
    *[
        "1.",
        "2.",
        "3.",
        "1.1",
        "1.2",
        "2.1",
        "12",
        "(a)",
        "(b)",
        "(c)",
        "(i)",
        "(ii)",
        "(h)",
        "A.",
        "I.",
        "II.",
    ],
    *[
        "ARTICLE I",
        "ARTICLE II",
        "Section 2",
        "EXHIBIT A",
        "Schedule 1",
        "TABLE OF CONTENTS",
        "IN WITNESS WHEREOF",
    ],
    *[
        "Term",
        "Term.",
        "TERM",
        "The party shall pay.",
        "it may",
        "Inc.",
        '"Goods" means',
        "non-",
        "; and",
        ":",
    ],
    *["\n", "\n", "\n\n", "\r\n", "\f", "<PAGE>", "- 2 -", "....", "ﬁ", "\xad", "\xa0", "😀", "word " * 130],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map(" ".join)


def squeezed(text):
    return "".join(text.split())


@settings(max_examples=400)
@given(texts, st.booleans())
def test_spans_are_ordered_nested_and_lose_no_text(source, wrapped):
    pages = tuple(map(Page, source.split("\f")))
    document = assemble(Reading(format="pdf", paged=True, wrapped=wrapped, pages=pages))
    text = document.text

    spans = sorted(document.sentences + document.contents)
    assert list(document.sentences) == sorted(document.sentences)
    assert all(one.end <= two.start for one, two in pairwise(spans))
    assert all(start < end and text[start:end] == text[start:end].strip() for start, end in spans)
    assert "".join(squeezed(text[start:end]) for start, end in spans) == squeezed(text)
    assert len(document.page_starts) == len(pages)
    assert list(document.page_starts) == sorted(document.page_starts)

    chain = []
    for section in document.sections:
        assert 0 <= section.start < section.end <= len(text)
        assert section.depth <= len(chain)
        assert all(closed.end <= section.start for closed in chain[section.depth :])
        chain[section.depth :] = [section]
        assert all(parent.start <= section.start and section.end <= parent.end for parent in chain)
    assert all(0 <= item.start < item.end <= len(text) for item in document.definitions + document.references)


@given(texts.filter(lambda text: not set(text) & set("ﬀﬁﬂﬃﬄﬅﬆ")))
def test_every_character_is_where_its_anchor_says(source):
    document, plain = from_text(source), plain_characters(source)
    for offset, character in enumerate(document.text):
        if not character.isspace():
            assert plain[document.to_source(offset)] == character
            assert document.from_source(document.to_source(offset)) == offset


@given(
    st.lists(st.lists(st.integers(0, 12), max_size=4), min_size=1, max_size=6),
    st.sampled_from(["\n", "\n\n", " "]),
)
def test_a_regular_outline_is_cited_in_full(outline, joint):
    lines = {}
    for major, minors in enumerate(outline, 1):
        lines[f"{major}"] = f"{major}. General Terms."
        for minor, items in enumerate(minors, 1):
            lines[f"{major}.{minor}"] = f"{major}.{minor} Price. It is fixed."
            for letter in "abcdefghijkl"[:items]:
                lines[f"{major}.{minor}({letter})"] = f"({letter}) The Buyer shall pay it."
    assert [section.number for section in from_text(joint.join(lines.values())).sections] == list(lines)
