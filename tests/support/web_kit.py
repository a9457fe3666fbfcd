"""A table's web side, and the devices that ask it things."""

import threading
from contextlib import closing, contextmanager
from dataclasses import replace

from pi_table.config.config import load_config
from pi_table.web import create_app
from pi_table.web.server import Server


def app_of(kit, demo=None, **config):
    return create_app(kit.table, replace(load_config(None), **config), demo=demo, clock=kit.clock)


def device(app, address="192.168.1.50"):
    """A browser elsewhere on the network. No socket is involved."""
    client = app.test_client()
    client.environ_base["REMOTE_ADDR"] = address
    return client


def paired(app, address="192.168.1.50", *, guest=False):
    client = device(app, address)
    code = app.test_client().get("/api/pair/code").json["guest_code" if guest else "code"]
    assert client.post("/api/pair", json={"code": code}).json["paired"]
    return client


def refusal(response):
    error = response.json["error"]
    assert error["message"]
    assert isinstance(error["details"], dict)
    return response.status_code, error["code"]


@contextmanager
def serving(app):
    """The app under the real server, on loopback. Gives the port."""
    with closing(Server(app, "127.0.0.1", 0)) as server:
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield server.port
        finally:
            server.close()
            thread.join()
