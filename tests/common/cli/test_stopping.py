"""Ctrl-C and kills, at a known step of real processes."""

import signal
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from npdocnade import DocNADE
from npdocnade import model as topic_model
from npdocnade.nn import optimizers
from npdv import model as npdv_model
from npdv.adaptation import adapt
from tests.samples import write_embeddings

pytestmark = pytest.mark.usefixtures("workspace")

# Runs a command, and signals its own process at the nth call of a function.
SIGNALLED = """
import itertools, os, runpy, sys
from npdocnade.nn.optimizers import OPTIMIZERS
import npdv.model
npdv.model.JOB_TOKENS, npdv.adaptation.adapt.LANES = 1, 32
number, where, nth, program, *sys.argv[1:] = sys.argv[1:]
table = OPTIMIZERS if where == "adam" else vars(npdv.model)
function, calls = table[where], itertools.count(1)
def counted(*args):
    if next(calls) == int(nth):
        os.kill(os.getpid(), int(number))
    return function(*args)
table[where] = counted
runpy.run_module(program, run_name="__main__")
"""
COMMANDS = [
    ("npdocnade train corpus.csv --hidden 8 --epochs 6", 8),
    (
        "npdocnade train corpus.csv --hidden 8 --epochs 3 --softmax tree --embeddings e.txt "
        "--lambda 0.1,0.2",
        14,
    ),
    ("npdv train corpus.csv --hidden 8 --classes 4 --epochs 3", 70),
]


def stopped(number, where, nth, line):
    command = [sys.executable, "-c", SIGNALLED, str(int(number)), where, str(nth), *line.split()]
    return subprocess.run(
        command,
        capture_output=True,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize(("line", "step"), COMMANDS)
def test_resuming_gives_the_weights_of_an_unbroken_run(run, workspace, number, line, step):
    write_embeddings("e.txt")
    run(f"{line} -o unbroken.npz")
    result = stopped(number, "adam", step, f"{line} -o m.npz")
    if number == signal.SIGINT:
        assert result.returncode == 130 and "Traceback" not in result.stderr
        assert run.json(f"{line.split()[0]} info -m m.npz")["interrupted"]
    else:
        assert result.returncode == -signal.SIGKILL and not (workspace / "m.npz").exists()
    assert "other options" in run.error(f"{line} -o m.npz --resume --seed 5")
    assert "resuming after epoch" in run(f"{line} -o m.npz --resume").stderr
    unbroken, resumed = np.load("unbroken.npz"), np.load("m.npz")
    for name in unbroken:
        assert_array_equal(resumed[name], unbroken[name])
    assert not (workspace / "m.npz.partial").exists()


def test_a_killed_vectorize_resumes(run, workspace, monkeypatch):
    monkeypatch.setattr(npdv_model, "JOB_TOKENS", 1)
    monkeypatch.setattr(adapt, "LANES", 32)  # twice as many for a few biases
    line = "npdv vectorize corpus.csv --hidden 8 --classes 4"
    run(f"{line} -o unbroken.npy")
    stopped(signal.SIGKILL, "_adapt_job", 2, f"{line} -o v.npy")
    assert not (workspace / "v.npy").exists()
    messages = run(f"{line} -o v.npy --resume").stderr
    assert "resuming after epoch 1" in messages and "64 documents were adapted already" in messages
    assert_array_equal(np.load("v.npy"), np.load("unbroken.npy"))


def test_ctrl_c_after_the_last_epoch_still_writes_the_model(run, monkeypatch):
    find_topics = topic_model.find_topics

    def interrupted_once(*_, **__):
        monkeypatch.setattr(topic_model, "find_topics", find_topics)
        raise KeyboardInterrupt

    monkeypatch.setattr(topic_model, "find_topics", interrupted_once)
    line = "npdocnade train corpus.csv -o m.npz --hidden 8 --topics 3"
    assert run.invoke(f"{line} --epochs 3").exit_code == 130
    assert len(run.json("npdocnade topics -m m.npz")) == 3
    assert "has done 3 epochs" in run.error(f"{line} --epochs 2 --resume")


def test_ctrl_c_keeps_the_best_epoch(texts, monkeypatch):
    expected = DocNADE(hidden_layer_sizes=8, max_iter=2).fit(texts)

    def adam(params, grads, rate, memory, step):
        if step == 8:  # in the third epoch
            raise KeyboardInterrupt
        optimizers.adam(params, grads, rate, memory, step)

    monkeypatch.setitem(optimizers.OPTIMIZERS, "adam", adam)
    model = DocNADE(hidden_layer_sizes=8)
    with pytest.raises(KeyboardInterrupt):
        model.fit(texts)
    assert_array_equal(model.transform(texts), expected.transform(texts))
