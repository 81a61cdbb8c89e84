"""Each case marks places with `{citation}`, or with `{}` where nothing may be cited."""

import re

import pytest

from finecomb.document import Page, Reading
from finecomb.text.assemble import assemble, from_text

CASES = {
    "nested items": """12. General
        12.3 Assignment. {12.3}It is restricted.
        (a) {12.3(a)}No party may assign it.
        (b) A party may assign it to:
        (i) {12.3(b)(i)}an affiliate; or
        (ii) {12.3(b)(ii)}a successor.
        (c) {12.3(c)}Notice is due.
        12.4 Law. {12.4}Ohio law governs.""",
    "articles": """ARTICLE I
        DEFINITIONS
        {Article I}Words have their usual meanings.
        ARTICLE II
        SALE
        Section 2.01 Price. {2.01}It is fixed.
        Section 2.02. Tax. (a) {2.02(a)}It is extra. (b) {2.02(b)}It is due.""",
    "numbers that restart in each article": """ARTICLE I. SALE
        1. {Article I, 1}Acme sells.
        2. Bolt buys.
        ARTICLE II. TERM
        1. It lasts a year.
        2. {Article II, 2}It renews.""",
    "roman articles": "I. SALE\n{I}Acme sells.\nII. TERM\nA. {II(A)}It lasts a year.\nB. It renews.",
    "numbers under letters": """A. Terms
        1. It is a sale.
        2. It is final.
        B. Duties
        1. {B, 1}Acme shall sell.""",
    "numbers under letters in an article": "I. SALE\nA. PRICE.\n1. {I(A)(1)}It is due.\nII. TERM\nIt ends.",
    "closing words": "1. Red is for bolts.\n2. {2}Blue is for nuts.\n\n{}Please sign below.",
    "a heading above the numbers": """1. Acme shall sell. It is due.
        ASSIGNMENT
        {}No one may.
        2. It shall end.""",
    "a cross-reference with its title": """1. Cap. It is low.
        Section 2 (Term) does {1}not lift it. Despite Section 2.1 (Renewal), {1}it stays.
        2. Term. It ends.""",
    "an inserted number": "1. Sale. It is due.\n1A. Tax. {1A}It is extra.\n2. Term. {2}It ends.",
    "a list that passes its section's number": """1. Sale. It is due.
        2. Rights. It may:
        1. Use
        2. Copy
        3. Sell
        4. {}Lease
        3. Term. {3}It ends.""",
    "an extract": "ARTICLE IV\nCOVENANTS\n{Article IV}These bind.\nSection 4.01 {4.01}It is so.",
    "attachments": """1. Sale. {1}Acme sells.
        2. Term. It lasts a year.
        IN WITNESS WHEREOF {}the parties have signed.
        EXHIBIT A
        PRICES
        {Exhibit A}These prices apply.
        1. Bolts cost a dollar.
        2. {Exhibit A, 2}Nuts are free.
        Schedule 2
        {Schedule 2}The territory is Ohio.""",
    "a filing's label is no attachment": "Exhibit 10.1\nSUPPLY AGREEMENT\n1. {1}Acme sells.\n2. Bolt buys.",
    "a list of exhibits in the body": """1. Exhibits. These are attached:
        Exhibit A - Prices
        Exhibit B - Territory
        2. Term. {2}It lasts a year.""",
    "a cross-reference opens nothing": """1. Sale. Acme sells.
        Section 2 applies {1}to every sale.
        Exhibit A sets out {1}the prices.
        2. Term. {2}It lasts a year.""",
    "a street number opens nothing": """1. Notices. They go to:
        2 Park Avenue, New York
        {1}They are written.
        2. Term. {2}It ends.""",
    "the letter i": "1. Terms.\n" + "".join(f"({c}) {{1({c})}}It applies.\n" for c in "abcdefghij"),
    "the numeral i": "1. Terms.\n"
    + "".join(f"({c}) It applies.\n" for c in "abcdefgh")
    + "(i) {1(h)(i)}It is first.\n(ii) It is second.\n(i) {1(i)}It is last.",
    "text after a list is the parent's": """1. Sale. Acme shall:
        (a) make the goods; and
        (b) {1(b)}ship them.
        {1}Bolt shall pay for all of it.
        2. Term. It ends.""",
    "a list under each definition": """1. Definitions.
        "Goods" means:
        (a) {1}bolts; and
        (b) nuts.
        "Land" means:
        (a) {1}Ohio; and
        (b) Iowa.
        2. Term. It ends.""",
    "a numbered list inside a section": """1.1 Steps. These are the steps:
        1. {1.1(1)}Acme makes it.
        2. Bolt tests it.
        1.2 Price. {1.2}It is fixed.
        2.1 Term. {2.1}It lasts a year.""",
    "an amendment quotes other numbers": """1. Change. Section 7.2 now reads as follows:
        7.2 Price. {}It is fixed.
        2. Effect. {2}All else stands.
        3. Law. Ohio law governs.""",
    "a number that was not seen": """1. Sale. {1}Acme sells and 2 term {}it lasts a year.
        3. Law. {3}Ohio's.
        4. Tax. None.""",
    "an item that was not seen": "1. Sale.\n(a) {1(a)}Acme sells and (b) {1}Bolt buys.\n(c) {1(c)}It ends.",
    "a skipped number": "1. Sale. {1}Acme sells.\n3. Law. {3}Ohio law governs.\n4. Tax. None is due.",
    "no space after the number": """1.SALE
        1.1Price. {1.1}It is fixed.
        (a)Tax {1.1(a)}is extra.
        (b)It is due.""",
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
@pytest.mark.parametrize("wrapped", [True, False])
def test_citations(case, wrapped):
    pieces = re.split(r"\{(.*?)\}", re.sub(r"\n +", "\n", case))
    document = assemble(Reading(format="text", wrapped=wrapped, pages=(Page("".join(pieces[::2])),)))
    offsets = [len("".join(pieces[:index:2])) for index in range(1, len(pieces), 2)]
    assert [document.citation_at(document.from_source(offset)) or "" for offset in offsets] == pieces[1::2]


@pytest.mark.parametrize(
    ("opening", "heading"),
    [
        ("12.3 Assignment. ", "Assignment"),
        ("12.3 Change of Control: ", "Change of Control"),
        ("12.3 Governing law\n", "Governing law"),
        ("ARTICLE II\nTERM AND TERMINATION\n", "TERM AND TERMINATION"),
        ("Non-Competition. ", "Non-Competition"),
        ("EXCLUSIVITY\n\n", "EXCLUSIVITY"),
        ("12.3 Acme shall pay. ", ""),
    ],
)
def test_headings(opening, heading):
    text = opening + "Neither party may do any of these things without the consent of the other."
    assert from_text(text).sections_at(len(text) - 1)[-1].heading == heading


HEADINGS = ["Sale", "Price", "Change of Control", "Term", "Notices", "Governing Law"]
BODY = "".join(
    f"{n}. {heading}\nThe parties shall do as they have said.\n" for n, heading in enumerate(HEADINGS, 1)
)


@pytest.mark.parametrize(
    ("title", "entry"),
    [
        ("TABLE OF CONTENTS\n", "{n}. {heading} ........ {n}\n"),
        ("Contents\n", "{n}. {heading}\t{n}\n"),
        ("Table of Contents\n", "{n}. {heading}\n"),
        ("CONTENTS\n", "{heading} ........ {n}\n"),
        ("", "{n}. {heading} ........ {n}\n"),
    ],
)
def test_a_table_of_contents_is_set_aside(title, entry):
    table = title + "".join(entry.format(n=n, heading=heading) for n, heading in enumerate(HEADINGS, 1))
    document = from_text(table + "\n" + BODY)
    assert [document.quote(*span) for span in document.sentences] == BODY.splitlines()
    assert [(section.number, section.heading) for section in document.sections] == [
        (str(n), heading) for n, heading in enumerate(HEADINGS, 1)
    ]
    assert len(document.contents) == 1


@pytest.mark.parametrize(
    "text",
    [
        "".join(
            f"{n}. {name} ........ {n}0\n"
            for n, name in enumerate(["Bolts", "Nuts", "Pins", "Rods", "Caps"], 1)
        )
        + BODY,
        "Table of Contents\n" + BODY + BODY,
        "The table of contents is for convenience only.\n" + BODY,
    ],
    ids=["a price list", "a link back to the contents", "a clause about the contents"],
)
def test_real_text_is_no_table_of_contents(text):
    assert from_text(text).contents == ()
