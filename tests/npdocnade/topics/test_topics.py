import numpy as np

from npdocnade.core.ragged import Ragged
from npdocnade.topics.clusters import describe, find_centroids


def test_a_large_theme_is_not_cut_in_two_at_the_cost_of_a_small_one():
    themes = np.eye(11)[:10]
    halves = [themes[0] + side * np.eye(11)[10] for side in (0.3, -0.3)]
    vectors = np.repeat([*halves, *themes[1:]], [500, 500, *[3] * 9], axis=0)
    centroids = find_centroids(vectors, 10, 0)
    assert np.allclose((themes @ centroids.T).max(axis=1), 1)


def test_topics_by_hand():
    # Word 0 is everywhere, so it marks neither topic. Cluster 1 has no document.
    counts = Ragged.of([[0, 1], [0, 2, 3], [0, 2, 2]]).counts(4)
    topics = describe(np.eye(3), np.array([0, 2, 2]), counts, "abcd")
    assert topics.sizes.tolist() == [2, 1]
    assert topics.centroids.argmax(axis=1).tolist() == [2, 0]
    assert topics.words(0, 9).tolist() == [2, 3, 0]
    assert topics.word_counts.tolist() == [[2, 0, 3, 1], [1, 1, 0, 0]]


def test_a_short_query_is_stretched_and_a_document_is_not(topic_model, texts):
    model = topic_model.model_
    short, whole = (
        model.encoder.encode([text]).documents for text in ("moon", max(texts, key=len))
    )
    typical = model.encoder.encode(texts).known.mean()
    assert np.array_equal(
        model.query_vector(short), topic_model.transform(["moon " * int(typical / 2)])[0]
    )
    assert np.array_equal(model.query_vector(whole), model.vectors(whole)[0])
