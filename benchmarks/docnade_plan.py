"""Which models the tables of `docnade_paper` need."""

from typing import Any

from . import docnade_figures as paper
from .corpora import AUTHORS
from .docnade_jobs import Spec

OWN = ("Subjectivity", "Polarity", "Reuters8", "R21578", "R21578title", "20NS", "20NSsmall")
USERS = ("AGnews", "RCV1V2")
FAITHFUL = [
    *((c, v) for c in AUTHORS[:2] for v in ("docnade", "idocnadee")),
    ("TMNtitle", "docnade"),
]
IDEA_CORPORA, SEEDS = ("20NSshort", "TMNtitle"), (0, 1, 2)
ACTIVATIONS = ("tanh", "sigmoid")
WARM_EPOCHS = {"20NSshort": 30, "TREC6": 12, "TMNtitle": 8, "TMN": 4}
# Converging all ten models on the larger corpora would take hours more.
TABLE_CORPORA = {"default": AUTHORS, "perplexity": AUTHORS[:1]}
IDEAS: dict[str, dict[str, Any]] = {
    "DocNADE, every position": {},
    "second direction": {"variant": "idocnade"},
    "written order": {"order": "text"},
    "written order, second direction": {"order": "text", "variant": "idocnade"},
    "prior": {"variant": "docnadee"},
    "prior, warm start": {"variant": "docnadee", "warm": True},
    "no prior, warm start (control)": {"warm": True},
    "depth": {"variant": "deepdne"},
    "cut objective": {"objective": "cut"},
}


def table_spec(corpus: str, preset: str, column: tuple[str, str], hidden: int = 200) -> Spec:
    if preset != "perplexity":
        return Spec(corpus, preset, *column, hidden)
    spec = Spec(corpus, preset, *column, hidden, activation="tanh")
    return spec if column == ("docnade", "full") else extension(spec)


def extension(spec: Spec) -> Spec:
    """As in the paper, it starts from DocNADE's W. To save time it gets only a few epochs more."""
    return spec._replace(warm=True, objective="positions", epochs=WARM_EPOCHS[spec.corpus])


def warm_control(corpus: str) -> Spec:
    """Plain DocNADE with the same extra training as an extension gets."""
    return extension(table_spec(corpus, "perplexity", ("docnade", "full")))


def faithful_specs(corpus: str, variant: str) -> list[Spec]:
    return [
        Spec(corpus, "paper-ppl", variant, warm=variant != "docnade"),
        Spec(corpus, "paper-ir", variant),
    ]


def idea_specs(corpus: str, change: dict[str, Any]) -> list[Spec]:
    return [
        Spec(corpus, objective="positions", texts=True, seed=s)._replace(**change) for s in SEEDS
    ]


def training_specs(users: list[str], widths: tuple[int, ...]) -> list[Spec]:
    """The models that the tables ask for, so that they can be trained side by side first."""
    specs = [
        table_spec(c, preset, column, hidden)
        for hidden in widths
        for column in paper.COLUMNS
        for preset, corpora in TABLE_CORPORA.items()
        for c in corpora
    ]
    specs += [Spec(c, "perplexity", activation=g) for c in AUTHORS for g in ACTIVATIONS]
    specs += [warm_control(c) for c in TABLE_CORPORA["perplexity"]]
    specs += [spec for pair in FAITHFUL for spec in faithful_specs(*pair)]
    specs += [
        Spec(c, variant=variant) for c in (*OWN, *users) for variant in ("docnade", "idocnadee")
    ]
    return specs + [
        spec for change in IDEAS.values() for c in IDEA_CORPORA for spec in idea_specs(c, change)
    ]
