"""A gRPC stream of bytes, driven by one thread.

grpcio's public streams pass each message through two threads of their own, which doubles the CPU
of a round trip. So this module, and no other, uses the call object beneath them: a caller starts
its own send, and one thread takes the completions.
"""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import grpc
from grpc._cython import cygrpc  # type: ignore[attr-defined]

from ._errors import CodedrillError, from_wire
from ._target import Target, format_address

_METHOD = b"/codedrill.v1.EnvironmentService/Rollout"
_OPTIONS = [
    # Despite its name, the time allowed for connecting.
    ("grpc.min_reconnect_backoff_ms", 5_000),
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
    options = [*_OPTIONS, ("grpc.default_authority", format_address(target.host, target.port))]
    if not target.tls:
        return grpc.insecure_channel(address, options)
    options.append(("grpc.ssl_target_name_override", target.host))
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(ca), options)


class Transport:
    """Call its methods with `lock` held. It calls back from its own thread, without the lock."""

    def __init__(
        self,
        target: Target,
        address: str,
        credentials: Credentials,
        lock: threading.Lock,
        on_sent: Callable[[], None],
        on_message: Callable[[bytes], None],
        on_end: Callable[[CodedrillError], None],
    ) -> None:
        self._lock = lock
        self._on_sent, self._on_message, self._on_end = on_sent, on_message, on_end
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
        self._started = len(batches)
        self.thread = threading.Thread(target=self._run, name="codedrill stream", daemon=True)
        self.thread.start()

    def send(self, message: bytes) -> None:
        """gRPC takes one message at a time: wait for `on_sent` before the next."""
        self._start(cygrpc.SendMessageOperation(message, 0), _SENT)

    def cancel(self) -> None:
        self._call.cancel(cygrpc.StatusCode.cancelled, "the client ended the stream")

    def _start(self, operation: object, tag: str) -> None:
        self._started += self._call.operate((operation,), tag)

    def _run(self) -> None:
        collected = 0
        while collected < self._started:
            event = self._call.next_event()
            collected += 1
            if event.tag is _SENT:
                self._on_sent()
            elif event.tag is _RECEIVED:
                message = event.batch_operations[0].message()
                if message is not None:
                    with self._lock:
                        self._start(cygrpc.ReceiveMessageOperation(0), _RECEIVED)
                    self._on_message(message)
            elif event.tag is _ENDED:
                status = event.batch_operations[0]
                code = status.code() or cygrpc.StatusCode.unavailable
                self._on_end(from_wire(code, status.details() or "the stream ended"))
        self._channel.close()
        # gRPC stops its own threads when its last object is freed.
        del self._channel, self._call
