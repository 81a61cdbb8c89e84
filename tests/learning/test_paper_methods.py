import numpy as np
import pytest
from msgspec.structs import asdict, replace

from finecomb.document import Document, Span
from finecomb.learning.isotonic import Curve
from finecomb.packs.topics import paper
from finecomb.packs.topics.targets import sentence_targets
from finecomb.record import Example, Passage, Record
from finecomb.text.tokens import tokenise

CLAUSES = {
    "assignment": "Neither party may assign this Agreement without the consent of {}.",
    "law": "The laws of {} govern this Agreement.",
}
FILLERS = [
    "{} shall pay each invoice.",
    "Notices go to {}.",
    "{} shall deliver the goods.",
    "{} keeps records.",
]
NAMES = ["Acme", "Borealis", "Cobalt", "Dunmore", "Everly", "Fenwick", "Garnet"]


def document_of(sentences):
    spans, at = [], 0
    for sentence in sentences:
        spans.append(Span(at, at + len(sentence)))
        at += len(sentence) + 1
    return Document(text=" ".join(sentences), sentences=tuple(spans))


def contract(seed):
    random = np.random.default_rng(seed)
    patterns = random.permutation([*CLAUSES.values(), *FILLERS]).tolist()
    document = document_of([pattern.format(random.choice(NAMES)) for pattern in patterns])
    passages = {topic: [Passage(*document.sentences[patterns.index(CLAUSES[topic])])] for topic in CLAUSES}
    return Example(document, Record(name=str(seed), text=document.text, passages=passages))


def trained(count, topics=tuple(CLAUSES), **options):
    examples = [contract(seed) for seed in range(count)]
    return paper.train(examples, [tokenise(example.document) for example in examples], topics, **options)


def scored(model, document):
    return model.score(document, tokenise(document))


@pytest.mark.parametrize("method", paper.METHODS)
@pytest.mark.parametrize("count", [4, 30])
def test_each_method_finds_the_clauses_of_a_new_contract_with_confidence(method, count):
    unseen = contract(100)
    scores = scored(trained(count, method=method), unseen.document)
    targets, _ = sentence_targets([unseen], list(CLAUSES))
    assert np.array_equal(scores.found, targets)
    assert scores.confidence[targets].min() > scores.confidence[~targets].max()


def test_the_stored_model_is_the_same_for_any_number_of_jobs():
    one, two = (asdict(trained(20, topics=list(CLAUSES) * 9, jobs=jobs).chains) for jobs in (1, 2))
    assert all(np.array_equal(one[name], two[name]) for name in one)


@pytest.mark.parametrize(("count", "topics"), [(0, ["law"]), (3, []), (1, ["never-labelled"])])
def test_nothing_to_learn_from_gives_a_model_that_finds_nothing(count, topics):
    scores = scored(trained(count, topics), contract(100).document)
    assert scores.found.shape == (6, len(topics))
    assert not scores.found.any()
    assert (scores.confidence < scores.possible).all()


def test_a_document_with_no_sentences_has_no_scores():
    assert scored(trained(3), Document(text="")).confidence.shape == (0, 2)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("key_rows", lambda array: array + 10_000),
        ("key_rows", lambda array: array - 10_000),
        ("columns", lambda array: array + 2),
        ("lengths", lambda array: array + 1),
        ("keys", lambda array: array[1:]),
        ("weights", lambda array: array * np.nan),
        ("transitions", lambda array: array[:, 0]),
    ],
)
def test_damaged_weights_never_reach_a_kernel(name, damage):
    chains = trained(3).chains
    with pytest.raises(ValueError, match="a chain's"):
        replace(chains, **{name: damage(getattr(chains, name))})


def test_a_curve_turns_scores_into_the_share_that_are_right():
    random = np.random.default_rng(0)
    scores = random.random(50_000, np.float32)
    curve = Curve.fit(scores, random.random(50_000) < scores**3)
    assert curve(np.array([0.2, 0.5, 0.9], "f")) == pytest.approx([0.008, 0.125, 0.729], abs=0.03)


@pytest.mark.parametrize(
    ("passages", "expected", "reviewed"),
    [
        pytest.param({}, [0, 0, 0], False, id="not reviewed"),
        pytest.param({"t": []}, [0, 0, 0], True, id="reviewed and absent"),
        pytest.param({"t": [Passage(5, 7)]}, [0, 1, 0], True, id="part of a sentence"),
        pytest.param({"t": [Passage(0, 9)]}, [1, 1, 0], True, id="two sentences"),
        pytest.param({"t": [Passage(3, 9)]}, [0, 1, 0], True, id="a stray full stop"),
    ],
)
def test_passages_label_the_sentences_that_they_share_words_with(passages, expected, reviewed):
    example = Example(document_of(["One.", "Two.", "Three."]), Record(name="a", passages=passages))
    targets, seen = sentence_targets([example], ["t"])
    assert (targets[:, 0].tolist(), seen.tolist()) == (expected, [[reviewed]])
