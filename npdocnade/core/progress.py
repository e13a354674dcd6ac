"""Messages and progress. They go through `logging`, so the library is silent unless asked."""

import logging
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

LOGGERS = [logging.getLogger(name) for name in ("npdocnade", "npdv")]
for _logger in LOGGERS:
    _logger.addHandler(logging.NullHandler())

CLEAR_LINE = "\r\x1b[K"
BAR_WIDTH, REDRAW_SECONDS = 20, 0.2


class _Stderr(logging.Handler):
    def __init__(self, reword: Callable[[str], str]) -> None:
        super().__init__()
        self.reword = reword
        self.said_of_files: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if ".reading." in record.name:  # some commands read a file twice
            if record.getMessage() in self.said_of_files:
                return
            self.said_of_files.add(record.getMessage())
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        clear = CLEAR_LINE if sys.stderr.isatty() else ""
        print(f"{clear}{prefix}{self.reword(record.getMessage())}", file=sys.stderr, flush=True)


def _talking() -> bool:
    return any(isinstance(handler, _Stderr) for handler in LOGGERS[0].handlers)


@contextmanager
def messages_on_stderr(
    level: int | None = logging.INFO, reword: Callable[[str], str] = str
) -> Iterator[None]:
    """Show messages from `level` up while the block runs; with None, leave things as they are."""
    if level is None or _talking():
        yield
        return
    handler, levels = _Stderr(reword), [logger.level for logger in LOGGERS]
    for logger in LOGGERS:
        logger.addHandler(handler)
        logger.setLevel(level)
    try:
        yield
    finally:
        for logger, before in zip(LOGGERS, levels, strict=True):
            logger.removeHandler(handler)
            logger.setLevel(before)


@contextmanager
def quietly() -> Iterator[None]:
    """Show only warnings while the block runs."""
    logging.disable(logging.INFO)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


class Progress:
    """A bar with the time left, drawn only on a terminal."""

    def __init__(self, total: float, done: float = 0.0) -> None:
        self.total, self.first, self.done = total, done, done
        self.started = self.drawn = time.monotonic()
        self.visible = _talking() and LOGGERS[0].isEnabledFor(logging.INFO) and sys.stderr.isatty()

    @property
    def time_left(self) -> str:
        """As h:mm:ss, at the pace so far."""
        pace = (time.monotonic() - self.started) / max(self.done - self.first, 1e-9)
        return str(timedelta(seconds=round(min(pace * (self.total - self.done), 1e9))))

    def update(self, done: float, label: str, share: float | None = None) -> None:
        """The bar shows `share`, by default that of the total. `label` may hold {left}."""
        self.done = done
        if self.visible and time.monotonic() - self.drawn > REDRAW_SECONDS:
            self.drawn = time.monotonic()
            filled = "#" * round(BAR_WIDTH * (done / self.total if share is None else share))
            line = f"[{filled:-<{BAR_WIDTH}}] {label.format(left=self.time_left)}"
            sys.stderr.write(CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1])
            sys.stderr.flush()
