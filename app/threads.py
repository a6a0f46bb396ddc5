"""The threads that serve requests. There are few, which bounds a worker's database connections and memory."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from queue import SimpleQueue

_current = threading.local()


class RequestThreads:
    """Runs jobs in the order given, `count` at a time. A job that has stepped aside does not count."""

    def __init__(self, count: int) -> None:
        self._jobs: SimpleQueue[Callable[[], object] | threading.Event] = SimpleQueue()
        for _ in range(count):
            self._start_thread()

    def submit(self, job: Callable[[], object]) -> None:
        """The job must handle its own exceptions."""
        self._jobs.put(job)

    @contextmanager
    def _replaced(self) -> Iterator[None]:
        self._start_thread()
        try:
            yield
        finally:
            # Queue up like a new job. The thread that comes to this event ends, and so gives its place back.
            returned = threading.Event()
            self._jobs.put(returned)
            returned.wait()

    def _start_thread(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        _current.threads = self
        while not isinstance(job := self._jobs.get(), threading.Event):
            job()
            del job  # an idle thread would keep the last request's body and reply in memory
        job.set()


@contextmanager
def stepping_aside() -> Iterator[None]:
    """Let another request run during a long wait. Outside the production server this does nothing.

    Hold no database connection across it, least of all in a write: every thread could be waiting for that lock.
    """
    if threads := getattr(_current, "threads", None):
        with threads._replaced():
            yield
    else:
        yield


@contextmanager
def holding(lock: AbstractContextManager[object]) -> Iterator[None]:
    """Like `with lock`, for a lock or a semaphore, but it steps aside while it waits."""
    with ExitStack() as held:
        with stepping_aside():
            held.enter_context(lock)
        yield
