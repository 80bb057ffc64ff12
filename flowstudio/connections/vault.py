"""Encrypts secrets with a key that is outside the database.

The key file has a key a line. The first encrypts; there are others only while the key is being rotated.
It is read at each use, so that a running server follows a rotation.
"""

import base64
import hashlib
import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING

from django.conf import settings

from flowstudio.files.storage import write_whole
from flowstudio.installation import keys as recorded
from flowstudio.language import codec
from flowstudio.language.values import JsonObject
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import Workspace

if TYPE_CHECKING:
    from cryptography.fernet import MultiFernet

# For a rotation: each seals another app's secrets in a workspace anew, and names those that no key opens.
resealers: list[Callable[[int], list[str]]] = []


class WrongKeyError(Exception):
    pass


def lock_key(workspace_id: int) -> None:
    """Call it first in a transaction that encrypts, so that a key rotation waits and then re-encrypts."""
    Workspace.objects.select_for_update(no_key=True).filter(id=workspace_id).values_list("id").get()
    if not recorded.fits(settings.CONNECTIONS_KEY_FILE.name, _keys()):
        # Rotated on another machine: what this one sealed, no other could open.
        raise Problem(503, "This server's connections.key is out of date. Ask whoever runs it to renew it.")


def seal(values: JsonObject) -> str:
    return _cipher().encrypt(codec.dumps(values).encode()).decode()


def unseal(sealed: str) -> JsonObject:
    from cryptography.fernet import InvalidToken

    try:
        return dict(codec.loads(_cipher().decrypt(sealed))) if sealed else {}
    except InvalidToken:
        raise WrongKeyError from None


def add_key() -> None:
    _write([key := secrets.token_urlsafe(48), *_keys()])
    recorded.adopt(settings.CONNECTIONS_KEY_FILE.name, key)


def drop_old_keys() -> None:
    _write(_keys()[:1])


def _keys() -> list[str]:
    return list(settings.CONNECTIONS_KEY_FILE.read_text(encoding="utf-8-sig").split())


def _cipher() -> "MultiFernet":
    from cryptography.fernet import Fernet, MultiFernet

    digests = (hashlib.sha256(key.encode()).digest() for key in _keys())
    return MultiFernet([Fernet(base64.urlsafe_b64encode(digest)) for digest in digests])


def _write(keys: list[str]) -> None:
    write_whole(settings.CONNECTIONS_KEY_FILE, "\n".join(keys))
