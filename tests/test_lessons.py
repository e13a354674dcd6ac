"""Each lesson opens as a notebook and runs in a real kernel, as a class would use it."""

import re
from pathlib import Path

import jupytext
import pytest
from markdown_it import MarkdownIt
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

ROOT = Path(__file__).parents[1]
LESSONS = sorted(ROOT.glob("docs/lesson-*.md"))
NUMBER = r"\d+(?:\.\d+)?"
TRAINED_TOLERANCE = 0.01  # another BLAS rounds differently, and training carries that along

every_lesson = pytest.mark.parametrize("page", LESSONS, ids=lambda page: page.name)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def solutions_of(page):
    number = page.name.split("-")[1]
    return code_cells(jupytext.read(ROOT / f"docs/solutions/lesson-{number}.md"))


def printed(cell):
    texts = (output.get("text") or output.data["text/plain"] for output in cell.outputs)
    return "".join(texts)


def sections(cells):
    """The prose under each heading of the second level, and all that the code there printed."""
    found = [["", ""]]
    for cell in cells:
        if cell.cell_type == "code":
            found[-1][1] += printed(cell)
        else:
            more, *others = re.split(r"^## ", cell.source, flags=re.MULTILINE)
            found[-1][0] += more
            found += [[prose, ""] for prose in others]
    return found


def assert_the_prose_quotes_the_output(cells):
    """Worked examples have three decimals, and the results of training are in bold."""
    n_quoted = 0
    for prose, output in sections(cells):
        numbers = re.findall(NUMBER, output)
        for figure in re.findall(r"\d+\.\d{3}\b", prose):
            assert figure in numbers, output
        for figure in re.findall(rf"\*\*({NUMBER})\*\*", prose):
            expected = pytest.approx(float(figure), rel=TRAINED_TOLERANCE)
            assert any(float(number) == expected for number in numbers), (figure, output)
            n_quoted += 1
    assert n_quoted


@every_lesson
def test_a_lesson_runs_in_a_kernel(page, tmp_path, monkeypatch):
    """One test, because each one would pay for the training again."""
    pytest.importorskip("gensim")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = jupytext.read(page)
    lesson, cells, solutions = list(notebook.cells), code_cells(notebook), solutions_of(page)
    repeated = [cell for cell in reversed(cells) if "= train(" not in cell.source]
    again = [new_code_cell(cell.source) for cell in repeated]
    notebook.cells += solutions + again
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    exercises = [cell for cell in cells if "# TODO" in cell.source]
    assert exercises
    for exercise, solution in zip(exercises, solutions, strict=True):
        assert exercise.source.splitlines()[-1] == solution.source.splitlines()[-1]
        assert "WRONG" in printed(exercise)
        assert re.search(r"\bok\b", printed(solution)), solution.source
        assert not re.search("WRONG|UNCHECKED|all zero", printed(solution)), printed(solution)
    for first, second in zip(repeated, again, strict=True):
        assert printed(second) == printed(first), first.source
    assert any(output.get("data", {}).get("text/html") for output in exercises[0].outputs)
    for cell in cells:
        assert "stderr" not in [output.get("name") for output in cell.outputs], printed(cell)
        has_plot = any("image/png" in output.get("data", {}) for output in cell.outputs)
        assert has_plot == ("plt.show()" in cell.source), cell.source
    assert_the_prose_quotes_the_output(lesson)


@every_lesson
def test_the_formulas_display_both_in_jupyter_and_on_github(page):
    """Jupyter reads only dollar signs, and GitHub applies Markdown to what is between them."""
    for cell in jupytext.read(page).cells:
        if cell.cell_type == "markdown":
            assert "$`" not in cell.source and "```math" not in cell.source
            rendered = MarkdownIt("commonmark").render(cell.source)
            for formula in re.findall(r"\$\$.*?\$\$|\$.*?\$", cell.source, re.DOTALL):
                assert formula in rendered
