import socket
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from ._errors import invalid

_USUAL_PORTS = {"": 7860, "http": 80, "https": 443}

Resolver = Callable[[str, int], Iterable[tuple[str, int]]]


class Target(NamedTuple):
    """One name from a client's target. It may stand for many addresses."""

    host: str
    port: int
    tls: bool


def resolve_by_dns(host: str, port: int) -> list[tuple[str, int]]:
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return [(str(address[0]), port) for *_, address in found]


def format_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def parse_targets(target: str | Sequence[str]) -> list[Target]:
    """Reads `host:port` or a URL, or several in a list or between commas."""
    text = target if isinstance(target, str) else ",".join(target)
    names = [name.strip() for name in text.split(",") if name.strip()]
    return [_parse_target(name) for name in names or [""]]


def _parse_target(name: str) -> Target:
    error = invalid(
        f"cannot read the target {name!r}; write host:port, http://host:port or https://host:port"
    )
    try:
        url = urlsplit(name if "://" in name else f"//{name}")
        port = _USUAL_PORTS[url.scheme] if url.port is None else url.port
    except (ValueError, KeyError):
        raise error from None
    extra = url.path.strip("/") or url.query or url.username
    if url.scheme not in _USUAL_PORTS or not url.hostname or extra:
        raise error
    return Target(url.hostname, port, url.scheme == "https")
