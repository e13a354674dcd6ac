"""The `demo` command."""

import click

import npdocnade

from ..common.cli import command, option, options
from ..common.cli.demo import CREDIT, demo_documents
from ..common.cli.paths import Output
from ..common.errors import InputError
from ..common.progress import quietly
from ..text.excerpts import excerpt
from .topics import print_topics

DEMO_TOPICS = 15
DEMO_PAGE = "npdocnade-demo.html"
DEMO_QUERY = "firefighters and bushfires"


@command("npdocnade demo")
@option("-o,--output FILE", "Where to write the report.", kind=Output("page"), default=DEMO_PAGE)
@options.seed
def demo(output: str, seed: int) -> None:
    """Find topics in 300 news stories, search them, and write a report."""
    click.echo(f"Training on {CREDIT}.\n")
    with quietly():
        texts = [document.text for document in demo_documents()]
        estimator = npdocnade.DocNADE(n_topics=DEMO_TOPICS, random_state=seed).fit(texts)
    print_topics(estimator.topics(8), estimator.model_.topics.counts)

    click.echo(f'\nNearest to "{DEMO_QUERY}":')
    for hit in estimator.index(texts).search(DEMO_QUERY, top=3):
        click.echo(f"  {hit['score']:.2f}  {excerpt(hit['passage'], 90)}")
    try:
        estimator.report(texts, output, title="Lee news corpus")
        click.echo(f"\nOpen the report: {output}")
    except InputError as error:
        click.echo(f"\nNo report: {error}")
    click.echo(
        "\nNow on your own file:\n  npdocnade train yours.csv -o model.npz\n"
        "  npdocnade report yours.csv -m model.npz -o report.html"
    )
