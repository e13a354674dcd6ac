"""The arguments of `DocNADE`, which are also the options of `npdocnade train`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from os import PathLike
from typing import Any

from .common.arguments import TRAINING, ProseArguments, TrainingArguments, argument, rules_of
from .common.errors import InputError
from .common.rules import Rule, as_tuple, check, number, one_of, several, whole
from .network.custom import CustomActivation, CustomOutput
from .network.network import VARIANTS
from .nn.layers import ACTIVATIONS
from .settings import DIRECT_PRIOR, PRESETS, SGD_CLIP, SGD_RATE, Settings, is_encoder

NETWORK = "The network"

_COUNT = whole(1, 10_000)
_TOPIC_COUNT = Rule(
    f"auto or {_COUNT.wanted}",
    lambda x: _COUNT.test(x) or str(x) == "auto",
    lambda text: text if text == "auto" else int(text),
)
_MODEL = Rule(
    "the name of a model file or a fitted DocNADE (in a FrozenEstimator, if it is to be cloned)",
    lambda x: isinstance(x, str | PathLike) or hasattr(getattr(x, "model_", None), "topics"),
)
_WORD_VECTORS = Rule(
    "the name of a file, a dict of vectors, KeyedVectors, or an object with an encode method",
    lambda x: (
        isinstance(x, PathLike | Mapping) or hasattr(x, "encode") or hasattr(x, "index_to_key")
    ),
)


def _or_custom(rule: Rule, custom: type) -> Rule:
    """A name that follows `rule`, or a user's own layer."""
    wanted = f"{rule.wanted}, or in Python a {custom.__name__}"
    return Rule(wanted, lambda x: isinstance(x, custom) or rule.test(x), rule.parse)


@dataclass(eq=False, repr=False)
class TopicArguments(ProseArguments, TrainingArguments):
    """settings.py has the values that the presets give them."""

    variant: str | None = argument(
        "--variant NAME",
        one_of(VARIANTS),
        f"One of {', '.join(VARIANTS)}. A leading i reads in both directions, a last e adds the "
        "prior, and the deep ones have several hidden layers. The default is docnade, or docnadee "
        "with a prior.",
        NETWORK,
        kw_only=False,
    )
    n_topics: int | str = argument(
        "--topics auto|N",
        _TOPIC_COUNT,
        "Number of topics. auto gives up to 20, and fewer for a small corpus.",
        default="auto",
    )
    topics_from: Any = argument(
        "--topics-from MODEL",
        _MODEL,
        "Keep this model's topics, names and edits, and add topics for what they do not fit.",
    )
    embeddings: Any = argument(
        "--embeddings hf:NAME|FILE",
        _WORD_VECTORS,
        "The prior, which helps a small corpus: the file or gensim name of word vectors, or a "
        "sentence encoder such as hf:sentence-transformers/all-MiniLM-L6-v2.",
    )
    preset: str = argument(
        "--preset NAME",
        one_of(PRESETS),
        "Values for the settings you leave out. default is quick, for topics and vectors; "
        "perplexity is slower, for the best likelihood; paper-ppl and paper-ir are the authors'.",
        default="default",
    )

    hidden_layer_sizes: int | Sequence[int] | None = argument(
        "--hidden N[,N]",
        several(_COUNT),
        "Number of units in each hidden layer. The last is the width of a document's vector.",
        NETWORK,
    )
    activation: str | CustomActivation | None = argument(
        "--activation",
        _or_custom(one_of(ACTIVATIONS), CustomActivation),
        "Activation function of the hidden layers.",
        NETWORK,
    )
    softmax: str | CustomOutput | None = argument(
        "--softmax",
        _or_custom(one_of(("auto", "full", "tree")), CustomOutput),
        "Output layer. The tree is faster, and its perplexity is worse.",
        NETWORK,
    )
    prior_weight: float | Sequence[float] | None = argument(
        "--lambda L[,L]", several(number()), "Weight of the prior; several are compared.", NETWORK
    )
    center: bool | None = argument(
        "--center/--no-center",
        one_of((True, False)),
        "Subtract the training documents' mean from the vectors.",
        NETWORK,
    )

    init_from: Any = argument(
        "--init-from MODEL", _MODEL, "Start from this model's word vectors.", TRAINING
    )
    order: str | None = argument(
        "--order",
        one_of(("shuffled", "text")),
        "Shuffle each document's words on every pass, or keep them as written.",
        TRAINING,
    )
    objective: str | None = argument(
        "--objective",
        one_of(("auto", "positions", "cut")),
        "Predict every position, or the words after one random cut per document. auto cuts unless "
        "the texts are very short.",
        TRAINING,
    )
    select_by: str | None = argument(
        "--select-by",
        one_of(("perplexity", "precision")),
        "Validation measure. Precision needs labels.",
        TRAINING,
    )
    dropout: float | None = argument(
        "--dropout SHARE", number(below=1), "Dropout rate of the top hidden layer.", TRAINING
    )
    weight_decay: float | None = argument(
        "--weight-decay X", number(), "The weights shrink by exp(-X) per epoch.", TRAINING
    )


