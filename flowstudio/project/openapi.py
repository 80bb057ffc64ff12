"""The OpenAPI description, which is loaded only when someone asks for it."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator

from flowstudio.workspaces.authentication import TokenOrCookie


class _TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenOrCookie
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class Generator(SchemaGenerator):
    """Naming this class in the settings is what registers the scheme above."""
