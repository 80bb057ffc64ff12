"""The files in deploy/, with a real nginx. Only their ports and the certificate's place are changed."""

import hashlib
import json
import os
import re
import socket
import ssl
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from flowstudio.web.limits import MAX_UPLOAD_BYTES
from tests.support.flows import create, expense
from tests.support.server import PASSWORD, free_port
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost "
    "-addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
)


def documented_environment():
    lines = (ROOT / "deploy/flowstudio.env").read_text().splitlines()
    settings = dict(line.split("=", 1) for line in lines if not line.startswith("#"))
    del settings["FLOWSTUDIO_DATA_DIR"]
    return settings


def launch_nginx(folder, upstream, port):
    site = (ROOT / "deploy/nginx.conf").read_text()
    for example, ours in {
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/flowstudio": str(folder),
    }.items():
        assert example in site
        site = site.replace(example, ours)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {paths}\n"
    (folder / "nginx.conf").write_text(f"{main}{site}}}")
    subprocess.run(CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    return subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"])


class Site:
    def __init__(self, server, port, folder):
        self.server, self.url = server, f"https://localhost:{port}"
        self.tls = ssl.create_default_context(cafile=folder / "fullchain.pem")
        self.ann = server.add_user("ann", "admin")

    def visitor(self, address="127.0.0.1", **headers):
        transport = httpx.HTTPTransport(verify=self.tls, local_address=address)
        return httpx.Client(base_url=self.url, transport=transport, headers=headers, timeout=120)


@pytest.fixture
def site(make_server, tmp_path):
    port = free_port()
    server = make_server(**documented_environment() | {"FLOWSTUDIO_PUBLIC_URL": f"https://localhost:{port}"})
    with launch_nginx(tmp_path, server.start().port, port) as nginx:
        try:
            eventually(lambda: is_listening(port))
            yield Site(server, port, tmp_path)
        finally:
            nginx.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def log_in(browser, origin):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get("/accounts/login/").text)[1]
    form = {"username": "ann", "password": PASSWORD, "csrfmiddlewaretoken": token}
    return browser.post("/accounts/login/", data=form, headers={"Origin": origin})


@pytest.mark.needs("nginx")
def test_everything_works_through_the_documented_proxy(site):
    """One test, since each would start a server."""
    browser = site.visitor("127.0.0.2", **{"X-Forwarded-For": "127.0.0.9", "X-Forwarded-Proto": "http"})
    with browser:
        check_login(site, browser)
        browser.headers.update({"Origin": site.url, "X-CSRFToken": browser.cookies["csrftoken"]})
        api = Api(browser)
        create(api, expense(), publish=True)
        check_links(site, api)
        check_socket(site, browser, api)
        check_throttling(site, api)
        check_large_bodies(browser, api)
    check_direct_requests(site)


class Api:
    def __init__(self, browser):
        self.browser = browser

    def get(self, path):
        return self.browser.get(f"/api/v1/{path}")

    def post(self, path, body=None, **options):
        return self.browser.post(f"/api/v1/{path}", json=body, **options)


def check_login(site, browser):
    assert log_in(browser, "https://elsewhere.example").status_code == 403
    welcome = log_in(browser, site.url)
    assert (welcome.status_code, welcome.headers["Location"]) == (302, "/")
    assert "max-age=31536000" in welcome.headers["Strict-Transport-Security"]
    assert {one.name for one in browser.cookies.jar if one.secure} >= {"sessionid", "csrftoken"}
    assert Api(browser).post("tokens/", {"name": "Forged"}, headers={"Origin": site.url}).status_code == 403
    [login] = Api(browser).get("audit/?action=login").json()["results"]
    assert login["details"]["address"] == "127.0.0.2"


def check_links(site, api):
    hook = api.post("flows/expense/triggers/", {"kind": "webhook"}).json()["url"]
    assert hook.startswith(f"{site.url}/api/v1/hooks/")
    assert api.get("audit/?limit=1").json()["next"].startswith(f"{site.url}/api/v1/audit/")


def check_socket(site, browser, api):
    cookie = {"Cookie": f"sessionid={browser.cookies['sessionid']}"}
    address, options = (
        f"wss{site.url[5:]}/ws/",
        {"ssl": site.tls, "additional_headers": cookie, "proxy": None},
    )
    with pytest.raises(InvalidStatus):
        connect(address, origin="https://elsewhere.example", **options)
    with connect(address, origin=site.url, **options) as live:
        live.send('{"subscribe": "inbox"}')
        run = api.post("flows/expense/runs/", {"input": {"amount": 900}}).json()["id"]
        assert json.loads(live.recv(60))["checkpoint"]["runId"] == run


def check_throttling(site, api):
    secret = api.post("flows/expense/triggers/", {"kind": "form"}).json()["url"].split("/")[-2]

    def send(visitor, claimed):
        headers = {"X-Forwarded-For": f"127.0.1.{claimed}"}
        return Api(visitor).post(f"forms/{secret}/", {"input": {}}, headers=headers).status_code

    with site.visitor("127.0.0.3") as flooder, site.visitor("127.0.0.4") as other:
        assert 429 in (send(flooder, number) for number in range(100))
        assert send(other, 0) == 422


def check_large_bodies(browser, api):
    content = bytes(MAX_UPLOAD_BYTES)
    file = api.post("files/", files={"file": ("large.bin", content)}).json()["id"]
    with browser.stream("GET", f"/api/v1/files/{file}/content/") as download:
        digest = hashlib.sha256()
        for chunk in download.iter_bytes():
            digest.update(chunk)
    assert digest.digest() == hashlib.sha256(content).digest()

    export = api.get("audit/export/?format=jsonl")
    numbers = [json.loads(line)["seq"] for line in export.text.splitlines()]
    assert export.headers["Transfer-Encoding"] == "chunked"
    assert numbers == list(range(1, api.get("audit/?limit=1").json()["results"][0]["seq"] + 1))


def check_direct_requests(site):
    client, url = site.server.client(), site.server.url
    moved = client.get(f"{url}/runs/").headers
    assert (moved["Location"], "Content-Security-Policy" in moved) == (f"{site.url}/runs/", True)
    for path in ("healthz", "readyz"):
        assert client.get(f"{url}/{path}", headers={"Host": "web-1.internal"}).json()["status"] == "ok"


def test_djangos_deployment_checks_pass_with_none_silenced(tmp_path):
    environment = {**os.environ, **documented_environment(), "FLOWSTUDIO_DATA_DIR": str(tmp_path)}
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    checked = subprocess.run(command, env=environment, capture_output=True, text=True)

    assert checked.stdout + checked.stderr == "System check identified no issues (0 silenced).\n"
