"""Cross-validate the model of a document's kind on CUAD, ContractNLI and the EDGAR filings."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from sentence_chains import print_table

from finecomb.learning.folds import assign_folds
from finecomb.packs.kinds import NOT_A_CONTRACT, train_kinds
from finecomb.packs.training import FOLDS, chosen
from finecomb.text.tokens import tokenise

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))
from kind_labels import kind_labels


def main() -> None:
    documents, kinds = zip(*kind_labels(), strict=True)
    tokens = [tokenise(document) for document in documents]
    folds = assign_folds([document.text for document in documents], FOLDS, 0)
    given = [""] * len(documents)
    for fold in range(FOLDS):
        model = train_kinds(chosen(tokens, folds != fold), chosen(kinds, folds != fold))
        for index in np.flatnonzero(folds == fold):
            given[index] = model.kind(documents[index], tokens[index])
    right = np.array(given) == np.array(kinds)
    hits, calls = Counter(chosen(kinds, right)), Counter(given)
    rows = [
        [f"`{kind}`", str(count), f"{hits[kind] / count:.2f}", f"{hits[kind] / max(calls[kind], 1):.2f}"]
        for kind, count in Counter(kinds).most_common()
    ]
    print_table(["Kind", "Documents", "Recall", "Precision"], rows)
    # The title rules were written from the errors in the even-numbered documents.
    print(f"Right: {right.mean():.3f} of {len(kinds)}; {right[1::2].mean():.3f} in the unread half")
    print(f"NDAs found: {hits['nda']}; contracts called {NOT_A_CONTRACT}: {calls[NOT_A_CONTRACT]}")


if __name__ == "__main__":
    main()
