import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from npdocnade import DocNADE
from npdocnade.cli import main as npdocnade_main
from npdv import DocumentVectors
from npdv.cli import main as npdv_main
from tests.samples import SMALL_LM, SMALL_TOPICS, themed, write_corpus

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora. Tests that ask for it are skipped where it is absent."""
    if not DATA.is_dir():
        pytest.skip("the real corpora are not here")
    return DATA


@pytest.fixture(scope="session")
def texts():
    return themed()[0]


@pytest.fixture(scope="session")
def labels():
    return themed()[1]


@pytest.fixture(scope="session")
def topic_model(texts):
    return DocNADE(**SMALL_TOPICS).fit(texts)


@pytest.fixture(scope="session")
def language_model(texts):
    return DocumentVectors(**SMALL_LM).fit(texts)


@pytest.fixture
def workspace(tmp_path, monkeypatch, topic_model, language_model):
    """A current folder with corpus.csv, and its models npdocnade.npz and npdv.npz."""
    monkeypatch.chdir(tmp_path)
    write_corpus("corpus.csv", *themed())
    topic_model.save("npdocnade.npz")
    language_model.save("npdv.npz")
    return tmp_path


class Commands:
    """Runs a command line in this process."""

    def invoke(self, line, stdin=None):
        program, *arguments = shlex.split(line)
        main = {"npdocnade": npdocnade_main, "npdv": npdv_main}[program]
        return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)

    def __call__(self, line, stdin=None):
        result = self.invoke(line, stdin)
        assert result.exit_code == 0, result.output
        return result

    def json(self, line):
        return json.loads(self(f"{line} --json").stdout)

    def error(self, line):
        """The one line that a refused command ends with."""
        result = self.invoke(line)
        assert result.exit_code == 1, result.output
        assert result.stderr.splitlines()[-1].startswith("Error: ")
        return result.stderr.splitlines()[-1]


@pytest.fixture
def run():
    return Commands()
