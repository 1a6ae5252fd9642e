"""Work that the tick starts and does not wait for, so that nothing slow can delay a lock."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from contextlib import AbstractAsyncContextManager, nullcontext

from storage.ledger import WriteFailed

_log = logging.getLogger(__name__)

Job = Callable[[], Awaitable[None]]


class Background:
    """Runs at most one job for each key. A job that fails is still due, so a later tick retries."""

    def __init__(self) -> None:
        self._running: dict[Hashable, asyncio.Task[None]] = {}

    def start(self, key: Hashable, job: Job, turn: asyncio.Semaphore | None = None) -> None:
        """Start a job unless its key is busy. With `turn`, it first waits for one."""
        if key not in self._running:
            self._running[key] = asyncio.create_task(self._run(key, job, turn or nullcontext()))

    async def finished(self) -> None:
        """Wait until nothing is running."""
        while self._running:
            await asyncio.wait(self._running.values())

    async def stop(self, patience: float) -> None:
        """Give what is running that many seconds, then cancel it."""
        if tasks := list(self._running.values()):
            await asyncio.wait(tasks, timeout=patience)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _run(self, key: Hashable, job: Job, turn: AbstractAsyncContextManager[None]) -> None:
        try:
            async with turn:
                await job()
        except WriteFailed as error:
            _log.error("The database refused a write for %s: %s", key, error)
        except Exception:
            _log.exception("The job %s failed", key)
        finally:
            del self._running[key]
