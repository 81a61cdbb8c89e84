import pytest

from finecomb.text.assemble import from_text


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ('1.1 "Change of Control" means a sale of the company.', ["Change of Control"]),
        ("“Affiliate” of a party shall mean its parent.", ["Affiliate"]),
        ("‘Goods’ has the meaning given in the Order.", ["Goods"]),
        ('Acme Inc. ("Acme" or the "Seller") sells bolts.', ["Acme", "Seller"]),
        ('Bolt LLC, hereinafter referred to as "Buyer," buys them.', ["Buyer"]),
        ("(b) Business Day means a weekday.", ["Business Day"]),
        ('The goods are sold "AS IS" and marked "Fragile" by the Seller.', []),
        ("This means nothing.", []),
    ],
)
def test_defined_terms(text, terms):
    document = from_text(text)
    assert [definition.term for definition in document.definitions] == terms
    assert all(document.quote(item.start, item.end) == text for item in document.definitions)


def test_a_definition_holds_its_list():
    definition = '"Sale" means:\n(a) A merger; or\n(b) A transfer of assets.'
    (found,) = from_text(definition + "\nIt needs consent.").definitions
    assert (found.start, found.end) == (0, len(definition))


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("It is subject to Section 12.3(a).", ["12.3(a)"]),
        ("Sections 4, 5.1 and 9 survive.", ["4", "5.1", "9"]),
        ("See clause 2 of this Agreement, Article IV and Exhibit B.", ["2", "Article IV", "Exhibit B"]),
        ("See Section 2 of Exhibit A.", ["Exhibit A, 2", "Exhibit A"]),
        ("Section 365(n) of the Bankruptcy Code applies.", []),
        ("Pay under Section 5 and 30 days later stop.", ["5"]),
        ("Section 1. Sale. Acme sells.", []),
    ],
)
def test_cross_references(text, numbers):
    assert [reference.number for reference in from_text(text).references] == numbers


ENGLISH = "Neither party may assign this Agreement without the prior written consent of the other party. "
FOREIGN = {
    "French": "Aucune des parties ne peut céder le contrat sans l'accord écrit de l'autre partie. ",
    "German": "Keine Partei darf den Vertrag ohne die Zustimmung der anderen Partei übertragen. ",
    "Spanish": "Ninguna de las partes podrá ceder el contrato sin el consentimiento por escrito de la otra. ",
    "Polish": "Żadna ze stron nie może przenieść praw z umowy bez pisemnej zgody drugiej strony lub sądu. ",
    "Russian": "Ни одна из сторон не вправе передавать свои права без письменного согласия другой стороны. ",
    "Chinese": "未经另一方书面同意，任何一方不得转让本协议。本协议自签署之日起生效，有效期三年。",
    "Arabic": "لا يجوز لأي من الطرفين التنازل عن هذه الاتفاقية دون موافقة خطية من الطرف الآخر. ",
}


@pytest.mark.parametrize("text", FOREIGN.values(), ids=FOREIGN)
def test_another_language_is_marked_unless_the_english_is_there_too(text):
    assert not from_text(text * 3).english
    assert not from_text(text * 300).english
    assert from_text((text + ENGLISH) * 100).english
    assert from_text(text * 100 + ENGLISH * 100).english


@pytest.mark.parametrize(
    "text",
    [
        "",
        ENGLISH.upper(),
        "Widget DX-12 $4.00\nGasket EN 681 $2.10\nValve DE 4 $9.00\n" * 40,
        "Ne1ther partv rnay ass1gn th1s Agreernent w1thout tbe pr1or wr1tten c0nsent 0f tbe otber de la. "
        * 20,
        "Société Générale de Banque, 4 rue de la Paix, Paris, and Müller GmbH agree to the terms. " + ENGLISH,
        "Crème brûlée $9\nPâté de campagne $12\nSteak $30\nFries $5\nCafé au lait $4\nSalad $8\nSoup $7\n",
    ],
    ids=["empty", "capitals", "price list", "poor scan", "foreign names", "foreign products"],
)
def test_english_is_never_marked_foreign(text):
    assert from_text(text).english
