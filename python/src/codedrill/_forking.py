"""Keeps clients usable on both sides of `os.fork`.

gRPC's threads and sockets do not survive a fork. So every stream is ended before one, and each
process replays the episodes that it goes on to use.
"""

import os
import threading
import weakref
from typing import Protocol


class Forkable(Protocol):
    def suspend(self) -> None: ...
    def resume(self, in_child: bool) -> None: ...


_sessions: weakref.WeakSet[Forkable] = weakref.WeakSet()
_suspended: list[Forkable] = []
_lock = threading.Lock()


def register(session: Forkable) -> None:
    with _lock:
        _sessions.add(session)


def _before() -> None:
    _lock.acquire()
    for session in list(_sessions):
        session.suspend()
        _suspended.append(session)


def _after(in_child: bool) -> None:
    while _suspended:
        _suspended.pop().resume(in_child)
    _lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before, after_in_parent=lambda: _after(False), after_in_child=lambda: _after(True)
    )
