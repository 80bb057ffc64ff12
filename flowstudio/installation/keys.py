"""The database keeps a fingerprint of each key, so that a process with other keys can be refused."""

import hmac
from collections.abc import Sequence

from django.conf import settings

from flowstudio.installation.key_files import KEY_FILES
from flowstudio.installation.models import Fact


def keys_in(name: str) -> list[str]:
    """The first is the one in use. `connections.key` has older ones too while it is being rotated."""
    text: str = (settings.DATA_DIR / name).read_text(encoding="utf-8-sig")
    return text.split()


def differing_keys() -> list[str]:
    """The first process to use a database leaves the fingerprints."""
    if Fact.objects.filter(name__in=KEY_FILES).count() < len(KEY_FILES):
        facts = [Fact(name, _fingerprint(keys_in(name)[0])) for name in KEY_FILES]
        Fact.objects.bulk_create(facts, ignore_conflicts=True)
    return [name for name in KEY_FILES if not fits(name, keys_in(name))]


def fits(name: str, keys: Sequence[str]) -> bool:
    return not Fact.objects.filter(name=name).exclude(value__in=list(map(_fingerprint, keys))).exists()


def adopt(name: str, key: str) -> None:
    Fact.objects.update_or_create(name=name, defaults={"value": _fingerprint(key)})


def _fingerprint(key: str) -> str:
    return hmac.new(key.encode(), b"fingerprint", "sha256").hexdigest()
