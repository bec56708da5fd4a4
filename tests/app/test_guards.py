import io
import re
import socket
import subprocess
import sys
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.datastructures import FileStorage

from kddreport.app.server import Server
from kddreport.app.workspace import Workspace, keep, safe_name
from kddreport.errors import InputError


@pytest.fixture
def stranger(connect):
    return connect().application.test_client()


def test_no_route_answers_without_the_token(stranger):
    rules = list(stranger.application.url_map.iter_rules())
    assert len(rules) > 5
    for rule in rules:
        for method in rule.methods:
            for query in ("", "?token=", "?token=secre", "?token=é"):
                address = re.sub("<.*?>", "1", rule.rule) + query
                response = stranger.open(address, method=method)
                assert (response.status_code, response.headers.get("Set-Cookie")) == (403, None)


def test_the_link_leaves_a_cookie_that_scripts_and_other_sites_cannot_use(stranger):
    cookie = stranger.get("/?token=secret").headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    assert stranger.get("/").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test:8123"},
        {"Host": "127.0.0.1.example.test:8123"},
        {"Host": "127.0.0.1:9"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_token(stranger, headers):
    assert stranger.get("/?token=secret").status_code == 200
    assert stranger.get("/?token=secret", headers=headers).status_code == 403


def test_the_cookie_counts_only_on_the_apps_own_pages(connect):
    client = connect()
    assert client.post("/jobs/1/cancel").status_code == 404
    del client.environ_base["HTTP_ORIGIN"]
    assert client.post("/jobs/1/cancel").status_code == 403
    assert client.get("/", headers={"Sec-Fetch-Site": "same-site"}).status_code == 403


def test_every_answer_forbids_inline_and_outside_content(connect):
    for address in ("/", "/grader/", "/nothing", "/static/app.js"):
        policy = connect().get(address).headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'; script-src 'self';")
        assert "unsafe" not in policy


@pytest.mark.parametrize(
    "address", ["/static/../base.html.j2", "/static/..%2fbase.html.j2", "/fonts/..%2f..%2fa.ttf"]
)
def test_no_other_file_is_served(connect, address):
    assert connect().get(address).status_code == 404


@given(st.text() | st.text("./\\:a -"))
def test_an_uploads_name_never_leaves_its_folder(name):
    safe = safe_name(name)
    assert safe.strip(". ") and not re.search(r"[/\\:\0]", safe) and len(safe.encode()) < 255


def test_an_upload_keeps_its_own_name(tmp_path):
    upload = FileStorage(io.BytesIO(b"a,b"), "../../数据 1.csv")
    assert keep(upload, tmp_path) == tmp_path / "数据 1.csv"
    assert safe_name("NUL.csv") == "_NUL.csv"


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="port"):
        Server(Workspace(tmp_path), taken.getsockname()[1])


def test_the_command_prints_a_link_that_works_and_listens_on_loopback_only(serve, tmp_path):
    app = serve()
    assert build_opener(ProxyHandler({})).open(app.link).status == 200
    link = urlsplit(app.link)
    with socket.create_connection((link.hostname, link.port)) as connection:
        start = f"POST /?{link.query} HTTP/1.1\r\nHost: {link.netloc}\r\nContent-Length: {2**31}"
        connection.sendall(f"{start}\r\n\r\n".encode())
        assert b" 413 " in connection.recv(100)
    process = psutil.Process(app.process.pid)
    sockets = getattr(process, "net_connections", None) or process.connections
    assert {one.laddr.ip for one in sockets()} == {"127.0.0.1"}
    assert list(tmp_path.iterdir()) == []


def test_no_other_command_loads_the_framework():
    code = "import sys, kddreport.cli.app, kddreport.api; sys.exit('flask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.slow
def test_the_token_leaves_the_address_and_the_cookie_carries_on(serve, page):
    page.goto(serve().link)
    page.wait_for_url(lambda url: "token" not in url)
    page.get_by_role("link", name="Grader").click()
    assert page.reload().status == 200
