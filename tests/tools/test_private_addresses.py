"""Names resolve through a fake, and every connection lands on the test's own loopback service."""

import shutil
import ssl
import subprocess
from ipaddress import ip_address
from types import SimpleNamespace

import pytest

from flowstudio.tools.network import transport
from flowstudio.tools.network.addresses import may_connect

PUBLIC = "93.184.216.34"


@pytest.fixture
def network(service, monkeypatch):
    fake = SimpleNamespace(names={}, lookups=[], dialled=[], port=service.port)
    connect = transport.connect

    async def resolve(host, _port):
        fake.lookups.append(host)
        if host not in fake.names:
            raise OSError
        return [ip_address(one) for one in fake.names[host]]

    async def dial(address, _port, tls_name):
        fake.dialled.append(str(address))
        return await connect(ip_address("127.0.0.1"), fake.port, tls_name)

    monkeypatch.delenv("FLOWSTUDIO_PRIVATE_HOSTS")
    monkeypatch.setattr(transport, "resolve", resolve)
    monkeypatch.setattr(transport, "connect", dial)
    return fake


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"),
        *(
            "0.0.0.0",
            "255.255.255.255",
            "192.0.0.192",
            "::",
            "::1",
            "fe80::1",
            "fc00::1",
            "fec0::1",
            "ff0e::1",
        ),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::", "2001:0:a00:1::"),
    ],
)
def test_an_address_that_is_not_public_is_refused(monkeypatch, address):
    monkeypatch.delenv("FLOWSTUDIO_PRIVATE_HOSTS", raising=False)
    assert not may_connect("erp.test", ip_address(address), 443)


@pytest.mark.parametrize(
    ("listed", "address", "allowed"),
    [
        ("", PUBLIC, True),
        ("", "2606:2800:220:1::1", True),
        ("other.test, ERP.test. ", "10.0.0.5", True),
        ("10.0.0.5", "10.0.0.5", True),
        ("10.0.0.5", "10.0.0.6", False),
        ("erp.test:443", "10.0.0.5", True),
        ("erp.test:8443", "10.0.0.5", False),
        ("fd00:0::5", "fd00::5", True),
        ("[fd00::5]:443", "fd00::5", True),
        ("test,,", "10.0.0.5", False),
    ],
)
def test_the_operator_lists_names_or_addresses(monkeypatch, listed, address, allowed):
    monkeypatch.setenv("FLOWSTUDIO_PRIVATE_HOSTS", listed)
    assert may_connect("erp.test", ip_address(address), 443) is allowed


def test_loopback_is_refused_by_default(service, failure, monkeypatch):
    monkeypatch.delenv("FLOWSTUDIO_PRIVATE_HOSTS")
    error = failure(url=service.url, method="POST")
    assert (error.kind, service.received) == ("step-failed", [])
    assert "FLOWSTUDIO_PRIVATE_HOSTS" in error.message


def test_a_name_is_resolved_once_and_only_its_public_address_is_dialled(network, service, call):
    network.names["shop.test"] = ["10.0.0.5", PUBLIC]
    call(url="http://shop.test/")
    assert (network.lookups, network.dialled) == (["shop.test"], [PUBLIC])
    assert service.received[0].headers["Host"] == "shop.test"


def test_an_unknown_name_surely_did_not_happen(network, failure):
    error = failure(url="http://nowhere.test/", method="POST")
    assert (error.kind, error.message) == (
        "step-failed",
        "Could not connect to nowhere.test: no such host was found.",
    )


@pytest.mark.parametrize(("method", "kind"), [("GET", "step-failed"), ("POST", "interrupted")])
def test_a_redirect_cannot_lead_to_a_private_address(network, service, failure, method, kind):
    network.names.update({"shop.test": [PUBLIC], "erp.test": ["10.0.0.5"]})
    service.on("/", 302, headers={"Location": "http://erp.test/"})
    error = failure(url="http://shop.test/", method=method)
    assert (error.kind, network.dialled) == (kind, [PUBLIC])
    assert "erp.test is on a private network" in error.message


@pytest.mark.skipif(not shutil.which("openssl"), reason="Install openssl to make the test's certificate.")
def test_a_certificate_is_verified_against_the_name(
    network, start_service, call, failure, tmp_path, monkeypatch
):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=shop.test -addext subjectAltName=DNS:shop.test"
    )
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    network.port = start_service(tls).port
    network.names.update({"shop.test": [PUBLIC], "other.test": [PUBLIC]})
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setattr(transport, "_tls", transport._tls.__wrapped__)

    assert call(url="https://shop.test/")["status"] == 200
    error = failure(url="https://other.test/", method="POST")
    assert error.kind == "step-failed"
    assert "certificate" in error.message
