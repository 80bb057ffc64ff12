import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import send_mail
from django.db import transaction
from django.utils.timezone import now

from flowstudio.mail import outbox, sending
from flowstudio.mail.models import Mail
from flowstudio.mail.server import read_mail_server

pytestmark = pytest.mark.django_db


@pytest.fixture
def wait(monkeypatch):
    passed = []
    for module in (outbox, sending):
        monkeypatch.setattr(module, "now", lambda: sum(passed, now()))
    return passed.append


def test_a_mail_goes_out_once_and_only_if_its_action_happened(mailbox):
    with transaction.atomic():
        outbox.queue("bob@example.com", "Undone", "")
        transaction.set_rollback(True)
    assert send_mail("Reset", "A secret link", None, ["ann@example.com"]) == 1
    (mail,) = mailbox.deliver()
    assert (mail["From"], mail.recipients) == ("Flowstudio <flows@example.com>", ["ann@example.com"])
    assert (mail["Subject"], mail.get_content().strip()) == ("Reset", "A secret link")
    assert mailbox.deliver() == []
    assert list(Mail.objects.values_list("subject", "body")) == [("", "")]


def test_with_no_mail_server_nothing_is_stored():
    assert not outbox.queue("ann@example.com", "Hello", "")
    assert not Mail.objects.exists()


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Taxi\r\nBcc: eve@example.com", "Taxi Bcc: eve@example.com"),
        ("Zoë\u2028東京\0!", "Zoë 東京 !"),
        ("=?utf-8?q?a=0Ab?=", "= ?utf-8?q?a=0Ab?="),
        ("é" * 5000, "é" * 199 + "…"),
    ],
    ids=["line break", "scripts", "encoded word", "long"],
)
def test_what_users_typed_stays_text(mailbox, typed, read):
    outbox.queue("ann@example.com", typed, f"{'é' * 2000}\n.\nMore")
    (mail,) = mailbox.deliver()
    assert (mail["Subject"].strip(), mail["Bcc"], mail.recipients) == (read, None, ["ann@example.com"])
    assert mail.get_content().splitlines() == ["é" * 2000, ".", "More"]


def test_mail_outlasts_an_outage(mailbox, wait):
    mailbox.stop()
    outbox.queue("ann@example.com", "Hello", "")
    assert mailbox.deliver() == []
    mailbox.start()
    assert mailbox.deliver() == []
    wait(sending.PAUSES[0])
    assert [mail["Subject"] for mail in mailbox.deliver()] == ["Hello"]


def test_attempts_are_bounded_and_a_bad_address_holds_up_no_other(mailbox, wait, caplog):
    mailbox.refusals = {"gone@example.com": "550 No such user", "full@example.com": "452 Try later"}
    for name in ("gone", "full", "ann"):
        outbox.queue(f"{name}@example.com", "Hello", "")
    assert [mail["To"] for mail in mailbox.deliver()] == ["ann@example.com"]
    for _ in range(12):
        wait(timedelta(days=1))
        mailbox.deliver()
    given_up = [record.args[:2] for record in caplog.records if record.levelname == "ERROR"]
    assert given_up == [("gone@example.com", 1), ("full@example.com", 10)]
    assert not Mail.objects.exists()


def test_a_stream_of_news_becomes_one_summary_a_window(mailbox, wait):
    for n in range(30):
        one = [outbox.EmailContent(f"No. {n}", "")]
        outbox.queue_notification(
            "ann@example.com", "t", 1, one.copy, lambda count: outbox.EmailContent(f"{count} more", "")
        )
        mailbox.deliver()
    wait(outbox.WINDOW)
    mailbox.deliver()
    subjects = [mail["Subject"] for mail in mailbox.received]
    assert subjects == [f"No. {n}" for n in range(5)] + ["1 more", "24 more"]


def certificate_in(folder):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=mail")
    period = datetime(2020, 1, 1, tzinfo=UTC), datetime(2120, 1, 1, tzinfo=UTC)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *period).add_extension(address, False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "mail.pem").write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    return str(folder / "mail.pem")


def test_the_password_goes_only_to_a_server_whose_certificate_is_trusted(
    mailbox, settings, tmp_path, monkeypatch, wait
):
    context, logins = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), []
    context.load_cert_chain(certificate := certificate_in(tmp_path))
    mailbox.stop()
    mailbox.start(
        tls_context=context,
        auth_required=True,
        authenticator=lambda *given: logins.append(tuple(given[-1])) or AuthResult(success=True),
    )
    login = {"SECURITY": "starttls", "USER": "flows", "PASSWORD": "secret"}
    settings.MAIL_SERVER = read_mail_server(
        mailbox.environment | {f"FLOWSTUDIO_SMTP_{key}": value for key, value in login.items()}
    )
    outbox.queue("ann@example.com", "Hello", "")
    assert (mailbox.deliver(), logins) == ([], [])
    monkeypatch.setenv("SSL_CERT_FILE", certificate)
    wait(sending.PAUSES[0])
    assert (len(mailbox.deliver()), logins) == (1, [(b"flows", b"secret")])


@pytest.mark.parametrize(
    ("name", "value"),
    [("SMTP_PORT", "smtp"), ("SMTP_SECURITY", "ssl3"), ("MAIL_FROM", ""), ("SMTP_USER", "flows")],
)
def test_a_mistaken_setting_is_named(name, value):
    good = {"FLOWSTUDIO_SMTP_HOST": "mail.example.com", "FLOWSTUDIO_MAIL_FROM": "flows@example.com"}
    assert (read_mail_server(good).security, read_mail_server(good).port) == ("starttls", 587)
    with pytest.raises(ImproperlyConfigured, match=f"FLOWSTUDIO_{name}"):
        read_mail_server(good | {f"FLOWSTUDIO_{name}": value})
