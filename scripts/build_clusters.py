"""Rebuild the shipped word clusters: word2vec, then k-means, on unlabelled contracts.

The default corpus is LexPredict's collection of EDGAR filings (CC BY-SA 4.0). The table holds hashes only.
"""

import argparse
from pathlib import Path

import numpy as np
from public_data import DATA
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from finecomb.learning.word2vec import word2vec
from finecomb.reading.plain import decode
from finecomb.text.clusters import CLUSTERS, TABLE, Clusters
from finecomb.text.tokens import tokenise_text

# A word that few contracts use is usually a name, and has too few contexts to place it.
LEAST_USES, LEAST_DOCUMENTS = 5, 3
SAMPLES = ("terminate", "assign", "consent", "merger", "delaware", "thirty", "affiliates")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=DATA / "edgar", help="a folder of .txt files")
    paths = sorted(parser.parse_args().corpus.rglob("*.txt"))
    if not paths:
        parser.error("the corpus holds no .txt files")
    texts = [decode(path.read_bytes()) for path in paths]
    documents = [tokenise_text(text).folded for text in texts]

    words, running, uses = np.unique(np.concatenate(documents), return_inverse=True, return_counts=True)
    _, spread = np.unique(np.concatenate([np.unique(folded) for folded in documents]), return_counts=True)
    kept = (uses >= LEAST_USES) & (spread >= LEAST_DOCUMENTS)
    numbered = (np.cumsum(kept, dtype=np.int32) - 1)[running[kept[running]]]
    # One thread, so that sums are taken in one order and a rebuild gives the same table.
    with threadpool_limits(1):
        clusters = KMeans(CLUSTERS, n_init=3, random_state=0).fit_predict(word2vec(numbered))
    table = Clusters(words[kept], clusters.astype(np.uint8))
    np.savez(TABLE, words=table.words, clusters=table.clusters)

    print(f"{len(table.words):,} words from {len(numbered):,} tokens of {len(paths)} files, in {TABLE.name}.")
    spellings = sorted(
        {word for text in texts for word in text.lower().split() if word.isascii() and word.isalpha()}
    )
    cluster_of = dict(zip(spellings, table.of(tokenise_text(" ".join(spellings))), strict=True))
    for sample in SAMPLES:
        fellows = [word for word in spellings if cluster_of[word] == cluster_of.get(sample)]
        print(f"{sample}: {' '.join(fellows[:25])}")


if __name__ == "__main__":
    main()
