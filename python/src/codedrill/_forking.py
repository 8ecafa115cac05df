"""Keeps clients usable on both sides of `os.fork`.

gRPC's threads and sockets do not survive a fork. So every stream is ended before one, and each
process replays the episodes that it goes on to use.
"""

import os
import threading
import time
import weakref
from pathlib import Path
from typing import Protocol

# gRPC stops in milliseconds, unless the program has a channel of its own open.
STOP_SECONDS = 2.0
# How Linux names gRPC's threads, cut to 15 bytes.
_GRPC_THREADS = (b"grpc_", b"event_engine", b"lifeguard", b"default-executo", b"resolver-execut")


class Forkable(Protocol):
    def suspend(self) -> None: ...
    def resume(self, in_child: bool) -> None: ...


_sessions: weakref.WeakSet[Forkable] = weakref.WeakSet()
_suspended: list[Forkable] = []
_lock = threading.Lock()
_grpc_started = False


def register(session: Forkable) -> None:
    with _lock:
        _sessions.add(session)


def note_channel() -> None:
    """Has the next fork wait for gRPC to stop."""
    global _grpc_started
    _grpc_started = True


def _grpc_is_running() -> bool:
    try:
        threads = Path("/proc/self/task").glob("*")
        return any((each / "comm").read_bytes().startswith(_GRPC_THREADS) for each in threads)
    except OSError:
        # A thread has just ended, and may have started another.
        return True


def _await_grpc() -> None:
    """After its last channel closes, gRPC shuts down on a thread that nothing lets us join.

    That thread holds a lock. A child forked meanwhile would wait for the lock for ever.
    """
    global _grpc_started
    deadline = time.monotonic() + STOP_SECONDS
    while _grpc_started and _grpc_is_running() and time.monotonic() < deadline:
        time.sleep(0.001)
    _grpc_started = False


def _before() -> None:
    _lock.acquire()
    for session in list(_sessions):
        session.suspend()
        _suspended.append(session)
    _await_grpc()


def _after(in_child: bool) -> None:
    while _suspended:
        _suspended.pop().resume(in_child)
    _lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before, after_in_parent=lambda: _after(False), after_in_child=lambda: _after(True)
    )
