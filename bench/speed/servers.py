"""The two servers under test, each in a process of its own on loopback."""

import contextlib
import re
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
CLI = ["node", str(ROOT / "dist/cli/main.js")]


@dataclass(frozen=True)
class Server:
    url: str
    pid: int

    def resident_bytes(self) -> int:
        """Of the server and its children together."""
        process = psutil.Process(self.pid)
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])

    def metric(self, name: str) -> int:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{self.url}/metrics") as page:
            return int(re.findall(rf"^codedrill_{name} (\d+)", page.read().decode(), re.M)[0])


@contextlib.contextmanager
def codedrill_server(*flags: str) -> Iterator[Server]:
    command = [*CLI, "serve", "--port", "0", "--log-level", "error", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Server(process.stdout.readline().split()[-1], process.pid)
        finally:
            process.kill()


@contextlib.contextmanager
def openenv_server() -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    script = Path(__file__).with_name("peer_openenv.py")
    with subprocess.Popen([sys.executable, str(script), str(port)]) as process:
        try:
            while not _listens(port):
                assert process.poll() is None, "OpenEnv's server did not start"
                time.sleep(0.01)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
