from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora. Tests that ask for it are skipped where it is absent."""
    if not DATA.is_dir():
        pytest.skip("the real corpora are not here")
    return DATA
