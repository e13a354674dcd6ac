import numpy as np
import pytest

from npdocnade.nn.gradients import accumulate
from npdocnade.reference.checks import DOCUMENTS, MARKS, tiny_supervised
from npdocnade.reference.supervised import supervised_gradients, supervised_loss


@pytest.mark.parametrize("softmax", ["full", "tree"])
def test_the_batch_equals_the_plain_version_with_one_document_uncoded(softmax):
    network, params = tiny_supervised(softmax, 0)
    coded = DOCUMENTS.take(np.arange(2))
    loss, grads = network.theme_loss_and_grads(params, coded, MARKS[:2], np.ones(2))
    word_loss, word_grads = network.loss_and_grads(params, DOCUMENTS, np.full(3, 0.4))
    accumulate(grads, word_grads)

    tree = network.tree and network.tree.tables
    plain = [(v, y, params, 0.4, tree) for v, y in zip(DOCUMENTS, [*MARKS[:2], None], strict=True)]
    assert loss + word_loss == pytest.approx(sum(supervised_loss(*x) for x in plain))
    for name in params:
        expected = sum(supervised_gradients(*x)[name] for x in plain)
        np.testing.assert_allclose(np.asarray(grads[name]), expected, atol=1e-10)
