"""The real `pi-table` command, in a process of its own."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

_DIRECT = build_opener(ProxyHandler({}))


def pi_table(*words, **options):
    command = [sys.executable, "-m", "pi_table", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, **options)


class Served:
    def __init__(self, process):
        self.process = process
        self.greeting = ""
        for line in process.stdout:
            self.greeting += line
            if "Ctrl+C" in line:
                break
        address = re.search(r"http://127\.0\.0\.1:(\d+)", self.greeting)
        assert address, f"the table did not start: {self.greeting}"
        self.url, self.port = address[0], int(address[1])

    def get(self, path):
        with _DIRECT.open(self.url + path, timeout=60) as response:
            return response.read()

    def act(self, kind, **fields):
        body = json.dumps({"type": kind, **fields}).encode()
        request = Request(f"{self.url}/api/actions", body, {"Content-Type": "application/json"})
        with _DIRECT.open(request, timeout=60) as response:
            return json.load(response)

    def state_when(self, condition, most_states=300):
        """The first state on the event stream that meets a condition."""
        with _DIRECT.open(f"{self.url}/api/events", timeout=60) as stream:
            states = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
            for _, state in zip(range(most_states), states, strict=False):
                if condition(state):
                    return state
        raise AssertionError(f"the table got no further than {state}")


@contextmanager
def serving(*words, env=None, cwd=None):
    """A running table on a free port, which must stop cleanly."""
    command = [sys.executable, "-m", "pi_table", *map(str, words), "--port", "0"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "cwd": cwd}
    with subprocess.Popen(command, env=os.environ | (env or {}), **options) as process:
        try:
            yield Served(process)
        finally:
            process.terminate()
            try:
                rest = process.communicate(timeout=60)[0]
            finally:
                process.kill()
    assert (process.returncode, "Traceback" in rest) == (0, False), rest
