"""Starts a private server that lives as long as this process."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import threading
from importlib import metadata
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from grpc import StatusCode

from ._errors import CodedrillError

_LISTENING = "codedrill listening on "
_MAIN = Path("dist", "cli", "main.js")
_FLAGS = ("--host", "127.0.0.1", "--port", "0", "--log-level", "warn", "--stop-with-stdin")


class _Server(NamedTuple):
    url: str
    process: subprocess.Popen[str]
    parent: int

    def has_stopped(self) -> bool:
        # A forked worker cannot wait on its parent's child, and would take it for dead.
        return self.parent == os.getpid() and self.process.poll() is not None


_servers: dict[tuple[str, ...], _Server] = {}
_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    # A worker forked while another thread starts a server would inherit the lock, held.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def local_server(*flags: str | os.PathLike[str]) -> str:
    """The URL of this process's own server, which is started if it is not running.

    It listens on a free loopback port, and stops when this process and its forks have ended.

    Args:
        flags: For `codedrill serve`, such as `"--pack", "mine.json"`. Each set has its own server.
    """
    key = tuple(map(str, flags))
    with _lock:
        if key not in _servers or _servers[key].has_stopped():
            _servers[key] = _start([*_find_command(), "serve", *_FLAGS, *key])
        return _servers[key].url


def _start(command: list[str]) -> _Server:
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            # Ctrl-C in a notebook or a REPL interrupts one statement, and must spare the server.
            start_new_session=True,
        )
    except OSError as error:
        raise _cannot_start(f"{command[0]} does not run ({error.strerror})") from None
    assert process.stdout is not None
    said = []
    try:
        for line in process.stdout:
            if line.startswith(_LISTENING):
                threading.Thread(target=_relay, args=[process.stdout], daemon=True).start()
                return _Server(line.removeprefix(_LISTENING).strip(), process, os.getpid())
            said.append(line)
        raise _cannot_start(f"it exited with status {process.wait()}: {''.join(said).strip()}")
    except BaseException:
        with process:
            process.kill()
        raise


def _relay(output: IO[str]) -> None:
    for line in output:
        sys.stderr.write(line)


def _find_command() -> list[str]:
    if setting := os.environ.get("CODEDRILL_BIN"):
        if not (shutil.which(setting) or Path(setting).is_file()):
            raise _cannot_start(f"CODEDRILL_BIN is {setting!r}, which does not exist")
        return _with_node(Path(setting)) if setting.endswith(".js") else [setting]
    # The checkout comes before PATH, because its server is of this package's version.
    checkout = _find_checkout()
    if checkout and (checkout / _MAIN).is_file():
        return _with_node(checkout / _MAIN)
    if on_path := shutil.which("codedrill"):
        return [on_path]
    raise _cannot_start(
        f"`codedrill` is not on PATH; run `npm install && npm run build` in "
        f"{checkout or 'a checkout and set CODEDRILL_BIN to its ' + _MAIN.as_posix()}, "
        "or set ENV_URL to a running server"
    )


def _find_checkout() -> Path | None:
    """The repository that this package is imported from, or that pip installed it from."""
    folders = [Path(__file__).resolve().parent.parent.parent]
    for installed in metadata.distributions(name="codedrill"):
        origin = urlsplit(json.loads(installed.read_text("direct_url.json") or "{}").get("url", ""))
        if origin.scheme == "file":
            folders.append(Path(url2pathname(origin.path)))
    roots = (folder.parent for folder in folders)
    return next((root for root in roots if (root / "proto" / "codedrill").is_dir()), None)


def _with_node(script: Path) -> list[str]:
    if node := shutil.which("node"):
        return [node, str(script)]
    raise _cannot_start("`node` is not on PATH; install Node.js 20 or later")


def _cannot_start(reason: str) -> CodedrillError:
    return CodedrillError(StatusCode.FAILED_PRECONDITION, f"cannot start a local server: {reason}")
