import numpy as np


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
