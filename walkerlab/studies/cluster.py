"""Training a study's runs on other machines, with Dask."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from walkerlab.errors import LabError

CONNECT_SECONDS = 10
LOST_CLUSTER = (
    "The Dask scheduler stopped answering. The runs that had ended are kept, "
    "and the same command goes on with the rest."
)


@contextmanager
def cluster(scheduler: str) -> Iterator[Executor]:
    """Dask sends a task to another worker if the first one dies."""
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise LabError(
            "--scheduler needs Dask. Install it in walkerlab's folder with: "
            'pip install -e ".[cluster]"'
        ) from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise LabError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
