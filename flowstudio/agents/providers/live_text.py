"""Text as it streams, with no secret in it."""

import logging
import re
from collections.abc import Callable

from flowstudio.agents.providers.messages import storable

# However it is escaped, a key is one run of these characters, so a run is passed on only once it is whole.
_OPEN_RUN = re.compile(r"[!-~]*")

logger = logging.getLogger(__name__)


class LiveText:
    def __init__(self, scrub: Callable[[str], str], listener: Callable[[str], None] | None) -> None:
        self._scrub, self._listener = scrub, listener
        self._held: list[str] = []

    def add(self, piece: str) -> None:
        run = _OPEN_RUN.match(piece[::-1])
        cut = len(piece) - (run.end() if run else 0)
        if cut:
            self._held.append(piece[:cut])
            self.flush()
        self._held.append(piece[cut:])

    def flush(self) -> None:
        text, self._held = "".join(self._held), []
        if text and self._listener:
            try:
                self._listener(self._scrub(storable(text)))
            except Exception:
                logger.exception("A listener to a model's text failed.")
