"""gensim's paragraph vectors, a baseline in both papers."""

import random
from typing import Any

from ..errors import require
from ..ragged import Ragged

GENSIM_MAX_WORDS = 10_000  # it ignores the rest of a longer text, without a word


def train_doc2vec(documents: Ragged, **settings: Any) -> Any:
    """A `Doc2Vec` whose `dv.vectors` has a row a document. A long one is fed in several pieces."""
    doc2vec = require("gensim.models.doc2vec", "the doc2vec baseline")
    names = [str(word) for word in range(int(documents.words.max()) + 1)]
    pieces = [
        doc2vec.TaggedDocument(
            [names[w] for w in words[start : start + GENSIM_MAX_WORDS].tolist()], [tag]
        )
        for tag, words in enumerate(documents)
        for start in range(0, max(len(words), 1), GENSIM_MAX_WORDS)
    ]
    # In a corpus stored by label, documents trained one after another would drift together.
    random.Random(settings["seed"]).shuffle(pieces)
    return doc2vec.Doc2Vec(pieces, workers=1, **settings)  # one worker keeps it repeatable
