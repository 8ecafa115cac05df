from __future__ import annotations

import threading
from collections import deque
from typing import TYPE_CHECKING, Protocol

from google.protobuf.message import DecodeError
from grpc import StatusCode

from ._errors import CodedrillError, invalid
from ._transport import Transport
from ._wire import CALL_TAG, FRAME_CALL, MAX_BATCH_CALLS, MAX_MESSAGE_BYTES, VARINT
from .v1.environment_pb2 import RolloutResponse

if TYPE_CHECKING:
    from ._calls import Call
    from ._fleet import Replica


class Listener(Protocol):
    """Hears from streams, on whichever thread reads them. `lock` guards all of a client's state."""

    lock: threading.Lock

    def answered(self, stream: Stream, frame: RolloutResponse) -> None: ...
    def lost(self, stream: Stream, error: CodedrillError) -> None: ...


class Stream:
    """One `Rollout` stream. Calls that come while a frame is being sent share the next one."""

    def __init__(self, replica: Replica, listener: Listener) -> None:
        self.replica = replica
        self.alive = True
        # The episodes that live here, and the calls under way that have none.
        self.load = 0
        # By tag. None stands for a call whose answer nobody waits for.
        self.pending: dict[int, Call | None] = {}
        self._listener = listener
        self._outbox: deque[bytes] = deque()
        self._outbox_bytes = 0
        self._sending = False
        # That of the latest call.
        self.tag = 0
        self.transport = Transport(
            replica.target, replica.address, replica.credentials, listener.lock, self
        )

    def queue(self, method: bytes, request: bytes, call: Call | None) -> None:
        # Small tags are the quick ones to write.
        tag = (self.tag + 1) & 0xFFFFFFFF if self.pending else 0
        tagged = b"".join((CALL_TAG, VARINT[tag], method, VARINT[len(request)], request))
        encoded = b"".join((FRAME_CALL, VARINT[len(tagged)], tagged))
        size = len(encoded)
        if size > MAX_MESSAGE_BYTES:
            raise invalid(
                f"the size of the call in bytes is {size}; the limit is {MAX_MESSAGE_BYTES}"
            )
        self.tag = tag
        self.pending[tag] = call
        self._outbox.append(encoded)
        self._outbox_bytes += size

    def flush(self) -> None:
        outbox = self._outbox
        if self._sending or not outbox or not self.alive:
            return
        if len(outbox) <= MAX_BATCH_CALLS and self._outbox_bytes <= MAX_MESSAGE_BYTES:
            frame = b"".join(outbox)
            outbox.clear()
        else:
            calls: list[bytes] = []
            room = MAX_MESSAGE_BYTES
            while outbox and len(calls) < MAX_BATCH_CALLS and len(outbox[0]) <= room:
                room -= len(outbox[0])
                calls.append(outbox.popleft())
            frame = b"".join(calls)
        self._outbox_bytes -= len(frame)
        self._sending = True
        self.transport.send(frame)
        self.transport.attend()

    def end(self) -> None:
        """Frees the stream's episodes on the server."""
        self.alive = False
        self._outbox.clear()
        self.pending.clear()
        self.transport.cancel()
        self.transport.attend()

    def busy(self) -> bool:
        return bool(self.pending) or self._sending or not self.alive

    def sent(self) -> None:
        with self._listener.lock:
            self._sending = False
            self.flush()

    def received(self, message: bytes) -> None:
        try:
            frame = RolloutResponse.FromString(message)
        except DecodeError as error:
            self.ended(CodedrillError(StatusCode.INTERNAL, str(error)))
        else:
            self._listener.answered(self, frame)

    def ended(self, error: CodedrillError) -> None:
        self._listener.lost(self, error)
