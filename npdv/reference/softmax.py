"""The output layer of Figures 1 and 2: first choose a class, then a word of that class.

    p(word | h) = p(class of the word | h) p(word | its class, h)

    K, b_c  (C, n), (C,)   the class layer
    Q, b_w  (V, n), (V,)   the word layer, with a row for each word

Scoring one word takes about C + V / C rows, where a plain softmax takes all V.
"""

from collections.abc import Callable

import numpy as np

from .cells import Params


def softmax(logits: np.ndarray) -> np.ndarray:
    """Probabilities in proportion to exp(logits). The shift keeps exp from overflowing."""
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()


def word_loss(
    params: Params, classes: np.ndarray, h: np.ndarray, word: int
) -> tuple[float, Callable[[Params], np.ndarray]]:
    """-log p(word | h) for h (n,). Its `backward` returns dh."""
    k = classes[word]
    members = np.flatnonzero(classes == k)  # the ids of the m words in class k
    place = np.searchsorted(members, word)  # members[place] is the word
    K, Q = params["K"], params["Q"][members]
    p_class = softmax(K @ h + params["b_c"])  #             (C,)
    p_word = softmax(Q @ h + params["b_w"][members])  #     (m,)

    def backward(grads: Params) -> np.ndarray:
        # The gradient of a softmax's logits is what it predicted minus what happened.
        e_class, e_word = p_class.copy(), p_word.copy()
        e_class[k] -= 1
        e_word[place] -= 1
        grads["K"] += np.outer(e_class, h)
        grads["b_c"] += e_class
        grads["Q"][members] += np.outer(e_word, h)
        grads["b_w"][members] += e_word
        return K.T @ e_class + Q.T @ e_word

    return -np.log(p_class[k]) - np.log(p_word[place]), backward


def draw_word(params: Params, classes: np.ndarray, h: np.ndarray, rng: np.random.Generator) -> int:
    """A random word from p(word | h)."""
    k = rng.choice(len(params["K"]), p=softmax(params["K"] @ h + params["b_c"]))
    members = np.flatnonzero(classes == k)
    return rng.choice(members, p=softmax(params["Q"][members] @ h + params["b_w"][members]))
