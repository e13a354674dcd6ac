"""Independent jobs: in this process, on local cores through joblib, or on a Dask cluster.

Both libraries are imported on use, since they would slow the start of every command.
"""

import logging
import signal
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from ..errors import InputError, require
from ..rules import JOBS, check
from .checkpoints import Checkpoints

log = logging.getLogger(__name__)

Job = Callable[[Any, Any], Any]  # (what all jobs share, one item) -> a result
Mapper = Callable[[Job, Iterable[Any]], Iterator[Any]]

CONNECT_SECONDS = 5  # a running scheduler answers at once
WORKER_SECONDS = 30  # its workers may still be starting


class Execution(NamedTuple):
    """Where work runs and where its progress is kept. It never changes a result."""

    n_jobs: int | None = None
    scheduler: str | None = None
    checkpoints: Checkpoints = Checkpoints()

    def checked(self) -> "Execution":
        """Fail now, and not after training, if the workers cannot be reached."""
        check({"n_jobs": self.n_jobs}, {"n_jobs": JOBS})
        if self.scheduler:
            _connect(self.scheduler).close()
        return self


HERE = Execution()  # in this process, unless joblib's `parallel_config` says otherwise


@contextmanager
def workers(shared: Any, execution: Execution) -> Iterator[Mapper]:
    """Gives a `map(job, items)` that yields results in order.

    A cluster's workers get `shared` once. For local workers it is pickled with every job, except
    for its arrays of over 1 MB: joblib writes those to a file once, and the workers map it.
    Each worker runs one BLAS thread, so cores are not oversubscribed.
    """
    from joblib import Parallel, delayed, effective_n_jobs
    from joblib.parallel import get_active_backend

    n_jobs, scheduler, _ = execution
    if scheduler:
        with _cluster(scheduler, shared) as run_all:
            yield run_all
    elif effective_n_jobs(n_jobs) == 1:  # None leaves the number to joblib's `parallel_config`
        yield lambda job, items: (job(shared, item) for item in items)
    else:
        streams = get_active_backend()[0].supports_return_generator
        with Parallel(n_jobs, return_as="generator" if streams else "list", batch_size=1) as pool:
            _start_ignoring_ctrl_c(pool)
            yield lambda job, items: iter(pool(delayed(_run)(job, shared, item) for item in items))


def _start_ignoring_ctrl_c(pool: Any) -> None:
    """A terminal signals the workers too, and each would print a traceback. joblib stops them."""
    from joblib import delayed

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is None:  # the handler could not be restored
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # a new process inherits this
    try:
        started = pool([delayed(int)()])
    finally:
        signal.signal(signal.SIGINT, before)
    list(started)


def _run(job: Job, shared: Any, item: Any) -> Any:
    with threadpool_limits(1):
        return job(shared, item)


def _run_on_cluster(job: Job, plugin: str, item: Any) -> Any:
    from distributed import get_worker

    carrier: Any = get_worker().plugins[plugin]
    return _run(job, carrier.shared, item)


def _connect(address: str) -> Any:
    distributed = require("distributed", "`scheduler`", "dask")
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}: start one with `dask scheduler`, "
            "or check `scheduler`"
        ) from error


@contextmanager
def _cluster(address: str, shared: Any) -> Iterator[Mapper]:
    """Not through joblib, which would run the jobs here if the cluster had only one thread."""
    with _connect(address) as client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError(
                f"the scheduler at {address} has no worker: start one with `dask worker {address}`"
            ) from error
        # Scattered data dies with the worker that holds it. The scheduler keeps a plugin, and
        # hands it once to every worker, also to one that joins later.
        name = f"npdocnade-{uuid.uuid4()}"
        carrier = type("Carrier", (require("distributed", "`scheduler`").WorkerPlugin,), {})()
        carrier.shared = shared
        client.register_plugin(carrier, name=name)
        log.info(f"running on {len(client.nthreads())} workers of {address}")

        def run_all(job: Job, items: Iterable[Any]) -> Iterator[Any]:
            calls = (partial(_run_on_cluster, job, name, item) for item in items)
            futures = deque(client.submit(call, pure=False) for call in calls)
            while futures:  # the cluster frees a result when its future is dropped
                yield futures.popleft().result()

        try:
            yield run_all
        finally:
            client.unregister_worker_plugin(name)
