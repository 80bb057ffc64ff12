"""What an execution stores about approvals.

These are parts of their own, which name no step of the flow and outlive the frames that made them. So they go
wherever a run's parts are copied to, as in a retry, and a run that starts afresh has none.
"""

from typing import Literal

from msgspec import Struct
from typing_extensions import TypedDict

from flowstudio.language.values import Json, JsonObject


class _Record(Struct, frozen=True, kw_only=True, omit_defaults=True, rename="camel"):
    pass


class Standing(_Record, frozen=True, kw_only=True):
    """What a rule may ask about a person, as it was at one moment."""

    logins: tuple[str, ...] = ()  # their name and their email address
    groups: tuple[str, ...] = ()
    is_manager: bool = False  # of the requester
    is_reviewer: bool = False


class Approver(_Record, frozen=True, kw_only=True):
    """A person's own answer to a card."""

    by: str
    value: Json
    at: str
    on_behalf_of: str | None = None
    standing: Standing | None = None  # the absent person's, for a stand-in. None counts for no rule
    is_guest: bool = False

    @property
    def names(self) -> frozenset[str]:
        return frozenset(filter(None, (self.by, self.on_behalf_of)))


class Approval(_Record, frozen=True, kw_only=True, tag="approval", tag_field="part"):
    """A card that people settled with an approving answer."""

    card: str  # the id of its effect
    label: str
    approvers: tuple[Approver, ...]
    shown: tuple[Json, ...] = ()  # its facts, and the values in its question
    words: str = ""  # the rest of its question
    only_for: str | None = None  # the one call of an agent that it asked about


class ApprovalIndex(_Record, frozen=True, kw_only=True, tag="approval-index", tag_field="part"):
    """The approvals of one item, one branch or the top flow, oldest first.

    An entry is a card, or the first and last frame of a for-each or a parallel that has approvals inside.
    """

    entries: tuple[str | tuple[int, int], ...] = ()


class Spent(_Record, frozen=True, kw_only=True, tag="spent", tag_field="part"):
    """An approval, or one item of it, has been used."""

    on_list: str = ""  # the list for whose items the approval is being used; empty if it was used whole


class Uses(_Record, frozen=True, kw_only=True, tag="uses", tag_field="part"):
    """The approvals that one call has used, each with its item. Another attempt at the call keeps them."""

    items: dict[str, str] = {}


class Held(_Record, frozen=True, kw_only=True, tag="held", tag_field="part"):
    """The input of a `rows.hold` that went through. Rules judge it when it is kept."""

    input: Json


RulePart = Approval | ApprovalIndex | Spent | Uses | Held


class UsedApproval(TypedDict):
    label: str  # of the card's step
    by: str
    onBehalfOf: str | None
    at: str


class RuleKept(TypedDict):
    """How a call met one rule, as the history and the audit log have it."""

    rule: str
    kind: Literal["connection", "table"]
    target: str
    title: str
    values: JsonObject  # the parts of the call that the rule looks at, by path
    approvals: list[UsedApproval]
