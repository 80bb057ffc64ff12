"""The settings and secrets of every connection to a web service."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from flowstudio.connections.kinds import BaseAddress, Form, Secret, WebAddress
from flowstudio.tools.network.headers import validate_headers

OAUTH = ("oauth-client", "oauth-code")
_NEEDS = {
    "headers": (),
    "basic": ("username",),
    "oauth-client": ("token_url", "client_id", "client_secret"),
    "oauth-code": ("authorize_url", "token_url", "client_id"),
}


def _with(*sign_ins: str, **more: Any) -> dict[str, Any]:
    return {"shownWith": {"signIn": list(sign_ins)}, **more}


class WebSettings(Form):
    base_url: BaseAddress = Field(
        title="Base address", description="The secrets are sent only to this address and those beneath it."
    )
    sign_in: Literal["headers", "basic", "oauth-client", "oauth-code"] = Field(
        "headers",
        title="How to sign in",
        json_schema_extra={
            "labels": {
                "headers": "With a key, or not at all",
                "basic": "With a user name and a password",
                "oauth-client": "OAuth 2, as an application",
                "oauth-code": "OAuth 2, as a person",
            }
        },
    )
    username: Secret | None = Field(None, title="User name", json_schema_extra=_with("basic"))
    authorize_url: WebAddress | None = Field(
        None,
        title="Sign-in address",
        description="Also called the authorization endpoint.",
        json_schema_extra=_with("oauth-code"),
    )
    token_url: WebAddress | None = Field(None, title="Token address", json_schema_extra=_with(*OAUTH))
    client_id: Secret | None = Field(None, title="Client ID", json_schema_extra=_with(*OAUTH))
    scopes: Secret | None = Field(
        None, title="Scopes", description="With spaces between them.", json_schema_extra=_with(*OAUTH)
    )
    client_auth: Literal["header", "body"] = Field(
        "header",
        title="Send the client secret",
        json_schema_extra=_with(*OAUTH, labels={"header": "In a header", "body": "In the form"}, rare=True),
    )
    plain_headers: Annotated[dict[str, Secret], AfterValidator(validate_headers)] = Field(
        default_factory=dict,
        title="Headers that are not secret",
        description="Such as the version of the service that you use.",
        json_schema_extra={"rare": True},
    )


class TestableWebSettings(WebSettings):
    test_path: Secret | None = Field(
        None,
        title="Address for the test",
        description="Something harmless to read that needs the secrets, such as me or account.",
        json_schema_extra={"rare": True},
    )


class WebSecrets(Form):
    headers: Annotated[dict[str, Secret], AfterValidator(validate_headers)] = Field(
        default_factory=dict,
        title="Secret headers",
        description="Such as the name Authorization, with Bearer and your key as its value.",
    )
    password: Secret | None = Field(None, title="Password", json_schema_extra=_with("basic"))
    client_secret: Secret | None = Field(None, title="Client secret", json_schema_extra=_with(*OAUTH))
    query: dict[str, Secret] = Field(
        default_factory=dict,
        title="Secret address parameters",
        description="For a service that wants its key at the end of the address.",
        json_schema_extra={"rare": True},
    )


def check_sign_in(settings: WebSettings, secrets: WebSecrets) -> None:
    fields, values = WebSettings.model_fields | WebSecrets.model_fields, dict(settings) | dict(secrets)
    if missing := [f"“{fields[name].title}”" for name in _NEEDS[settings.sign_in] if not values[name]]:
        raise ValueError(f"This way of signing in needs {' and '.join(missing)}.")
    if ":" in (settings.username or ""):
        raise ValueError("“User name” must not hold a colon.")
