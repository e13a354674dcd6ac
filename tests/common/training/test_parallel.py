"""Jobs on local cores, and on a real Dask cluster on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_info

from npdocnade.common.training import parallel
from npdocnade.common.training.parallel import Execution, workers
from npdocnade.text import encoder
from npdv import model as npdv_model
from tests.samples import themed, write_corpus, write_embeddings

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def many_jobs(monkeypatch, workspace):
    """Three groups of documents, each a job of its own."""
    monkeypatch.setattr(npdv_model, "JOB_TOKENS", 1)
    monkeypatch.setattr(encoder, "TOKENS_IN_MEMORY", 100)  # as in a large corpus, they go to disk
    write_corpus("corpus.csv", *themed(6 * npdv_model.LANES))


@pytest.fixture
def cluster(tmp_path):
    """The address of a scheduler with two workers of one thread."""
    distributed = pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    dask = [str(Path(sys.executable).with_name("dask"))]
    worker = ["worker", "--no-nanny", "--nthreads", "1"]
    processes = [
        subprocess.Popen(
            [*dask, *role, *LOOPBACK, "--scheduler-file", file], stderr=subprocess.DEVNULL
        )
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with distributed.Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(file.read_text())["address"]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def same_results(run, where):
    write_embeddings("e.txt")
    train = "npdocnade train corpus.csv --embeddings e.txt --lambda 0.1,0.5 --hidden 4 --epochs 2"
    evaluate = "npdv evaluate corpus.csv -m npdv.npz --folds 3 --repeats 1 --features d_m"
    for name, options in (("here", ""), ("there", where)):
        run(f"npdv vectorize corpus.csv -m npdv.npz -o {name}.npy {options}")
        run(f"{train} -o {name}.npz {options}")
    assert_array_equal(np.load("there.npy"), np.load("here.npy"))
    assert_allclose(np.load("there.npz")["W"], np.load("here.npz")["W"], atol=1e-6)
    assert run.json(f"{evaluate} {where}") == run.json(evaluate)


@pytest.mark.usefixtures("many_jobs")
def test_local_jobs_give_the_same_on_one_thread_each(run):
    same_results(run, "--jobs 2")
    with workers(None, Execution(2)) as run_all:
        seen = list(run_all(lambda *_: (os.getpid(), threadpool_info()), range(2)))
    assert all(
        pid != os.getpid() and {p["num_threads"] for p in pools} == {1} for pid, pools in seen
    )


def test_local_jobs_map_one_copy_of_a_large_shared_array():
    with workers({"large": np.zeros(2**18)}, Execution(2)) as run_all:
        files = list(run_all(lambda shared, _: shared["large"].filename, range(4)))
    assert len(files) == 4 and len(set(files)) == 1


def test_workers_leave_ctrl_c_to_the_main_process():
    before = signal.getsignal(signal.SIGINT)
    with workers(None, Execution(2)) as run_all:
        assert set(run_all(lambda *_: signal.getsignal(signal.SIGINT), range(2))) == {
            signal.SIG_IGN
        }
        assert signal.getsignal(signal.SIGINT) is before


def test_no_n_jobs_leaves_the_choice_to_parallel_config():
    def processes(n_jobs):
        with workers(None, Execution(n_jobs)) as run_all:
            return set(run_all(lambda *_: os.getpid(), range(2)))

    assert processes(None) == {os.getpid()}
    with parallel_config(n_jobs=2):
        assert os.getpid() not in processes(None) and processes(1) == {os.getpid()}
    with parallel_config("multiprocessing", n_jobs=2), workers(2, Execution()) as run_all:
        assert list(run_all(pow, range(3))) == [1, 2, 4]  # this backend cannot stream results


@pytest.mark.usefixtures("many_jobs")
def test_a_cluster_gives_the_same_even_when_a_worker_is_killed(run, cluster, tmp_path, monkeypatch):
    """One test, because each new worker takes seconds to start."""
    same_results(run, f"--scheduler {cluster}")
    adapt_job, marker = npdv_model._adapt_job, str(tmp_path / "killed")

    def fatal_once(model, documents):
        try:
            os.mkdir(marker)
        except FileExistsError:
            return adapt_job(model, documents)
        os.kill(os.getpid(), 9)

    # Workers import the real module, so they must be sent this one by value.
    fatal_once.__module__ = "__main__"
    monkeypatch.setattr(npdv_model, "_adapt_job", fatal_once)
    monkeypatch.setattr(adapt_job, "__module__", "__main__")
    run(f"npdv vectorize corpus.csv -m npdv.npz -o survived.npy --scheduler {cluster}")
    assert os.path.exists(marker)
    assert_array_equal(np.load("survived.npy"), np.load("here.npy"))

    # What is left is a cluster of one thread, which must still be the one to run the jobs.
    monkeypatch.setattr(npdv_model, "_adapt_job", adapt_job)
    monkeypatch.setattr(adapt_job, "__module__", npdv_model.__name__)
    alone = run(f"npdv vectorize corpus.csv -m npdv.npz -o alone.npy --scheduler {cluster}")
    assert "running on 1 workers" in alone.stderr
    assert_array_equal(np.load("alone.npy"), np.load("here.npy"))
    with workers(None, Execution(scheduler=cluster)) as run_all:
        assert os.getpid() not in run_all(lambda *_: os.getpid(), range(2))


@pytest.mark.usefixtures("workspace")
def test_an_unreachable_scheduler_is_named_before_any_training(run, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:  # our own port, with nothing listening on it
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        result = run.invoke(f"npdv vectorize corpus.csv -o v.npy --scheduler {address}")
    assert result.exit_code == 1 and f"no Dask scheduler answers at {address}" in result.stderr
    assert "epoch" not in result.stderr
