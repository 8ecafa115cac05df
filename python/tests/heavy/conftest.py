import socket
import subprocess
import time

import pytest
from servers import is_listening


@pytest.fixture(scope="session")
def model_name():
    return "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def endpoint(model_name):
    """The base URL of a real OpenAI-compatible server on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    flags = ["--host", address[0], "--port", str(address[1]), "--device", "cpu"]
    # Most CPUs only emulate the model's own bfloat16.
    flags += ["--dtype", "float32"]
    with subprocess.Popen(["transformers", "serve", model_name, *flags]) as process:
        try:
            while not is_listening(address[1]):
                assert process.poll() is None, "`transformers serve` stopped"
                time.sleep(1)
            yield f"http://{address[0]}:{address[1]}/v1"
        finally:
            process.kill()
