"""What the commands of both programs are built from, and the commands that they share."""

from . import options
from .app import command
from .options import option
from .printing import log, print_json, print_rows
from .reader import CorpusReader

__all__ = ["CorpusReader", "command", "log", "option", "options", "print_json", "print_rows"]
