import pytest

from finecomb.document import Page, Reading
from finecomb.text.assemble import assemble, from_text

FILLER = "The Supplier shall deliver the goods to the place that the Customer names in its order.\n" * 7
BODIES = [
    FILLER + "Neither party may assign this Agreement or any of its rights under it without the Other",
    "Party's consent, which it may withhold for any reason or for none at all, as it sees fit.\n"
    + FILLER
    + "It ends.",
    "Fees are fixed.\n" + FILLER + "Taxes are extra.",
    "Notices are written.\n" + FILLER + "Ohio law governs.",
]
LEGEND = (
    "[***] Certain information on this page has been omitted and filed separately with the\n"
    "Commission. Confidential treatment has been requested with respect to the omitted portions."
)


def paged(texts):
    return assemble(Reading(format="pdf", paged=True, pages=tuple(map(Page, texts))))


def quotes(document):
    return [document.quote(*span) for span in document.sentences]


EXPECTED = quotes(from_text("\n".join(BODIES)))
PAGES = {
    "number": "{body}\n{n}",
    "number at the top": "{n}\n{body}",
    "dashed number": "{body}\n\n- {n} -",
    "page of pages": "{body}\nPage {n} of 4",
    "footer with a number": "{body}\nAcme Supply Agreement | {n}",
    "footer under a number": "{body}\n{n}\nNY-DOCS 4471.3\nSource: ACME CORP, 10-K, 3/2/2019",
    "signing service": "DocuSign Envelope ID: 1A2B-33\n{body}",
    "legend at the bottom": "{body}\n" + LEGEND + "\n{n}",
    "legend at the top": LEGEND + "\n{body}",
    "copyright": "{body}\n© 2020 Acme Inc. All rights reserved.",
}


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_furniture_is_cut_and_the_sentence_joined(page):
    document = paged([page.format(body=body, n=n) for n, body in enumerate(BODIES, 1)])
    assert quotes(document) == EXPECTED
    assert [document.page_at(document.text.index(word)) for word in ("Other", "Party's", "Ohio")] == [1, 2, 4]


@pytest.mark.parametrize(
    "gap", ["\n\n{n}\n<PAGE>\n\n", "\n\n    -{n}-\n\n", "\n\n{n}\n\n", "   {n}\n\n\n\n\n\n"]
)
def test_plain_text_has_furniture_too(gap):
    text = "".join(body + gap.format(n=n) for n, body in enumerate(BODIES, 1))
    assert quotes(from_text(text)) == EXPECTED


def test_a_header_stays_once_as_the_title():
    assert paged([f"SUPPLY AGREEMENT\n{body}" for body in BODIES]).text.count("SUPPLY AGREEMENT") == 1


def test_a_two_page_contract_loses_its_footer():
    document = paged([f"{body}\nAcme Supply Agreement\n{n}" for n, body in enumerate(BODIES[:2], 1)])
    assert quotes(document) == quotes(from_text("\n".join(BODIES[:2])))


CONTENT = {
    "a repeated clause": "The Customer may not assign this Order.",
    "a repeated clause with no modal verb": "This Order terminates on a change of control.",
    "a repeated clause in capitals": "THIS ORDER IS NOT ASSIGNABLE",
    "a clause like a legend": "Acme shall file a request for confidential treatment with the SEC.",
    "numbered headings": "Schedule {n}",
    "prices": "Widget {n} $4.00",
    "a redacted value": "[***]",
    "a signature": "Title: President",
}


@pytest.mark.parametrize("line", CONTENT.values(), ids=CONTENT)
@pytest.mark.parametrize("page", ["{line}\n{body}", "{body}\n{line}"], ids=["top", "bottom"])
def test_content_at_the_edge_of_every_page_stays(line, page):
    texts = [page.format(line=line.format(n=n), body=body) for n, body in enumerate(BODIES, 1)]
    assert paged(texts).text.split() == " ".join(texts).split()


def test_a_clause_in_every_footer_stays_once():
    footer = "This Agreement may not be disclosed outside Acme and its\naffiliates except by written consent."
    document = paged([f"{body}\n{footer}" for body in BODIES * 2])
    assert document.text.count("may not be disclosed") == document.text.count("affiliates except") == 1


def test_a_legend_takes_no_heading_with_it():
    document = paged([BODIES[2], LEGEND + "\n9.1 Confidential Information.\nIt is secret."])
    assert quotes(document)[-2:] == ["9.1 Confidential Information.", "It is secret."]


def test_a_figure_at_the_end_of_a_page_stays():
    assert "500" in paged(["The minimum order, in units, is\n500", "Orders are final."]).text


def test_empty_pages_keep_their_numbers():
    document = paged(["", "One thing.", "", "Another thing."])
    assert [document.page_at(start) for start, _ in document.sentences] == [2, 4]
