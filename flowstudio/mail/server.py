"""The operator's mail server. The settings import this, so it needs no Django set-up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import parseaddr

from django.core.exceptions import ImproperlyConfigured

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int
    security: str
    sender: str
    user: str = ""
    password: str = field(default="", repr=False)

    def message_id(self, unique: str) -> str:
        domain = parseaddr(self.sender)[1].rpartition("@")[2].encode("idna").decode()
        return f"<{unique}@{domain}>"


def read_mail_server(environment: Mapping[str, str]) -> MailServer | None:
    def setting(name: str) -> str:
        return environment.get(f"FLOWSTUDIO_{name}", "").strip()

    if not (host := setting("SMTP_HOST")):
        return None
    port, sender = setting("SMTP_PORT"), setting("MAIL_FROM")
    usual = "tls" if port == "465" else "none" if host in _LOOPBACK else "starttls"
    security = setting("SMTP_SECURITY").lower() or usual
    if security not in _PORTS:
        raise ImproperlyConfigured("FLOWSTUDIO_SMTP_SECURITY must be starttls, tls or none.")
    if port and not (port.isdecimal() and 0 < int(port) < 65536):
        raise ImproperlyConfigured("FLOWSTUDIO_SMTP_PORT must be a number from 1 to 65535.")
    if "@" not in parseaddr(sender)[1] or not sender.isprintable():
        raise ImproperlyConfigured(
            "To send mail, set FLOWSTUDIO_MAIL_FROM to the sender, such as “Flowstudio <flows@example.com>”."
        )
    password = environment.get("FLOWSTUDIO_SMTP_PASSWORD", "")
    if bool(setting("SMTP_USER")) != bool(password):
        raise ImproperlyConfigured("Set both FLOWSTUDIO_SMTP_USER and FLOWSTUDIO_SMTP_PASSWORD, or neither.")
    return MailServer(host, int(port or _PORTS[security]), security, sender, setting("SMTP_USER"), password)
