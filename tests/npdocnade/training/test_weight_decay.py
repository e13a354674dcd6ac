"""DocNADE's weight decay: on by default, on W and U only, and by exp(-decay) per epoch."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from npdocnade import DocNADE
from tests.samples import SMALL_TOPICS


def test_the_default_model_has_smaller_weights_than_one_without_decay(texts):
    default, without = (
        DocNADE(**SMALL_TOPICS, **choices).fit(texts).model_.params
        for choices in ({}, {"weight_decay": 0})
    )
    for name in "WU":
        assert np.linalg.norm(default[name]) < 0.95 * np.linalg.norm(without[name]), name


@pytest.mark.parametrize("softmax", ["full", "tree"])
@pytest.mark.parametrize("batch_size", [2, 64])
def test_each_epoch_shrinks_the_matrices_and_spares_the_biases(texts, softmax, batch_size):
    # This preset does not average the weights, and at this rate the steps do not move them.
    still = {"preset": "paper-ppl", "learning_rate": 1e-12, "n_iter_no_change": 0, "max_iter": 3}
    still |= {"hidden_layer_sizes": 4, "n_topics": 3, "softmax": softmax, "batch_size": batch_size}
    decayed, without = (
        DocNADE(**still, weight_decay=decay).fit(texts).model_.params for decay in (0.2, 0)
    )
    for name, value in without.items():
        factor = np.exp(-0.2 * 3) if name in ("W", "U") else 1
        assert_allclose(decayed[name], factor * value, rtol=1e-4, atol=1e-8, err_msg=name)
