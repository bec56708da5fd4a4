import os
import signal
import subprocess
import sys
from dataclasses import dataclass

import pytest

from kddreport.app.guards import Guard
from kddreport.app.server import create_app
from kddreport.app.workspace import Workspace

ORIGIN = "http://127.0.0.1:8123"


@pytest.fixture
def connect(tmp_path):
    """Makes a client, with no socket, that has followed the link. A second one is a restart."""

    def connect(opened=None):
        app = create_app(Workspace(tmp_path / "kddreport-app", opened), Guard(8123, "secret"))
        app.config.update(SERVER_NAME=ORIGIN.removeprefix("http://"), TESTING=True)
        client = app.test_client()
        client.set_cookie("kddreport-8123", "secret", domain="127.0.0.1")
        client.environ_base["HTTP_ORIGIN"] = ORIGIN
        return client

    return connect


@dataclass
class Running:
    process: subprocess.Popen
    link: str


@pytest.fixture
def serve(tmp_path):
    """Starts the real command in `tmp_path`, with any further arguments."""
    started = []

    def serve(*arguments, **environment):
        command = [sys.executable, "-m", "kddreport", "app", "--no-open", *map(str, arguments)]
        # A shell's background job ignores Ctrl-C, and its children would inherit that.
        inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
        process = subprocess.Popen(
            command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, env=os.environ | environment
        )
        signal.signal(signal.SIGINT, inherited)
        started.append(process)
        return Running(process, process.stdout.readline().strip())

    yield serve
    for process in started:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium"),
            chromium_sandbox=not hasattr(os, "geteuid") or os.geteuid() != 0,
            args=["--disable-background-networking", "--disable-component-update", "--disable-gpu"],
        )


@pytest.fixture
def page(browser):
    """A laptop's window. A script error, a breach of the policy or a request elsewhere fails."""
    faults = []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def note_stranger(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            faults.append(request.url)

    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", note_breach)
        context.on("request", note_stranger)
        yield context.new_page()
    assert faults == []
