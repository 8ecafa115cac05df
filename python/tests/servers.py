"""Real servers, started from the built command line, and a proxy to put before one."""

import contextlib
import os
import random
import re
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLI = ["node", str(ROOT / "dist/cli/main.js")]


class Server:
    """Serves the built-in tasks and `tally`, whose reward is 1000 * seed + the step's index."""

    def __init__(self, *flags, port=0):
        tally = ROOT / "test/client/tally.mjs"
        usual = ["--port", port, "--workers", 1, "--env", tally, "--log-level", "error"]
        command = [*CLI, "serve", *map(str, [*usual, *flags])]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        line = self.process.stdout.readline()
        assert line.startswith("codedrill listening on "), "the server did not start; is it built?"
        self.url = line.split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])

    def metric(self, name):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{self.url}/metrics") as page:
            return int(re.search(rf"^codedrill_{name} (\d+)", page.read().decode(), re.M)[1])

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


class Proxy:
    """A TCP proxy that can lose replies and cut its connections."""

    def __init__(self, port):
        self.drop_replies = False
        self._sent = bytearray()
        self._sockets = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, args=[port], daemon=True).start()

    def cut(self):
        for each in self._sockets[:]:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        self.drop_replies = False

    def close(self):
        self._sockets.append(self._listener)
        self.cut()
        for each in self._sockets:
            each.close()

    def frames_sent(self):
        """The gRPC messages that the client has sent, read from HTTP/2's DATA frames."""
        rest, data, count = self._sent[24:], bytearray(), 0
        while rest:
            end = 9 + int.from_bytes(rest[:3], "big")
            data += rest[9:end] if rest[3] == 0 else b""
            del rest[:end]
        while data:
            del data[: 5 + int.from_bytes(data[1:5], "big")]
            count += 1
        return count

    def _accept(self, port):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(("127.0.0.1", port))
                self._sockets += [near, far]
                for pair in [(near, far, True), (far, near, False)]:
                    pair[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pump, args=pair, daemon=True).start()

    def _pump(self, source, sink, from_client):
        with contextlib.suppress(OSError):
            while chunk := source.recv(1 << 16):
                if from_client:
                    self._sent += chunk
                if from_client or not self.drop_replies:
                    sink.sendall(chunk)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def lasting_port():
    """A free port for a server that restarts. The system hands out none this low meanwhile."""
    for port in random.SystemRandom().sample(range(10_240, 32_768), 20):
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is free")


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)


def run_python(*arguments):
    """The output of a fresh interpreter that imports this checkout's client."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "python/src")}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.check_output(command, env=environment, text=True, timeout=120)


def history(episode):
    return [action.text for action in episode.state().actions]
