"""Serves styles and the built editor from where they lie, so that nobody has to collect them."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from whitenoise.middleware import WhiteNoiseMiddleware

_EDITOR_URL = "/static/editor/"


class AssetMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        super().__init__(get_response)
        self.add_files(settings.ASSETS_DIR, prefix=settings.STATIC_URL)
        if self.autorefresh or settings.EDITOR_DIR.is_dir():
            self.add_files(settings.EDITOR_DIR, prefix=_EDITOR_URL)

    def immutable_file_test(self, path: str, url: str) -> bool:
        # Vite puts a hash of the content in these names.
        return url.startswith(f"{_EDITOR_URL}assets/")


@dataclass(frozen=True)
class EditorEntry:
    script: str
    preloads: list[str]
    styles: list[str]


def editor_entry() -> EditorEntry | None:
    """What a page must load to start the editor; None if it has not been built."""
    try:
        manifest = json.loads((settings.EDITOR_DIR / "manifest.json").read_bytes())
    except FileNotFoundError:
        return None
    names = [next(name for name, chunk in manifest.items() if chunk.get("isEntry"))]
    for name in names:
        names.extend(needed for needed in manifest[name].get("imports", []) if needed not in names)
    script, *preloads = (_EDITOR_URL + manifest[name]["file"] for name in names)
    styles = [_EDITOR_URL + style for name in reversed(names) for style in manifest[name].get("css", [])]
    return EditorEntry(script, preloads, styles)
