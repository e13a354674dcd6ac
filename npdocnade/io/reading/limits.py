"""How much input is too much. Every limit is far above real use; docs/input.md lists them."""

from ...common.errors import InputError

MAX_DOCUMENT_SIZE = 100_000_000  # characters in a line, cell or JSON value; bytes in a file
MAX_JSON_DEPTH = 100
MAX_COLUMNS = 16_384  # columns kept with each document, which is also the limit of Excel
MAX_FILES = 5_000_000  # in one archive
MAX_EXPANSION = 200  # text shrinks about 3 times when compressed, and repetitive text 30 times
HARMLESS_SIZE = 256_000_000  # bytes; up to here, any expansion is accepted
MAX_VECTOR_WIDTH = 100_000

SAMPLE_ROWS = 1_000  # formats and columns are judged from this many rows,
SAMPLE_SIZE = 4_000_000  # or from this many characters if that comes first


def check_document_size(size: int, place: str) -> None:
    """Refuse a document that is over the size limit."""
    if size > MAX_DOCUMENT_SIZE:
        raise InputError(
            f"{place}: longer than the limit of {MAX_DOCUMENT_SIZE:,} characters: "
            "split it into smaller documents"
        )


def check_columns(count: int, name: str) -> None:
    """Refuse rows that are too wide to keep whole."""
    if count > MAX_COLUMNS:
        raise InputError(f"{name}: more than {MAX_COLUMNS:,} columns: remove some")


def check_expansion(unpacked: int, packed: int, name: str) -> None:
    """Refuse compressed data that expands far more than real text does."""
    if unpacked > max(HARMLESS_SIZE, MAX_EXPANSION * packed):
        raise InputError(
            f"{name}: expands to more than {MAX_EXPANSION} times its size: "
            "if you trust it, unpack it first"
        )
