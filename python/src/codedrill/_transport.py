"""A gRPC stream of bytes that a waiting caller can read by itself.

grpcio's public streams pass each message through two threads of their own, and waking threads is
most of the cost of a round trip. So this module, and no other, uses the call object beneath them.
"""

import threading
from typing import Any, NamedTuple, Protocol

import grpc
from grpc._cython import cygrpc  # type: ignore[attr-defined]

from ._errors import CodedrillError, from_wire
from ._forking import note_channel
from ._target import Target, format_address

_METHOD = b"/codedrill.v1.EnvironmentService/Rollout"
_OPTIONS = [
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    # A shared connection would bring a lost stream's back-off to the next one.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_retries", 0),
    # Replicas are dialled by address, which a `no_proxy` list of names would not match.
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", -1),
]
_SENT, _RECEIVED, _ENDED, _HEADERS = "sent", "received", "ended", "headers"


class Credentials(NamedTuple):
    token: str | None
    ca: bytes | None


def _open_channel(target: Target, address: str, ca: bytes | None) -> Any:
    note_channel()
    options = [*_OPTIONS, ("grpc.default_authority", format_address(target.host, target.port))]
    if not target.tls:
        return grpc.insecure_channel(address, options)
    options.append(("grpc.ssl_target_name_override", target.host))
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(ca), options)


class Peer(Protocol):
    """What a transport reports to. Only `busy` is called with the lock held."""

    def busy(self) -> bool: ...
    def sent(self) -> None: ...
    def received(self, message: bytes) -> None: ...
    def ended(self, error: CodedrillError) -> None: ...


class Transport:
    """One thread at a time reads: a caller that has claimed the turn, or else its own.

    Call every method but `collect` with `lock` held.
    """

    def __init__(
        self,
        target: Target,
        address: str,
        credentials: Credentials,
        lock: threading.Lock,
        peer: Peer,
    ) -> None:
        self._lock, self._peer = lock, peer
        self._channel = _open_channel(target, address, credentials.ca)
        token = credentials.token
        metadata = (("authorization", f"Bearer {token}"),) if token else None
        batches = (
            ((cygrpc.SendInitialMetadataOperation(metadata, 0),), _HEADERS),
            ((cygrpc.ReceiveInitialMetadataOperation(0),), _HEADERS),
            ((cygrpc.ReceiveMessageOperation(0),), _RECEIVED),
            ((cygrpc.ReceiveStatusOnClientOperation(0),), _ENDED),
        )
        self._call = self._channel._channel.segregated_call(
            0, _METHOD, None, None, metadata, None, batches
        )
        # Every operation started must be collected, and no more than that.
        self._uncollected = len(batches)
        self._broken = False
        self._reader: object = None
        self._own_turn = threading.Lock()
        self._own_turn.acquire()
        self.thread = threading.Thread(target=self._run, name="codedrill stream", daemon=True)
        self.thread.start()

    def send(self, message: bytes) -> None:
        """gRPC takes one message at a time: wait for `sent` before the next."""
        self._start(cygrpc.SendMessageOperation(message, 0), _SENT)

    def cancel(self) -> None:
        self._call.cancel(cygrpc.StatusCode.cancelled, "the client ended the stream")

    def claim(self, reader: object) -> bool:
        """Takes the turn to read, if it is free. Pass the same `reader` to `attend` afterwards."""
        if self._reader is None:
            self._reader = reader
        return self._reader is reader

    def attend(self, leaving: object = None) -> None:
        """Has the transport's own thread read, if something is due and nobody else does."""
        if self._reader is leaving:
            self._reader = self.thread if self._peer.busy() else None
            if self._reader:
                self._own_turn.release()

    def abort(self, reader: object) -> bool:
        """After an exception in `reader`'s turn: grpcio may have destroyed the call's queue."""
        self._broken |= self._reader is reader
        return self._broken

    def collect(self) -> None:
        """Waits for one operation to complete, and reports it."""
        event = self._call.next_event()
        message = event.batch_operations[0].message() if event.tag is _RECEIVED else None
        with self._lock:
            self._uncollected -= 1
            if message is not None:
                self._start(cygrpc.ReceiveMessageOperation(0), _RECEIVED)
        if message is not None:
            self._peer.received(message)
        elif event.tag is _SENT:
            self._peer.sent()
        elif event.tag is _ENDED:
            status = event.batch_operations[0]
            code = status.code() or cygrpc.StatusCode.unavailable
            self._peer.ended(from_wire(code, status.details() or "the stream ended"))

    def _start(self, operation: object, tag: str) -> None:
        self._uncollected += self._call.operate((operation,), tag)

    def _run(self) -> None:
        self._own_turn.acquire()
        while self._uncollected and not self._broken:
            self.collect()
            with self._lock:
                self.attend(self.thread)
            self._own_turn.acquire()
        self._channel.close()
        # gRPC stops its own threads when its last object is freed.
        del self._channel, self._call, self._peer
