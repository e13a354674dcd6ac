"""What the commands of both programs are built from, and the commands that they share."""

from . import options
from .app import command, given_options, program
from .options import option
from .printing import print_json, print_rows
from .reader import CorpusReader

__all__ = [
    "CorpusReader",
    "command",
    "given_options",
    "option",
    "options",
    "print_json",
    "print_rows",
    "program",
]
