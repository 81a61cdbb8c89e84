import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from finecomb.document import Document, Span
from finecomb.learning.folds import assign_folds
from finecomb.learning.sparse import Vocabulary, join, multiply, offsets, stack
from finecomb.learning.word2vec import word2vec
from finecomb.text.clusters import shipped_clusters
from finecomb.text.features import ngrams, word_ngrams
from finecomb.text.tokens import Shape, hash_word, tokenise, tokenise_text
from tests.learning.cases import rows_of


def pieces(text):
    tokens = tokenise_text(text)
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


@pytest.mark.parametrize(
    ("typeset", "plain"),
    [
        pytest.param("the “Licensee’s” right", 'the "Licensee\'s" right', id="curly quotes"),
        pytest.param("aﬃliate’s conﬁdential oﬀer", "affiliate's confidential offer", id="ligatures"),
        pytest.param("30\u00a0days\u202fnon\u2011compete", "30 days non-compete", id="non-breaking"),
        pytest.param(
            "change of\r\n  control\fnon-\ncompete", "change of control non-compete", id="line breaks"
        ),
        pytest.param("\ufeffas\u00adsign\u200bment", "assignment", id="invisible characters"),
        pytest.param("term — or … not", "term -- or ... not", id="dashes and dots"),
        pytest.param("Socie\u0301te\u0301", "Société", id="accents in either form"),
        pytest.param("Ｔｅｒｍ １２", "Term 12", id="full width"),
    ],
)
def test_typography_does_not_change_tokens(typeset, plain):
    ours, theirs = tokenise_text(typeset), tokenise_text(plain)
    for name in ("cased", "folded", "shapes"):
        assert getattr(ours, name).tolist() == getattr(theirs, name).tolist()


@given(st.text("abXY019 \n.,(-_$"))
def test_tokens_are_runs_of_letters_and_digits_or_single_marks(text):
    assert pieces(text) == re.findall(r"[^\W_]+|\.+|-+|_+|\S", text)


@given(st.text(st.characters()))
def test_any_text_gives_tokens_in_order_inside_it(text):
    tokens = tokenise_text(text)
    edges = [0, *np.column_stack([tokens.starts, tokens.ends]).ravel(), len(text)]
    assert edges == sorted(edges)
    assert (tokens.starts < tokens.ends).all()


def test_offsets_count_code_points():
    assert pieces("𝒜cme™ 😀 ﬁne") == ["𝒜cme", "™", "😀", "ﬁne"]


def test_folding_drops_case_and_the_value_of_digits():
    tokens = tokenise_text("Term TERM 1999 2014 30")
    assert len(set(tokens.cased)) == 5
    assert tokens.folded.tolist() == [hash_word(word) for word in ("term", "term", "0000", "0000", "00")]


def test_hashes_never_change_since_saved_packs_hold_them():
    assert hash_word("the") == 684818493
    assert word_ngrams(tokenise_text("change of control")).indices.tolist() == [
        6565147,
        10232051,
        7682928,
        4876550,
        2092744,
    ]


def test_hash_word_refuses_a_phrase():
    with pytest.raises(ValueError, match="3 tokens"):
        hash_word("non-compete")


def test_each_token_has_its_shape():
    assert tokenise_text("term Term TERM 12 1st §").shapes.tolist() == list(Shape)


def test_only_sentences_are_tokenised():
    tokens = tokenise(Document(text="One two. Contents Three", sentences=(Span(0, 8), Span(18, 23))))
    assert (tokens.bounds.tolist(), tokens.starts.tolist()) == ([0, 3, 4], [0, 4, 7, 18])


@given(st.lists(st.lists(st.integers(0, 3), max_size=12), max_size=5))
def test_a_row_holds_each_of_its_ngrams_once(sentences):
    symbols = np.array([symbol for sentence in sentences for symbol in sentence], np.uint32)
    rows = ngrams(symbols, offsets([len(sentence) for sentence in sentences]), bits=31)
    ours = [rows.indices[start:end].tolist() for start, end in pairwise(rows.indptr)]
    expected = [{*sentence, *pairwise(sentence)} for sentence in sentences]
    assert [len(row) for row in ours] == [len(row) for row in expected]
    assert [len({*a} & {*b}) for a, b in pairwise(ours)] == [len(a & b) for a, b in pairwise(expected)]


def test_a_very_long_sentence_keeps_all_its_features():
    assert len(ngrams(np.arange(5000, dtype=np.uint32), offsets([5000]), bits=31).indices) == 9999


@given(st.integers(0, 1000), st.booleans())
def test_sparse_rows_behave_as_their_dense_matrices(seed, binary):
    random = np.random.default_rng(seed)
    left, right = (random.random((2, 5, 6)) < 0.4) * (1 if binary else random.integers(1, 9, (2, 5, 6)))
    one, other = rows_of(left, binary=binary), rows_of(right, binary=binary)
    weights, common = random.random((6, 3), "f"), np.count_nonzero(left, axis=0) >= 2
    for rows, expected in [
        (stack([one, other]), np.vstack([left, right])),
        (join(one, other), left + right),
        (one.take(np.array([3, 0, 3])), left[[3, 0, 3]]),
        (Vocabulary.of(one, min_count=2).encode(other), right[:, common]),
    ]:
        assert np.array_equal(rows.to_scipy().toarray(), expected)
    assert multiply(one, weights) == pytest.approx(left @ weights, rel=1e-5)


def test_copies_of_a_text_share_a_fold_and_folds_are_even():
    texts = [f"Contract number {number}." for number in range(20)]
    folds = assign_folds([*texts, "Contract\r\nnumber  7. "], 5, seed=0)
    assert folds[-1] == folds[7]
    assert np.bincount(folds[:-1]).tolist() == [4] * 5


def test_folds_follow_the_seed_and_not_the_order():
    texts = list("abcdefghij")
    assert assign_folds(texts[::-1], 3, 0).tolist()[::-1] == assign_folds(texts, 3, 0).tolist()
    assert assign_folds(texts, 3, 1).tolist() != assign_folds(texts, 3, 0).tolist()


def test_words_used_alike_get_vectors_alike():
    random = np.random.default_rng(0)
    groups = np.repeat(random.integers(0, 20, 1500), 20)
    vectors = word2vec((10 * groups + random.integers(0, 10, len(groups))).astype(np.int32), dimensions=16)
    nearest = (vectors @ vectors.T - 2 * np.eye(200)).argmax(axis=1)
    assert np.array_equal(nearest // 10, np.arange(200) // 10)


def test_clusters_carry_a_phrase_over_to_its_paraphrase():
    first, second, other = (
        shipped_clusters().ngrams(tokenise_text(text)).indices.tolist()
        for text in ("thirty days after the merger", "Ninety days after the consolidation", "zzyzx qwfp")
    )
    assert first == second != other
