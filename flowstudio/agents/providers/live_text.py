"""Text as it streams, with no secret in it, wherever the chunks were cut."""

import logging
from collections.abc import Callable

from flowstudio.connections.scrubbing import Scrubber
from flowstudio.engine.agents.messages import fix_surrogates

# Text without a break is looked at again with each chunk. Past this length it waits for the end.
_LONGEST_WORD = 20_000

logger = logging.getLogger(__name__)


class LiveText:
    def __init__(self, scrub: Scrubber, listener: Callable[[str], None] | None) -> None:
        self._scrub, self._listener = scrub, listener
        self._held = ""

    def add(self, piece: str) -> None:
        before, self._held = len(self._held), self._held + piece
        if self._listener and before < _LONGEST_WORD and (safe_prefix := self._scrub.safe_prefix(self._held)):
            # The scrubbed text starts with that prefix.
            self._held = self._scrub(self._held)[len(safe_prefix) :]
            self._publish(safe_prefix)

    def flush(self) -> None:
        text, self._held = self._held, ""
        self._publish(self._scrub(text))

    def _publish(self, text: str) -> None:
        try:
            if text and self._listener:
                self._listener(fix_surrogates(text))
        except Exception:
            logger.exception("A listener to a model's text failed.")
