"""A process that calls functions for this one, and never outlives it."""

import atexit
import os
import queue
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from loky.backend.context import get_context

from walkerlab.errors import WorkerDied

LOOK_SECONDS = 0.05
_STOP = "stop"


class Worker:
    """Each function is given an Event first, which is set if it should save and return."""

    def __init__(self) -> None:
        # The standard library's processes would re-run the main script, which may be a page.
        context = get_context("loky")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(
            target=_serve, args=[theirs], daemon=True, env={"OPENBLAS_NUM_THREADS": "1"}
        )
        self.process.start()
        theirs.close()
        atexit.register(self.close)

    def send(self, function: Callable[..., Any], *arguments: Any) -> None:
        with suppress(OSError):  # if it has died, `result` says so
            self.pipe.send((function, arguments))

    def result(self, stop: threading.Event | None = None) -> Any:
        """Wait for what was last sent, passing on `stop` if it is set meanwhile."""
        try:
            while stop and not self.pipe.poll(LOOK_SECONDS):
                if stop.is_set():
                    self.pipe.send(_STOP)
                    break
            value, error = self.pipe.recv()
        except (EOFError, OSError):
            raise WorkerDied("A worker process died, perhaps because memory ran out.") from None
        if error:
            raise error
        return value

    @property
    def is_alive(self) -> bool:
        return bool(self.process.is_alive())

    def close(self) -> None:
        atexit.unregister(self.close)
        self.process.terminate()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches us too, and is the parent's job
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[pipe, calls], daemon=True).start()
    while True:
        function, stop, arguments = calls.get()
        answer: tuple[Any, Exception | None]
        try:
            answer = function(stop, *arguments), None
        except Exception as error:
            error.add_note(traceback.format_exc())  # which would not cross the pipe
            answer = None, error
        with suppress(OSError):
            pipe.send(answer)


def _listen(pipe: Connection, calls: queue.SimpleQueue[Any]) -> None:
    """The pipe closes however the parent ends, even by `kill -9`."""
    stop = threading.Event()
    try:
        while True:
            if (message := pipe.recv()) == _STOP:
                stop.set()
            else:
                calls.put((message[0], stop := threading.Event(), message[1]))
    finally:
        os._exit(1)
