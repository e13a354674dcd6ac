"""The first thing that a command runs. It imports nothing slow, so that it is ready for Ctrl-C."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module


def start(program: str) -> None:
    """Import the commands of the package `program`, and run the one on the command line."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _leave)
    if hasattr(signal, "pthread_sigmask"):  # the launchers hold Ctrl-C back while Python starts
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # The next file to be opened takes a closed stream's descriptor. It must not be an output.
        if getattr(sys, name) is None:
            stream = open(os.devnull, mode)  # noqa: SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)
    # Imports and tokens are many objects and few cycles, so collecting often, or at exit, is waste.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    import_module(f"{program}.cli").main(prog_name=program)


def _leave(number: int, _: object) -> None:
    """There is nothing to save yet, and an exception inside an import would print a traceback."""
    try:
        os.write(2, b"warning: interrupted\n")
    finally:
        os._exit(128 + number)
