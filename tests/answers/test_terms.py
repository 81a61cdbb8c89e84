import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfTransformer

from finecomb.learning.sparse import Vocabulary
from finecomb.packs.answers.excerpt import Reader
from finecomb.packs.answers.paper import fit_tfidf
from finecomb.packs.answers.terms import bigrams, symbols, wording
from tests.answers.contracts import scored, whole

WORDS = st.sampled_from(["not", "except", "may", "assign", "to", "lender", "4", "four", "%", ","])


@given(st.lists(st.lists(WORDS, max_size=30).map(" ".join), min_size=1, max_size=4))
def test_a_sentences_terms_owe_nothing_to_its_neighbours(sentences):
    terms, owners = wording([symbols(each) for each in sentences])
    for place, sentence in enumerate(sentences):
        assert sorted(terms[owners == place]) == sorted(wording([symbols(sentence)])[0])


def test_tfidf_agrees_with_scikit_learn():
    terms = bigrams(whole("The buyer pays the seller. The seller ships. The buyer pays and pays.").tokens)
    expected = TfidfTransformer().fit_transform(Vocabulary.of(terms).encode(terms).to_scipy())
    assert terms.height == 3
    assert np.allclose(fit_tfidf(terms).weigh(terms).to_scipy().toarray(), expected.toarray(), atol=1e-3)


def test_an_item_of_a_list_is_read_with_its_lead_in():
    scores = scored(
        "Rent is due.", "Seller may terminate upon:", "(a) a late payment; or", "*(b) a merger of Buyer."
    )
    excerpt = Reader(scores).excerpt([0])
    assert excerpt.texts[excerpt.weights.argmax()] == "seller may terminate upon: (b) a merger of buyer."
