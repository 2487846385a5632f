"""Someone who asks things of a server on loopback, with no browser."""

import http.client
import re
import socket
import time
from contextlib import closing
from urllib.parse import urlsplit

import psutil
import requests
from dashboard.screen import Screen

PASSWORD = "a long passphrase"


class Visitor:
    def __init__(self, url):
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False

    @classmethod
    def of(cls, server):
        """One who has opened the printed address."""
        visitor = cls(server.url)
        visitor.session.get(server.entrance, allow_redirects=False, timeout=60)
        return visitor

    def ask(self, method, path="", follow=False, **more):
        return self.session.request(method, self.url + path, allow_redirects=follow, timeout=60, **more)

    def sign_in(self, name, password=PASSWORD):
        return self.ask("POST", "login", data={"username": name, "password": password})

    def upload(self, name, content):
        return self.ask("PUT", "upload", params={"name": name}, data=content)

    def offered(self, page):
        """The uploads in the menu that a browser with these cookies is shown."""
        page.context.clear_cookies()
        page.context.add_cookies(
            [{"name": c.name, "value": c.value, "url": self.url} for c in self.session.cookies]
        )
        Screen(page, self.url + "?source=sample:example3")
        return page.locator('[name="source"] option[value^="upload:"]').all_text_contents()

    def token(self):
        """Opens the page, and gives what its websocket must show."""
        return re.search(r'"token":"([^"]+)"', self.ask("GET").text)[1]

    def websocket(self, token, **headers):
        """The status with which the handshake is answered."""
        place = urlsplit(self.url)
        usual = {
            "Origin": f"http://{place.netloc}",
            "Cookie": "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.session.cookies),
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
            "Sec-WebSocket-Protocol": f"bokeh, {token}",
        }
        with closing(http.client.HTTPConnection(place.netloc, timeout=60)) as connection:
            connection.request("GET", place.path + "ws", headers=usual | headers)
            return connection.getresponse().status


def sign_in(page, name):
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def drop(page, path, zone=".explore"):
    page.locator(f"{zone} input[type=file]").set_input_files(path)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def lives(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def until(condition, seconds=90):
    """Waits for another process. The time is a bound on a failing test, and no claim about speed."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found
