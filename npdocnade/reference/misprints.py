"""Algorithms 1 and 2 as the paper prints them, errors and all, for `gradcheck --as-printed`.

The shapes are those of `algorithms.py`; the model is iDocNADE with the tree.
"""

import numpy as np

from ..network.tree import WordTree
from .algorithms import Params, hidden_states, sigmoid


def printed_algorithm_1(v: np.ndarray, params: Params, tree: WordTree) -> float:
    """log p(v), as printed."""
    W, c, U, b = (params[name] for name in "WcUb")
    a = np.stack([c[0], c[1] + W[v[1:]].sum(axis=0)])  #                        4, 6
    q = 1.0  #                                                                  9
    for word in v:  #                                                           10
        h = sigmoid(a)  #                                                       11
        for node, bit in zip(*tree.path(word), strict=True):  #                 14
            p_right = sigmoid(b[:, node] + h @ U[node])
            q *= np.prod(p_right if bit else 1 - p_right)  #                    15, 16, 20
        a += [W[word], -W[word]]  #                                             22
    with np.errstate(divide="ignore"):
        return float(np.log(q) / 2)  #                                          26


def printed_algorithm_2(v: np.ndarray, params: Params, tree: WordTree) -> Params:
    """With the benefit of the doubt: right hidden states, and gradients in lines 4, 8 and 9."""
    U, b = params["U"], params["b"]
    h = hidden_states(v, params, None, 0.0)
    d = {name: np.zeros_like(value) for name, value in params.items()}  #       4
    da = np.zeros_like(params["c"])
    for i in reversed(range(len(v))):  #                                        5
        dh = np.zeros_like(da)  #                                               6
        for node, bit in zip(*tree.path(v[i]), strict=True):  #                 7
            error = sigmoid(b[:, node] + h[:, i] @ U[node]) - bit
            d["b"][:, node] += error  #                                         8, 9
            dh += np.outer(error, U[node])  #                                   10, 11
            d["U"][node] += error @ h[:, i]  #                                  12
        dg = h[:, i] * (1 - h[:, i])  #                                         13, 14
        d["c"] += dh * dg  #                                                    15
        d["W"][v[i]] += da[0] + da[1]  #                                        16
        da += dh * dg  #                                                        17
    return d
