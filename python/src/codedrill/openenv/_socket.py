"""One request at a time over OpenEnv's WebSocket, with every failure as a `CodedrillError`."""

from __future__ import annotations

import contextlib
import json
from typing import Any
from urllib.parse import urlsplit

from grpc import StatusCode
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from .._errors import CodedrillError, invalid

_MAX_FRAME_BYTES = 4 * 1024 * 1024
_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_STATUS_OF_CODE = {
    "VALIDATION_ERROR": StatusCode.INVALID_ARGUMENT,
    "INVALID_JSON": StatusCode.INVALID_ARGUMENT,
    "SESSION_ERROR": StatusCode.FAILED_PRECONDITION,
    "CAPACITY_REACHED": StatusCode.RESOURCE_EXHAUSTED,
}
_STATUS_OF_HTTP = {
    401: StatusCode.UNAUTHENTICATED,
    403: StatusCode.PERMISSION_DENIED,
    404: StatusCode.NOT_FOUND,
}


class Socket:
    """Connects on first use, and again after `close`."""

    def __init__(self, base_url: str, token: str | None) -> None:
        url = urlsplit(base_url if "://" in base_url else f"http://{base_url}")
        if url.scheme not in _SCHEMES or not url.hostname or "," in url.netloc:
            raise invalid(f"cannot read the URL {base_url!r}; write one, as http://host:port")
        token = (token or "").strip()
        if not (token.isascii() and token.isprintable()):
            raise invalid("the token must be printable ASCII")
        self._url = f"{_SCHEMES[url.scheme]}://{url.netloc}{url.path.rstrip('/')}/ws"
        self._direct = url.hostname in _LOOPBACK
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._closer = contextlib.ExitStack()
        self._connection: ClientConnection | None = None

    @property
    def is_open(self) -> bool:
        return self._connection is not None

    def ask(self, kind: str, data: object = None) -> dict[str, Any]:
        # Half of a surrogate pair has no UTF-8, but has a JSON escape.
        text = json.dumps({"type": kind, "data": data}, ensure_ascii=False)
        frame = text.encode(errors="backslashreplace")
        if len(frame) > _MAX_FRAME_BYTES:
            raise invalid(f"the request is {len(frame)} bytes; the limit is {_MAX_FRAME_BYTES}")
        reply = self._exchange(frame)
        answer: dict[str, Any] = reply["data"]
        if reply["type"] != "error":
            return answer
        other = StatusCode.UNAVAILABLE if answer.get("retryable") else StatusCode.INTERNAL
        raise CodedrillError(_STATUS_OF_CODE.get(answer["code"], other), answer["message"])

    def close(self) -> None:
        self._connection = None
        self._closer.close()

    def _exchange(self, frame: bytes) -> Any:
        try:
            connection = self._connection or self._connect()
            connection.send(frame, text=True)
            return json.loads(connection.recv())
        except BaseException as error:
            # Replies have no ids, so one that is still on its way would answer the next request.
            self.close()
            if not isinstance(error, OSError | WebSocketException):
                raise
            http = error.response.status_code if isinstance(error, InvalidStatus) else 0
            status = _STATUS_OF_HTTP.get(http, StatusCode.UNAVAILABLE)
            hint = "; pass token= or set CODEDRILL_TOKEN" if http == 401 else ""
            raise CodedrillError(status, f"{self._url}: {error}{hint}") from error

    def _connect(self) -> ClientConnection:
        opening = connect(
            self._url,
            additional_headers=self._headers,
            proxy=None if self._direct else True,
            max_size=None,
        )
        self._connection = self._closer.enter_context(opening)
        return self._connection
