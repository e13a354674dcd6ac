"""Places on a plane for a sample of documents. It sees their vectors, and not their topics."""

import numpy as np

from ..nn.layers import unit_rows

MAP_DOCUMENTS = 1000  # t-SNE is the slowest step, and more dots would show no more structure
FEWEST_FOR_TSNE = 30
PRINCIPAL_AXES = 50
ITERATIONS = 400
ANGLE = 0.8  # of Barnes-Hut: coarser than scikit-learn's 0.5, and twice as quick


def lay_out(vectors: np.ndarray, seed: int) -> np.ndarray:
    """(n, 2) places from 0 to 1 for the directions of `vectors` (n, width).

    They come from t-SNE, or are the first two principal components when the vectors are few.
    """
    from sklearn.manifold import TSNE
    from sklearn.utils.extmath import randomized_svd

    directions = unit_rows(vectors)
    axes, scales, _ = randomized_svd(
        directions - directions.mean(axis=0), min(PRINCIPAL_AXES, *vectors.shape), random_state=seed
    )
    points = np.pad(axes * scales, [(0, 0), (0, 1)])  # there may be only one component
    if len(points) >= FEWEST_FOR_TSNE and points[:, 0].std() > 1e-4:  # equal vectors give NaN
        perplexity = min(30, len(points) / 4)
        tsne = TSNE(perplexity=perplexity, max_iter=ITERATIONS, angle=ANGLE, random_state=seed)
        points = tsne.fit_transform(points)
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    return 0.5 + (points[:, :2] - (low + high) / 2) / np.maximum(high - low, 1e-3)