RULES = rules_of(TopicArguments)


def from_preset(choices: Mapping[str, Any]) -> list[Settings]:
    """The candidates of the preset that `choices` name, with their other values laid over them."""
    given = {name: value for name, value in choices.items() if value is not None}
    for name in {"hidden_layer_sizes", "prior_weight"} & given.keys():
        given[name] = as_tuple(given[name])
    check(given, RULES)
    if "n_topics" not in given:
        raise InputError("`n_topics` must be auto or a number of topics, not None")
    if "n_iter_no_change" in given:  # the user's patience is to mean just what it says
        given |= {"tol": 0.0, "min_steps": 0}
    name = given.setdefault("variant", "docnadee" if "embeddings" in given else "docnade")
    variant = VARIANTS[name]
    if variant.prior and "embeddings" not in given:
        raise InputError(f"the variant {name} needs word vectors: pass `embeddings`")
    if not variant.prior and given.keys() & {"embeddings", "prior_weight"}:
        raise InputError(
            f"the variant {name} has no prior: drop `embeddings` and `prior_weight`, "
            f"or choose the `variant` {name}e with `embeddings`"
        )
    if not variant.prior:
        given["prior_weight"] = (0.0,)
    hidden = given.get("hidden_layer_sizes", Settings.hidden_layer_sizes)
    if len(hidden) > 1 and not variant.deep:
        raise InputError(
            f"the variant {name} has one hidden layer: give `hidden_layer_sizes` one size, "
            "or choose a deep `variant`, such as deepdne"
        )
    given["hidden_layer_sizes"] = hidden * 2 if variant.deep and len(hidden) == 1 else hidden
    if given.get("order") == "text" and given.get("objective") == "cut":
        raise InputError("the `objective` cut holds only for shuffled words: change it or `order`")
    if given.get("solver") == "sgd":
        given.setdefault("learning_rate", SGD_RATE)
        given["clip"] = SGD_CLIP

    presets = PRESETS[given.get("preset", "default")]
    if activation := given.get("activation"):
        presets = [p for p in presets if p.activation == activation] or presets
        presets = [p for p in presets if p.activation == presets[0].activation]
    if activation == "sigmoid" and presets[0].activation == "tanh" and not presets[0].as_published:
        given.setdefault("learning_rate", 4 * presets[0].learning_rate)  # a quarter of the slope
    weights = given.pop("prior_weight", None)
    overlay = {f.name: given[f.name] for f in fields(Settings) if f.name in given}
    layers = given["hidden_layer_sizes"]
    if (
        is_encoder(given.get("embeddings"))
        and given.get("preset", "default") == "default"
        and layers[0] == layers[-1]
        and weights != (0,)
    ):
        overlay["direct_prior"] = DIRECT_PRIOR  # `resolve_auto` lowers it as the corpus grows
    candidates = (
        replace(preset, **overlay, prior_weight=float(weight))
        for preset in presets
        for weight in weights or [preset.prior_weight]
    )
    return list(dict.fromkeys(candidates))
