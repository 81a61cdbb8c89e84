import textwrap

import pytest

from finecomb.document import Page, Reading
from finecomb.text.assemble import assemble, from_text
from finecomb.text.punkt import punkt_sentences
from finecomb.text.sentences import MOST_WORDS


def quotes(document):
    return [document.quote(*span) for span in document.sentences]


CASES = {
    "a number stays with its heading": "13. Term.|It lasts a year.|13.1 Renewal.|It renews.",
    "a number stays with its text": "It ends.|14. The Buyer may renew.|(a) The Seller may not.",
    "a company suffix may end a sentence": "The Seller is Acme Ltd.|The Buyer is Bolt Inc.|Buyer shall pay.",
    "a company suffix may not": 'Acme Co. Ltd. ("Acme") and Bolt Inc. of Ohio agree.',
    "a lettered exhibit": "Prices are in Exhibit A.|Prices may change.",
    "a lettered party": "Notice goes to Party A.|Party B pays for it.",
    "initials and titles": "Mr. John Q. Public of 5 St. James Ave. signs for the U.S. Government.",
    "statutes and numbers": "See 11 U.S.C. § 365, Patent No. 5,123 and Sec. 4 (e.g. Part 2).",
    "a cited number ends a sentence": "It is subject to Section 4.2.|The fee is $2.50.|It is due.",
    "closing quotes": 'It is sold "as is."|No warranty applies.',
    "a heading in capitals": "4. RIGHTS AND OBLIGATIONS|4.1 Acme shall pay a monthly fee.",
    "a heading with no stop": "15.2 Force Majeure|Neither party is liable for a delay beyond its control.",
    "a heading with a colon": "9. Audit Rights:|The Buyer may inspect the books of the Seller once a year.",
    "a short list is one sentence": "It may not: (a) sell; (b) lease; or (c) pledge the Goods.",
    "recitals": "WHEREAS, Acme makes bolts; and|WHEREAS, Bolt sells them;|NOW, THEREFORE, they agree.",
    "capitals": "ACME DISCLAIMS ALL WARRANTIES.|BOLT BEARS ALL RISK.",
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_splits_where_a_lawyer_would(case):
    assert quotes(from_text(case.replace("|", " "))) == case.split("|")


@pytest.mark.parametrize("labels", [("(a)", "(b)", "(c)"), ("1.1.1", "1.1.2", "1.1.3"), ("•", "•", "•")])
def test_a_long_sentence_is_split_at_its_items(labels):
    item = "sell, lease or otherwise dispose of " + "any of its plant and " * 9 + "stock"
    pieces = [
        "The Seller shall not:",
        *map(" ".join, zip(labels, [f"{item};", f"{item}; or", f"{item}."], strict=True)),
    ]
    assert quotes(from_text(" ".join(pieces))) == pieces


@pytest.mark.parametrize("unit", ["word ", "x", "Word, ", "1. ", "(a) ", "A\n"])
def test_no_sentence_is_giant(unit):
    document = from_text(unit * 20_000)
    assert max(len(quote.split()) for quote in quotes(document)) <= MOST_WORDS
    assert max(end - start for start, end in document.sentences) <= 20 * MOST_WORDS


CLEAN = """SUPPLY AGREEMENT

1. Licence. The Supplier grants the Customer a non-exclusive, royalty-free licence to use the \
Software for the benefit of its Affiliates during the Initial Term and any Renewal Term agreed under \
Section 3. The licence is final.

2. Assignment

Neither party may assign this Agreement without the prior written consent of the other, except to \
Acme Holdings International or to a successor to its business; any other assignment is void and is a \
ground for termination.

3. Term. This Agreement lasts for three years from the Effective Date, and either party may extend \
it by notice given to the other at least ninety days before the date on which it would otherwise \
expire.
"""


def wrap(width, joint="\n"):
    return (joint + "\n").join(joint.join(textwrap.wrap(part, width)) for part in CLEAN.split("\n\n"))


FORMS = {
    **{f"wrapped at {width}": wrap(width) for width in range(40, 100, 3)},
    **{f"double-spaced at {width}": wrap(width, "\n\n") for width in range(50, 90, 3)},
    "CRLF": wrap(70).replace("\n", "\r\n"),
    "old Mac line ends": wrap(70).replace("\n", "\r"),
    "no empty lines": wrap(70).replace("\n\n", "\n"),
    "indented": textwrap.indent(wrap(60), " " * 8),
    "hyphen at a line end": CLEAN.replace("non-", "non-\n"),
    "pdfium's hyphen": CLEAN.replace("non-", "non\ufffe"),
    "hyphen and a lost line end": CLEAN.replace("royalty-", "royalty- "),
    "typesetter's hyphen": CLEAN.replace("termination", "termina-\ntion"),
    "typesetter's hyphen in a word used elsewhere": CLEAN.replace("The licence", "The li-\ncence"),
    "soft hyphen": CLEAN.replace("Software", "Soft\xad\nware").replace("consent", "con\xadsent"),
    "non-breaking": CLEAN.replace("-", "\u2011").replace(" ", "\xa0"),
    "ligatures": CLEAN.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("ff", "ﬀ"),
    "Greek question mark": CLEAN.replace(";", "\u037e"),
    "byte order mark": "\ufeff" + CLEAN,
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_typesetting_changes_nothing(text):
    document, clean = from_text(text), from_text(CLEAN)
    assert quotes(document) == quotes(clean)
    assert [(s.number, s.heading) for s in document.sections] == [
        (s.number, s.heading) for s in clean.sections
    ]


def test_a_word_file_splits_like_text():
    reading = Reading(format="docx", wrapped=False, pages=(Page(CLEAN.replace("\n\n", "\n")),))
    assert quotes(assemble(reading)) == quotes(from_text(CLEAN))
    assert assemble(reading).page_at(0) is None


def test_a_hanging_hyphen_stays():
    assert quotes(from_text("All pre-\nand post-closing costs.")) == ["All pre- and post-closing costs."]


def test_offsets_lead_back_to_the_source():
    source = "The ﬁrst non-\r\nexclusive licence.\f2\nThe second one."
    document = from_text(source)
    for word in ("exclusive", "second"):
        assert document.to_source(document.text.index(word)) == source.index(word)
        assert document.from_source(source.index(word)) == document.text.index(word)


def test_punkt_can_stand_in():
    pytest.importorskip("nupunkt")
    document = from_text("It lasts a year.  It then renews. ", splitter=punkt_sentences)
    assert quotes(document) == ["It lasts a year.", "It then renews."]
