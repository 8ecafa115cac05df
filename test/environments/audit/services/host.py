"""Serves generated Flask services on loopback: a JSON line in, a port out."""

import importlib
import json
import os
import sys
import threading

from werkzeug.serving import make_server

for line in sys.stdin:
    job = json.loads(line)
    os.environ.update(job["env"])
    for name in [name for name in sys.modules if name.split(".")[0] in ("wsgi", job["root"])]:
        del sys.modules[name]
    sys.path[0] = job["folder"]
    server = make_server("127.0.0.1", 0, importlib.import_module("wsgi").app)
    threading.Thread(target=server.serve_forever, args=(3600,), daemon=True).start()
    print(server.server_port, flush=True)
