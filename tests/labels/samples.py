"""Three tiny contracts, and a plain view of what was loaded."""

ASSIGN = "The Supplier may not assign this Agreement without the Buyer’s consent."
AUDIT = "The Buyer may inspect the Supplier’s books, at its own cost (up to £500)."
RENT = "The Tenant shall pay rent from January 5, 2019."
CONTRACTS = {
    "supply/acme.txt": f"The Supplier shall deliver the goods. {ASSIGN} {AUDIT}",
    "supply/Bérard.txt": "The Vendor shall deliver the parts. Either party may assign it freely.",
    "lease.txt": f"The Landlord lets the shop. {RENT}",
}


def view(labels):
    """Every label under its document and field, with quotes in place of spans."""
    seen = {}
    for document, record in labels.examples:
        for topic, passages in record.passages.items():
            seen[record.name, "topic", topic] = [document.quote(each.start, each.end) for each in passages]
        for question, answer in record.answers.items():
            seen[record.name, "question", question] = answer.choices
        for fact, values in record.facts.items():
            seen[record.name, "fact", fact] = [each.value for each in values]
    return seen


def field(labels, field_type, field_id):
    return next(each for each in labels.fields if each.key == (field_type, field_id))
