"""The OpenID Connect provider, as the operator set it. Read while the settings load."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

CALLBACK_PATH = "/accounts/sign-on/callback/"
_PREFIX = "FLOWSTUDIO_OIDC_"
_NEEDED = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str
    scopes: list[str]
    groups_claim: str


def read_provider(environment: Mapping[str, str]) -> Provider | None:
    def given(name: str) -> str:
        return environment.get(_PREFIX + name, "").strip()

    missing = [_PREFIX + name for name in _NEEDED if not given(name)]
    if len(missing) == len(_NEEDED):
        return None
    if missing:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    # Only TLS authenticates the provider's replies.
    issuer = urlsplit(given("ISSUER"))
    if issuer.scheme != "https" and not (issuer.scheme == "http" and issuer.hostname in _LOOPBACK):
        raise ImproperlyConfigured(f"{_PREFIX}ISSUER must start with https://.")
    return Provider(
        issuer=given("ISSUER").rstrip("/"),
        client_id=given("CLIENT_ID"),
        client_secret=given("CLIENT_SECRET"),
        name=given("NAME") or "single sign-on",
        scopes=sorted({"openid", "email", *(given("SCOPES") or "profile").replace(",", " ").split()}),
        groups_claim=given("GROUPS_CLAIM") or "groups",
    )
