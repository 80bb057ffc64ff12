"""The words in which the language is spoken of to people who do not program."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import islice

_LONGEST_QUOTE = 80
_MOST_LISTED = 8
_MOST_COMPARED = 500
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")

KIND_WORDS = {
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

# Keys that are not listed, such as `question`, are plain words already.
_KEY_WORDS = {
    "accepts": "list of files that it can read",
    "action": "response to a failure",
    "afterMs": "delay",
    "agentFrom": "value that names the agent",
    "agentId": "agent",
    "all": "list of conditions",
    "among": "list of allowed agents",
    "any": "list of conditions",
    "as": "name for each item",
    "assignTo": "name for the result",
    "assignees": "list of who may answer",
    "attachments": "list of attachments",
    "backoffMs": "pause between tries",
    "branches": "list of branches",
    "budget": "set of limits",
    "cases": "list of cases",
    "concurrency": "number of items at a time",
    "detailsTo": "name for the answer’s details",
    "enough": "button that declines to choose",
    "escalate": "rule for asking more people",
    "excludeAnswerersOf": "list of steps whose answerers may not answer",
    "excludeStarter": "rule that the starter may not answer",
    "failFast": "rule to stop at the first failure",
    "fields": "list of fields",
    "flowId": "flow to run",
    "forMs": "time to wait",
    "forSignal": "signal to wait for",
    "form": "kind of answer",
    "from": "value that names a person",
    "giveUp": "condition for giving up",
    "groups": "list of groups",
    "inputPerMillion": "price of what it reads",
    "instructions": "set of instructions",
    "items": "kind of item",
    "ledger": "list of open remarks",
    "max": "upper limit",
    "maxAttempts": "number of tries",
    "maxCostMinorUnits": "cost limit",
    "maxDelegationDepth": "limit on passing work on",
    "maxDepth": "limit on flows running flows",
    "maxSteps": "step limit",
    "maxTurns": "limit on turns",
    "maxWallClockMs": "time limit",
    "members": "list of members",
    "needsApproval": "list of tools that need approval",
    "next": "next step",
    "onFailure": "rule for failure",
    "operator": "way to compare",
    "options": "list of choices",
    "optionsFrom": "list to choose from",
    "otherwise": "route for “otherwise”",
    "outputPerMillion": "price of what it writes",
    "over": "list to go through",
    "path": "value to look at",
    "process": "way of working",
    "queueMode": "way of taking messages",
    "quorum": "number of people who must agree",
    "reads": "list of values to show",
    "remindAfterMs": "time until a reminder",
    "required": "setting “Must be filled in”",
    "requires": "list of needed values",
    "serviceTier": "service tier",
    "skipIf": "condition for skipping",
    "start": "first step",
    "steps": "list of steps",
    "strict": "rule to stop when values cannot be compared",
    "teamId": "team",
    "timeoutMs": "time limit",
    "tools": "list of tools",
    "uniqueBy": "list of values that must be unique",
    "until": "rule for when it ends",
    "users": "list of people",
    "value": "value to compare with",
    "valuePath": "value to compare with",
    "veto": "answer that decides at once",
    "when": "question for the agent",
}


def key_words(key: str) -> str:
    return _KEY_WORDS.get(key, key)


def in_words(name: str) -> str:
    """“customerId” and “customer_id” read “Customer id”."""
    words = " ".join(word if word.isupper() else word.lower() for word in _WORD.findall(name))
    return words[:1].upper() + words[1:] or name


def quoted(text: str) -> str:
    line = re.sub(r"[\s\x00-\x1f\ud800-\udfff]+", " ", text[: _LONGEST_QUOTE + 1])
    return f"“{line[:_LONGEST_QUOTE]}…”" if len(text) > _LONGEST_QUOTE else f"“{line}”"


def listed(parts: Sequence[str], last: str = "and") -> str:
    if len(parts) > _MOST_LISTED:
        parts = [*parts[: _MOST_LISTED - 1], f"{len(parts) - _MOST_LISTED + 1:,} more"]
    return f"{', '.join(parts[:-1])} {last} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def closest(word: str, known: Iterable[str]) -> str | None:
    if len(word) > _LONGEST_QUOTE:
        return None
    folded = {one[:_LONGEST_QUOTE].casefold(): one for one in islice(known, _MOST_COMPARED) if one != word}
    found = get_close_matches(word.casefold(), folded, n=1, cutoff=0.65)
    return folded[found[0]] if found else None
