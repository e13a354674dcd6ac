"""The tables of the topic-model paper, with its figure beside each of ours."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import numpy as np

from . import docnade_figures as paper
from . import docnade_plan as plan
from .corpora import AUTHORS, WORD2VEC
from .docnade_jobs import Spec, classified, coherent, inspected, trained
from .download import download
from .harness import common_options, result_of, run_jobs, score, table, write_results

NAMES = [f"{variant}, tree" if softmax == "tree" else variant for variant, softmax in paper.COLUMNS]

Get = Callable[..., dict[str, Any]]  # a job -> its result


def beside(ours: float, theirs: float | None) -> str:
    if ours > 1:
        return f"{ours:.{int(ours < 100)}f}" + (f" ({theirs})" if theirs else "")
    return score(ours) + (f" ({str(theirs)[1:]:0<3})" if theirs else "")


def printed(figures: dict[str, tuple], corpus: str, column: int) -> float | None:
    return figures[corpus][column] if column < len(figures[corpus]) else None


def best_on_validation(get: Get, specs: list[Spec]) -> Spec:
    return min(specs, key=lambda spec: get(trained, spec)["validation_perplexity"])


def plain_spec(get: Get, corpus: str) -> Spec:
    """DocNADE with the whole `perplexity` preset: its two candidates, run as separate jobs."""
    return best_on_validation(
        get, [Spec(corpus, "perplexity", activation=g) for g in plan.ACTIVATIONS]
    )


def tables_1_and_2(get: Get, hidden: int = 200) -> dict[str, str]:
    sections = {}
    for measure, preset, figures in (
        ("precision", "default", paper.PRECISION),
        ("perplexity", "default", paper.PERPLEXITY),
        ("perplexity", "perplexity", paper.PERPLEXITY),
    ):
        rows = [
            [NAMES[i]]
            + [
                beside(
                    get(trained, plan.table_spec(c, preset, column, hidden))[measure],
                    printed(figures, c, i) if hidden == 200 else None,
                )
                for c in plan.TABLE_CORPORA[preset]
            ]
            for i, column in enumerate(paper.COLUMNS)
        ]
        if preset == "perplexity":
            controls = (plan.warm_control(c) for c in plan.TABLE_CORPORA[preset])
            scores = (get(trained, spec._replace(hidden=hidden))[measure] for spec in controls)
            rows.append(
                ["docnade, with the same extra training", *(beside(x, None) for x in scores)]
            )
        sections[f"Tables 1 and 2: {measure}, `{preset}` preset, {hidden} units"] = table(
            ["Model", *plan.TABLE_CORPORA[preset]], rows
        )
    return sections


def headline(get: Get, has_word2vec: bool) -> dict[str, str]:
    def row(name: str, values: list[float], theirs: list[float]) -> list[str]:
        return [name, *map(beside, values, theirs)]

    def tried(corpus: str) -> dict[str, Spec]:
        specs = {
            f"DocNADE, {g}": Spec(corpus, "perplexity", activation=g) for g in plan.ACTIVATIONS
        }
        wide = plan.extension(
            plain_spec(get, corpus)._replace(variant="docnadee", prior="word2vec")
        )
        return specs | ({"DocNADEe from the better, word2vec 300d": wide} if has_word2vec else {})

    def chosen(corpus: str) -> float:
        specs = list(tried(corpus).values())
        if corpus in plan.TABLE_CORPORA["perplexity"]:
            specs += [plan.table_spec(corpus, "perplexity", column) for column in paper.COLUMNS]
        return get(trained, best_on_validation(get, specs))["perplexity"]

    plain = [get(trained, plain_spec(get, c))["perplexity"] for c in AUTHORS]
    full = [get(trained, Spec(c, "default", "idocnadee"))["precision"] for c in AUTHORS]
    rows = [
        row(
            "DocNADE's perplexity, `perplexity` preset",
            plain,
            [paper.PERPLEXITY[c][2] for c in AUTHORS],
        ),
        row(
            "iDocNADEe's precision, `default` preset",
            full,
            [paper.PRECISION[c][5] for c in AUTHORS],
        ),
        row(
            "Perplexity of the model that is best on validation (the paper's best full softmax)",
            list(map(chosen, AUTHORS)),
            [min(paper.PERPLEXITY[c][2:]) for c in AUTHORS],
        ),
    ]
    attempts = [
        [name, *(beside(get(trained, tried(c)[name])["perplexity"], None) for c in AUTHORS)]
        for name in tried(AUTHORS[0])
    ]
    return {
        "Headline figures": table(["", *AUTHORS], rows),
        "Perplexity, `perplexity` preset": table(["Model", *AUTHORS], attempts),
    }


def tables_3_and_4(get: Get) -> dict[str, str]:
    coherence, classification = [], []
    for corpus in AUTHORS:
        for variant, theirs in zip(paper.SHALLOW, paper.COHERENCE[corpus], strict=True):
            result = get(coherent, Spec(corpus, variant=variant))
            units, topics = result["units"], result["topics"]
            coherence.append(
                [
                    corpus,
                    variant,
                    beside(units["c_v_10"], theirs[0]),
                    beside(units["c_v_20"], theirs[1]),
                    score(units["npmi"]),
                ]
                + [score(topics[key]) for key in ("c_v_10", "c_v_20", "npmi")]
            )
        methods = ("tfidf", "lsa", "wordsum", "doc2vec", *paper.SHALLOW)
        for method, theirs in zip(
            methods, [(None, None)] * 2 + list(paper.CLASSIFICATION[corpus]), strict=True
        ):
            is_model = method in paper.SHALLOW
            result = get(
                classified,
                Spec(corpus, variant=method if is_model else "docnade"),
                "model" if is_model else method,
            )
            classification.append(
                [
                    corpus,
                    method,
                    beside(result["macro_f1"], theirs[0]),
                    beside(result["accuracy"], theirs[1]),
                    score(result["precision"]),
                ]
            )
    measures = [
        f"{kind}: {name}" for kind in ("units", "topics") for name in ("c_v 10", "c_v 20", "NPMI")
    ]
    return {
        "Table 3: coherence in the test documents, `default` preset": table(
            ["Corpus", "Model", *measures], coherence
        ),
        "Table 4: classification, `default` preset": table(
            ["Corpus", "Vectors", "Macro F1", "Accuracy", "Precision"], classification
        ),
    }


def authors_presets(get: Get) -> dict[str, str]:
    rows = []
    for corpus, variant in plan.FAITHFUL:
        column = paper.COLUMNS.index((variant, "full"))
        likely, precise = (get(trained, spec) for spec in plan.faithful_specs(corpus, variant))
        rows.append(
            [
                corpus,
                variant,
                beside(likely["perplexity"], paper.PERPLEXITY[corpus][column]),
                beside(precise["precision"], paper.PRECISION[corpus][column]),
            ]
        )
    return {
        "The authors' settings": table(
            ["Corpus", "Model", "Perplexity, `paper-ppl`", "Precision, `paper-ir`"], rows
        )
    }


def own_preprocessing(get: Get, users: list[str]) -> dict[str, str]:
    rows = []
    for corpus in (*plan.OWN, *users):
        results = [
            get(trained, Spec(corpus, variant=variant)) for variant in ("docnade", "idocnadee")
        ]
        precision = [
            beside(r["precision"], paper.PRECISION[corpus][i])
            for r, i in zip(results, (2, 5), strict=True)
        ]
        rows.append([corpus, *precision, *(beside(r["perplexity"], None) for r in results)])
    rows += [[corpus, "not run", "not run", "", ""] for corpus in plan.USERS if corpus not in users]
    header = [
        "Corpus",
        *(
            f"{measure}, {v}"
            for measure in ("Precision", "Perplexity")
            for v in ("docnade", "idocnadee")
        ),
    ]
    looks = {
        v: get(inspected, Spec("20NS", variant=v), " ".join(paper.NEIGHBORS))
        for v in ("docnade", "idocnadee")
    }
    neighbors = [
        [
            word,
            ", ".join(
                f"{n['word']} {score(n['similarity'], 2)} / "
                + (score(n["prior_similarity"], 2) or "no vector")
                for n in looks["idocnadee"]["neighbors"][word]
            ),
            theirs,
        ]
        for word, theirs in paper.NEIGHBORS.items()
    ]
    return {
        "Our own preprocessing, `default` preset (perplexity is not comparable)": table(
            header, rows
        ),
        "Table 5: religion in 20NS": table(
            ["Model", "Topic", "Hidden unit"],
            [[v, " ".join(look["topic"]), " ".join(look["unit"])] for v, look in looks.items()],
        ),
        "Table 6: neighbours in 20NS": table(
            ["Word", "iDocNADEe: by W / by GloVe 50d", "Paper"], neighbors
        ),
    }


def ideas(get: Get) -> dict[str, str]:
    rows = []
    for name, change in plan.IDEAS.items():
        row = [name]
        for corpus in plan.IDEA_CORPORA:
            results = [get(trained, spec) for spec in plan.idea_specs(corpus, change)]
            likely, precise = (
                np.array([r[key] for r in results]) for key in ("perplexity", "precision")
            )
            row += [
                f"{likely.mean():.0f} ± {likely.std(ddof=1):.0f}",
                f"{score(precise.mean())} ± {score(precise.std(ddof=1))}",
            ]
        rows.append(row)
    header = ["", *(f"{c} {m}" for c in plan.IDEA_CORPORA for m in ("perplexity", "precision"))]
    return {
        "What each idea is worth: `default` preset, mean ± s.d. of seeds 0 to 2": table(
            header, rows
        )
    }


@click.command(help=__doc__)
@common_options
@click.option(
    "--download", "fetch", is_flag=True, help="First fetch the public files that DATA lacks."
)
@click.option(
    "--units-50", "narrow", is_flag=True, help="Add the supplement's runs with 50 hidden units."
)
def main(data: Path, n_jobs: int, fetch: bool, narrow: bool) -> None:
    if fetch:
        download(data)
    users = [name for name in plan.USERS if (data / name).is_dir()]
    specs = plan.training_specs(users, (200, 50) if narrow else (200,))
    for warm in (False, True):  # a warm start needs its parent
        run_jobs(data, [(trained, spec) for spec in specs if spec.warm == warm], n_jobs)

    def get(*job: Any) -> dict[str, Any]:
        return result_of(data, job)

    sections = (
        headline(get, (data / WORD2VEC).exists())
        | tables_1_and_2(get)
        | tables_3_and_4(get)
        | authors_presets(get)
    )
    sections |= own_preprocessing(get, users) | ideas(get)
    sections |= (
        tables_1_and_2(get, 50)
        if narrow
        else {"The supplement's 50 units": "Not run: see `--units-50`."}
    )
    warm_epochs = ", ".join(map(str, plan.WARM_EPOCHS.values()))
    write_results(
        "docnade_paper",
        "The topic-model paper",
        "The paper's figure is in brackets. Scores are on the test set, with seed 0, shuffled "
        "words, the full softmax and GloVe 50d as the prior, unless a row says otherwise. "
        "In Tables 1 and 2 the `perplexity` preset is held to tanh. With that preset, DocNADE with "
        "the full softmax trains until it stops; the other models start from its W, as in the "
        f"paper, and get at most {warm_epochs} epochs on the four corpora. "
        "Precision is at the fraction 0.02. TREC6 is validated on rows held out of training.",
        sections,
        ("gensim",),
    )


if __name__ == "__main__":
    main()
