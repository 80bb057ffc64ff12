"""What it means for a run that a setting has changed, where the setting's name would not say so.

A key is a setting, or a kind of owner and its setting. In a sentence, `{it}` is the owner.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

_Entry = TypeVar("_Entry")


class Meaning(NamedTuple):
    given: str  # with the new `{value}`
    taken: str | None = None  # with the old one; a setting that cannot be left out needs none


def _reversible(given: str) -> Meaning:
    """For a sentence that says the opposite with "no longer" in place of "now"."""
    return Meaning(given, given.replace(" now ", " no longer "))


# For a list: of the members that have come, and of those that have gone.
OF_MEMBERS = {
    "agent.reads": _reversible("the agent of {it} is now shown {value}"),
    "among": _reversible("{it} may now ask {value}"),
    "approves": _reversible("{it} now counts {value} as an approval"),
    "assignees": Meaning("{it} is now also put to {value}", "{it} is no longer put to {value}"),
    "attachments": _reversible("{it} now attaches {value}"),
    "excludeAnswerersOf": Meaning(
        "whoever answered {value} may no longer answer {it}",
        "whoever answered {value} may now answer {it} too",
    ),
    "options": _reversible("{it} now offers {value} to choose"),
    "reads": _reversible("{it} now shows {value}"),
    "requires": _reversible("{it} now fails without {value}"),
}

OF_SETTINGS = {
    "assignees": Meaning("{it} is now put to {value}"),
    "assignTo": _reversible("later steps can now use the result of {it}"),
    "checkpoint.default": _reversible(
        "if nobody answers {it} in time, it now goes on by itself with the answer {value}"
    ),
    "checkpoint.timeoutMs": Meaning(
        "the time to answer {it} is now {value}", "{it} no longer has a deadline, was {value}"
    ),
    "concurrency": Meaning("the number of items that {it} works on at a time is now {value}"),
    "detailsTo": _reversible("later steps can now use who answered {it}, and when"),
    "enough": Meaning(
        "{it} can now be left undecided, with the button {value}",
        "{it} no longer has the button {value} for not choosing",
    ),
    "escalate": Meaning(
        "if unanswered, {it} is now also put to {value}", "if unanswered, {it} is no longer put to {value}"
    ),
    "excludeStarter": Meaning(
        "whoever started the run may no longer answer {it}", "whoever started the run may now answer {it}"
    ),
    "sendBack": _reversible("{it} can now send the request back to be corrected"),
    "failFast": Meaning(
        "{it} now stops the rest as soon as one fails", "{it} now lets the rest finish when one fails"
    ),
    "failure.action": Meaning("when {it} fails, the flow is now {value}"),
    "failure.assignTo": _reversible("later steps can now use what went wrong in {it}"),
    "failure.backoffMs": Meaning("the pause before {it} is tried again is now {value}"),
    "failure.maxAttempts": Meaning("the number of times that {it} is tried is now {value}"),
    "failure.next": _reversible("when {it} fails, the flow now goes on to {value}"),
    "field.default": _reversible("{it} is now filled in beforehand with {value}"),
    "field.help": Meaning("the hint for {it} is now {value}", "{it} no longer has the hint {value}"),
    "field.calculate": Meaning("{it} is now calculated by {value}", "{it} is no longer calculated"),
    "field.fromTable": Meaning("{it} now offers {value}", "{it} no longer takes its choices from a table"),
    "field.lookUp": Meaning("{it} now shows {value}", "{it} is no longer looked up"),
    "field.format": Meaning("the kind of text in {it} is now {value}", "{it} now takes any text"),
    "field.max": Meaning("{it} must now be at most {value}", "{it} no longer has the highest value {value}"),
    "field.min": Meaning("{it} must now be at least {value}", "{it} no longer has the lowest value {value}"),
    "field.places": Meaning(
        "the most decimals that {it} may have is now {value}",
        "{it} no longer has its own limit of {value} decimals",
    ),
    "field.required": Meaning("{it} must now be filled in", "{it} may now be left empty"),
    "field.requiredIf": Meaning(
        "{it} must now be filled in only {value}", "whether {it} must be filled in no longer has a condition"
    ),
    "field.section": Meaning("the section {value} now starts at {it}", "no section starts at {it} any more"),
    "field.several": Meaning("several may now be chosen for {it}", "only one may now be chosen for {it}"),
    "field.showIf": Meaning("{it} is now shown only {value}", "{it} is now always shown"),
    "field.total": Meaning(
        "the table now shows the total of {it}", "the table no longer shows the total of {it}"
    ),
    "forMs": _reversible("{it} now waits for {value}"),
    "forSignal": _reversible("{it} now waits for the signal {value}"),
    "form": _reversible("{it} is now answered with {value}"),
    "giveUp": _reversible("{it} now gives up {value}"),
    "ledger": _reversible("{it} now keeps a list of open review remarks"),
    "loop.max": Meaning("the most rounds that {it} may take is now {value}"),
    "loop.until": Meaning("{it} now stops repeating {value}"),
    "map.max": Meaning("the most items that {it} may take is now {value}"),
    "maxDepth": Meaning("flows may now run other flows {value} deep"),
    "memory": Meaning(
        "the agent of {it} now remembers its conversation throughout {value}",
        "the agent of {it} no longer remembers its conversation",
    ),
    "optionsFrom": _reversible("{it} now takes its choices from {value}"),
    "otherwise": _reversible("if no case fits, {it} now goes on to {value}"),
    "over": Meaning("{it} now goes through {value}"),
    "quorum": Meaning("the number of people who must agree on {it} is now {value}"),
    "remindAfterMs": _reversible("{it} now sends a reminder after {value}"),
    "skipIf": _reversible("{it} is now skipped {value}"),
    "strict": Meaning(
        "{it} now fails when a comparison cannot be made",
        "{it} now takes a comparison that cannot be made as a no, and goes on",
    ),
    "title": Meaning("the title of each run is now {value}", "runs no longer have titles of their own"),
    "unanswered.action": Meaning("when {it} gets no answer, the flow is now {value}"),
    "unanswered.next": _reversible("when {it} gets no answer, the flow now goes on to {value}"),
    "uniqueBy": _reversible("{it} now refuses a second run with the same {value}"),
    "verdict": _reversible("the agent of {it} now approves or objects to the work of {value}"),
    "veto": _reversible("one person who answers {value} now settles {it} at once"),
    "wait.until": _reversible("{it} now waits until the date in {value}"),
}


def look_up(table: Mapping[str, _Entry], kind: str | None, key: str) -> _Entry | None:
    """The failure of a question is one that goes `unanswered`."""
    kinds = (kind, "failure") if kind == "unanswered" else (kind,)
    return next((table[name] for owner in kinds if (name := f"{owner}.{key}") in table), table.get(key))
