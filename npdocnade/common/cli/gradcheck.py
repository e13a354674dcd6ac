"""The `gradcheck` command of both programs."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from ...nn.gradcheck import Case, GradientCheck, check_gradients
from ..errors import InputError
from . import command, option, options, print_json, print_rows

Checks = Iterable[tuple[str, GradientCheck]]


def gradcheck_command(
    example: str, checks_of: Callable[..., Checks], *own: options.Decorator
) -> click.Command:
    """`checks_of` takes `only`, `model_path`, `seed` and the values of the `own` options."""

    @command(example)
    @option("--only WORD[/WORD]", "Check only the configurations whose names have all these words.")
    @options.together(options.model(required=False), options.seed, options.as_json, *own)
    def gradcheck(as_json: bool, **given: Any) -> None:
        """Compare the gradients with finite differences. Exits with 1 if any is wrong."""
        _print_checks(checks_of(**given), as_json)

    return gradcheck


def run_cases(cases: Iterable[Case], only: str | None, seed: int) -> Checks:
    """The name and result of each case that `only` picks."""
    cases = list(cases)
    wanted = set(only.split("/")) if only else set()
    chosen = [case for case in cases if wanted <= set(case.name.split("/"))]
    if not chosen:
        raise InputError(
            f"--only {only} matches no configuration; their names look like {cases[-1].name}"
        )
    # Random directions test every entry at once. A few configurations can afford each entry.
    effort = {"max_coordinates": 0, "directions": 3} if len(chosen) > 20 else {}
    for name, function, params in chosen:
        yield name, check_gradients(function, params, seed=seed, **effort)


def _print_checks(checks: Checks, as_json: bool) -> None:
    """Print the results, and exit with 1 if any is wrong."""
    checks = list(checks)
    wrong = [(name, check) for name, check in checks if not check.ok]
    if as_json:
        print_json(
            [{"configuration": name, **vars(row)} for name, check in checks for row in check.rows]
        )
    elif wrong or len(checks) == 1:
        for name, check in wrong or checks:
            click.echo(f"{name}\n{check}\n")
    else:
        worst = [(name, max(check.rows, key=lambda row: row.error)) for name, check in checks]
        print_rows([{"configuration": n, "worst": x.parameter, "error": x.error} for n, x in worst])
    if not as_json:
        click.echo(f"{len(checks) - len(wrong)} of {len(checks)} configurations are right")
    if wrong:
        raise SystemExit(1)
