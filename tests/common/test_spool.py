import pytest

from npdocnade.common import spool
from npdocnade.common.errors import InputError
from npdocnade.common.spool import Spool


@pytest.mark.parametrize("in_memory", [1, 1000])
def test_a_spool_reads_like_a_list_between_writes(monkeypatch, in_memory):
    monkeypatch.setattr(spool, "BYTES_IN_MEMORY", in_memory)
    with Spool() as items:
        items.extend(["a", ("b", 2)])
        assert items[0] == "a"
        items.append(None)
        assert list(items) == ["a", ("b", 2), None] and items[-2] == ("b", 2)


def test_a_folder_that_cannot_be_written_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(spool, "BYTES_IN_MEMORY", 1)
    with pytest.raises(InputError, match="absent: cannot be"), Spool(tmp_path / "absent") as items:
        items.append("a")
