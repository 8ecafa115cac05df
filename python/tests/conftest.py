import contextlib

import pytest
from codedrill import Client
from servers import Proxy, Server, eventually


@pytest.fixture(scope="session")
def shared_server():
    server = Server()
    yield server
    server.kill()


@pytest.fixture
def server(shared_server):
    """The shared server, once the last test's episodes are gone."""
    eventually(lambda: shared_server.metric("episodes") == 0)
    return shared_server


@pytest.fixture
def client(server):
    with Client(server.url) as client:
        yield client


@pytest.fixture
def proxy(server):
    with contextlib.closing(Proxy(server.port)) as proxy:
        yield proxy


@pytest.fixture
def serve():
    """Starts servers for one test."""
    with contextlib.ExitStack() as stack:

        def start(*flags, **options):
            server = Server(*flags, **options)
            stack.callback(server.kill)
            return server

        yield start
