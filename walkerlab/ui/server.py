"""The start and the end of the server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from walkerlab.ui import cached, gate


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    gate.announce()
    queue = cached.queue()
    try:
        yield
    finally:
        queue.shut_down()  # which saves the runs in training
