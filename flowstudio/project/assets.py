"""Serves styles and the built editor from where they lie, so that nobody has to collect them."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from whitenoise.middleware import WhiteNoiseMiddleware

_EDITOR_URL = "/static/editor/"
# The largest page. Left to the app, its code would be asked for only once the app itself had loaded.
_FLOW_PAGE, _FLOW_PAGE_CHUNK = re.compile(r"/flows/[^/]+/"), "EditorRoute"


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


def editor_entry(path: str) -> EditorEntry | None:
    """What the page at that path must load to start the editor; None if it has not been built."""
    try:
        manifest = json.loads((settings.EDITOR_DIR / "manifest.json").read_bytes())
    except FileNotFoundError:
        return None

    def needed_by(names: list[str]) -> list[str]:
        for name in names:
            names.extend(needed for needed in manifest[name].get("imports", []) if needed not in names)
        return names

    app = needed_by([name for name, chunk in manifest.items() if chunk.get("isEntry")])
    page = needed_by([name for name, chunk in manifest.items() if chunk.get("name") == _FLOW_PAGE_CHUNK])
    ahead = [name for name in page if name not in app] if _FLOW_PAGE.fullmatch(path) else []
    script, *preloads = (_EDITOR_URL + manifest[name]["file"] for name in app + ahead)
    # A chunk's styles override those of what it imports, so they come later.
    styles = [_EDITOR_URL + css for name in reversed(ahead + app) for css in manifest[name].get("css", [])]
    return EditorEntry(script, preloads, styles)
