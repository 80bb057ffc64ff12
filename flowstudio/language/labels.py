"""What the screens call steps and values. The editor's tables of these words are generated from here."""

import re
from functools import lru_cache

from flowstudio.language.limits import MAX_NAME_LENGTH

KIND_TITLES = {
    "tool": "Do something",
    "agent": "Ask an AI agent",
    "team": "Ask an AI team",
    "branch": "Decide",
    "wait": "Wait",
    "checkpoint": "Ask a person",
    "subflow": "Run another flow",
    "loop": "Repeat until",
    "map": "For each",
    "parallel": "At the same time",
    "done": "Finish",
}
# Inside a body, a plain Finish ends only that pass through it.
BODY_ENDS = {"loop": "End of round", "map": "End of item", "parallel": "End of path"}
# `{}` stands for a step's title, the name of a for-each's item, or a position.
VALUE_LABELS = {
    "answer": "Answer to {}",
    "details": "Details of {}",
    "error": "Error of {}",
    "item": "This {}",
    "position": "Item {}",
    "length": "How many",
    "run": "This run",
    "state": "Everything so far",
}
VERBS = {
    "greater-than": "is more than",
    "at-least": "is at least",
    "less-than": "is less than",
    "at-most": "is at most",
    "equals": "is",
    "not-equals": "is not",
    "contains": "contains",
    "exists": "is given",
    "absent": "is not given",
}
DATE_VERBS = {
    "greater-than": "is after",
    "at-least": "is on or after",
    "less-than": "is before",
    "at-most": "is on or before",
}
PART_SEPARATOR = " › "

_LETTER = r"[^\W\d_]"
_INNER_LETTER = re.compile(rf"(?<=({_LETTER})){_LETTER}(?=({_LETTER}))")
_JOINT = re.compile(rf"(?<={_LETTER})[_-]+(?=[^\W_])")
_COUNTER = re.compile(rf"(?<={_LETTER}{{2}})(?=[0-9]+$)")


def humanize(name: str) -> str:
    """The label of what has none: “dueDate” and “due_date” read “Due date”, and “answer2” “Answer 2”."""
    return _humanize(name[:MAX_NAME_LENGTH])


@lru_cache(maxsize=4096)
def _humanize(name: str) -> str:
    if not re.search(r"\s", name):
        name = _JOINT.sub(" ", _INNER_LETTER.sub(_split_camel_case, name))
    return _COUNTER.sub(" ", name[:1].upper() + name[1:])


def _split_camel_case(match: re.Match[str]) -> str:
    letter = match[0]
    before = match[1]
    after = match[2]
    return f" {letter.lower()}" if before.islower() and letter.isupper() and after.islower() else letter


def label_of(label: str | None, name: str) -> str:
    return label if label and label.strip() else humanize(name)
