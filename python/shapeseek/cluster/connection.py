"""Reaching a cluster, or starting one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import dask
from dask.system import CPU_COUNT
from distributed import Client, LocalCluster

from shapeseek.errors import ClusterError
from shapeseek.urls import public

_LOOPBACK = "127.0.0.1"
_SETTINGS = {
    # A shard whose worker dies is taken apart at once, so Dask need not try it whole again.
    "distributed.scheduler.allowed-failures": 0,
    # The pages of logs and metrics need no certificate.
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # The profiler wakes a hundred times a second, for a dashboard that is off.
    "distributed.worker.profile.enabled": False,
    # It makes each model's buffers go back to the system, to be faulted in again for the next.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}


@contextmanager
def local_cluster(workers: int | None = None) -> Iterator[Client]:
    """Runs a scheduler and one worker process a core, or `workers`, on loopback only.

    Whoever reaches a cluster can run code on it, so only this client has its certificate.

    Like `multiprocessing`, it needs a script's work to be under `if __name__ == "__main__":`.
    """
    # With no dashboard there is still an HTTP server for metrics, which would listen everywhere.
    http = {"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"}
    with (
        dask.config.set(_SETTINGS),
        LocalCluster(
            host=_LOOPBACK,
            security=True,
            n_workers=workers or CPU_COUNT,
            threads_per_worker=1,
            # An equal share each would fail large models that the machine has room for.
            memory_limit=0.9,
            dashboard_address=None,
            scheduler_kwargs=http,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@contextmanager
def connected(client: Client | str | None) -> Iterator[Client]:
    """The client given, or one that lasts as long as the block."""
    with ExitStack() as opened:
        if client is None:
            client = opened.enter_context(local_cluster())
        elif isinstance(client, str):
            try:
                client = opened.enter_context(Client(public(client), set_as_default=False))
            except OSError as error:
                raise ClusterError(f"cannot reach the scheduler: {error}") from error
        assert not isinstance(client, str)
        yield client
