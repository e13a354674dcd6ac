"""Pretrained word vectors of any width -> the prior E (K words, H hidden units)."""

import numpy as np


def make_prior(
    vectors: np.ndarray, found: np.ndarray, width: int, keep_raw: bool = False
) -> np.ndarray:
    """(K, width) E from `vectors` (K, any width). Words not `found` (K,) get zeros.

    The paper adds vectors as wide as the hidden layer, unscaled; `keep_raw` does that when it
    can. Otherwise they are centred, brought to `width` and scaled to a root mean square of 1,
    so that lambda means the same for every file.
    """
    if keep_raw and vectors.shape[1] == width:
        return vectors.astype(np.float32)
    known = vectors[found].astype(np.float64)
    if len(known) > 1:
        known -= known.mean(axis=0)
    if known.shape[1] > width:
        principal_axes = np.linalg.eigh(known.T @ known)[1][:, ::-1]
        known = known @ principal_axes[:, :width]
    elif known.shape[1] < width:
        # An orthonormal map keeps every angle, and gives each hidden unit a share of the prior.
        spread = np.random.default_rng(0).standard_normal((width, known.shape[1]))
        known = known @ np.linalg.qr(spread)[0].T
    E = np.zeros((len(vectors), width), np.float32)
    E[found] = known / (np.sqrt(np.mean(known**2)) or 1)
    return E
