"""Records in words, for the log's rows, a run's report and the search.

The search index holds these words, and verification works it out again. So a change to what is said of
an existing action needs a migration that empties AuditBlock and AuditShelf, which then fill by themselves.
"""

from decimal import Decimal

from flowstudio.audit.change_wording import changes_in_words, rule_changes_in_words
from flowstudio.language.values import Json, JsonObject

_VERSIONED = {
    "created": ("created", "created {it}"),
    "saved": ("saved", "saved version {version} of {it}"),
    "published": ("published", "published version {version} of {it}"),
    "archived": ("archived", "archived {it}"),
    "restored": ("brought back", "brought {it} back from the archive"),
    "publish-requested": ("put up for publishing", "asked for| version {version} of| {it} to be published"),
    "publish-approved": (
        "approved for publishing",
        "approved publishing| version {version} of| {it}|, as {requestedBy} asked",
    ),
    "publish-declined": (
        "declined for publishing",
        "declined to publish| version {version} of| {it}|, which {requestedBy} had asked for",
    ),
    "publish-withdrawn": ("withdrawn from publishing", "withdrew the request to publish {it}"),
}

# An action's label, and what its actor did. A part between bars is left out if one of its slots is empty.
# A slot is a key of the details, or comes from `_slots`.
_WORDINGS = {
    f"{kind}.{verb}": (f"{kind.capitalize()} {label}", template.replace("{it}", it))
    for kind, it in {"flow": "{flow}", "agent": "the agent “{it}”", "team": "the team “{it}”"}.items()
    for verb, (label, template) in _VERSIONED.items()
} | {
    "audit.exported": ("Audit log exported", "exported audit records"),
    "audit.verified": ("History verified", "verified the history, and found it altered"),
    "backup.restored": ("Backup restored", "restored the installation from a backup"),
    "batch.started": ("Batch started", "started {run} for each row| of “{name}”"),
    "batch.stopped": ("Batch stopped", "stopped a batch of {flow}| from “{name}”"),
    "checkpoint.answered": (
        "Question answered",
        "({guest}) |{answer} {question} in {run}|, standing in for {onBehalfOf}",
    ),
    "checkpoint.commented": ("Question commented on", "commented on {question} in {run}"),
    "checkpoint.expired": (
        "Question not answered in time",
        "recorded that nobody answered {question} in time in {run}"
        "|, so its default answer “{default}” was used",
    ),
    "checkpoint.link-sent": ("Guest link sent again", "sent a guest a new link to {question} in {run}"),
    "checkpoint.reassigned": ("Question reassigned", "reassigned {question} in {run}"),
    "checkpoint.sent-back": (
        "Request sent back",
        "sent back {run}|, standing in for {onBehalfOf}|, at {question}",
    ),
    "connection.added": ("Connection added", "added the connection “{target}”"),
    "connection.changed": ("Connection changed", "changed| {limits}| the connection “{target}”"),
    "connection.deleted": ("Connection deleted", "deleted the connection “{target}”"),
    "connection.key-rotated": ("Connections' key replaced", "replaced the key that protects all secrets"),
    "connection.refreshed": ("Connection's tools read", "read the tools of the connection “{target}” again"),
    "connection.rotated": (
        "Connection's secrets replaced",
        "replaced the secrets of the connection “{target}”",
    ),
    "connection.rules-changed": (
        "Connection's approval rules changed",
        "changed the approval rules of the connection “{target}”|: {rules}",
    ),
    "connection.signed-in": ("Connection signed in", "signed the connection “{target}” in to its service"),
    "file.erased": ("File erased", "erased a file with its run"),
    "file.uploaded": ("File uploaded", "uploaded a file|: “{name}”"),
    "flow.access-changed": ("Flow's owner or access changed", "changed who owns or has access to {flow}"),
    "flow.drafted": ("Flow drafted by a model", "asked “{model}” to draft {flow}|, at a cost of {cost}"),
    "flow.exported": ("Flow exported", "exported {flow}"),
    "flow.register-changed": (
        "Register's columns changed",
        "changed which values the register of {flow} shows",
    ),
    "flow.register-exported": ("Register exported", "exported the register of {flow}"),
    "flow.test-added": ("Test kept", "kept a test of {flow}|: “{name}”"),
    "flow.test-updated": ("Test updated", "updated a test of {flow}|: “{name}”"),
    "flow.test-removed": ("Test removed", "removed a test of {flow}|: “{name}”"),
    "group.created": ("Group created", "created the group “{target}”"),
    "group.deleted": ("Group deleted", "deleted the group “{target}”"),
    "invitation.accepted": ("Invitation accepted", "accepted their invitation"),
    "invitation.created": ("Invitation made", "invited {target}"),
    "invitation.renewed": ("Invitation renewed", "renewed the invitation of {target}"),
    "invitation.withdrawn": ("Invitation withdrawn", "withdrew the invitation of {target}"),
    "login": ("Logged in", "logged in"),
    "login.failed": ("Login refused", "refused a login as {target}"),
    "password.link-issued": ("Password link made", "made a link for {target} to set a new password"),
    "person.added": ("Person added", "added {target}"),
    "person.away": ("Stand-in set", "set a stand-in for {target}"),
    "person.back": ("Stand-in ended", "ended the stand-in for {target}"),
    "person.changed": ("Person changed", "changed {target}"),
    "retention.changed": ("Retention changed", "set runs' data to be kept for {period}"),
    "row.added": ("Row added", "added a row| to “{table}”|{in_run}"),
    "row.changed": ("Row changed", "changed a row| of “{table}”|{in_run}"),
    "row.deleted": ("Row deleted", "deleted a row| of “{table}”|{in_run}"),
    "row.erased": ("Row erased", "erased a row| of “{table}”| with its history|: {reason}"),
    "row.held": ("Amount set aside", "set an amount aside| in “{table}”|{in_run}"),
    "row.kept": ("Amount kept", "kept an amount that was set aside| in “{table}”|{in_run}"),
    "row.released": ("Amount given back", "gave back an amount that was set aside| in “{table}”|{in_run}"),
    "run.call-approved": (
        "Call let through by its rules",
        "let| “{label}” in| {run} through|, as approved by {by}",
    ),
    "run.call-refused": ("Call stopped by a rule", "stopped {run} before a call that lacked its approval"),
    "run.cancelled": ("Run cancelled", "cancelled {run}"),
    "run.commented": ("Request commented on", "commented on {run}"),
    "run.ended": ("Run ended", "recorded the end of {run}|: {ending}"),
    "run.erased": ("Run's data erased", "erased the data of {run}|: {reason}"),
    "run.released": ("Repeat allowed", "allowed a repeat of {run}"),
    "run.restore-released": ("Restored run released", "let {run} go on without asking, after a restore"),
    "run.resubmitted": ("Request corrected", "corrected {run}, and sent it again"),
    "run.retried": (
        "Run retried",
        "retried {run}|, entering by hand the result of {entered}|, choosing to send {resent} again",
    ),
    "run.signalled": ("Signal sent", "sent a signal to {run}|: “{name}”"),
    "run.started": ("Run started", "started {run}| on version {version}|: “{title}”"),
    "run.steered": ("Agent steered or stopped", "steered an agent in {run}"),
    "sign-on.linked": ("Single sign-on linked", "linked their account to single sign-on"),
    "sign-on.mapped": ("Single sign-on groups changed", "changed what single sign-on groups grant"),
    "sign-on.unlinked": ("Single sign-on unlinked", "unlinked {target} from single sign-on"),
    "table.access-changed": ("Table's rights changed", "changed who may use the table “{table}”"),
    "table.changed": ("Table changed", "changed the name or the columns of the table “{table}”"),
    "table.created": ("Table created", "created the table “{table}”"),
    "table.rules-changed": (
        "Table's approval rules changed",
        "changed the approval rules of the table “{table}”|: {rules}",
    ),
    "table.deleted": ("Table deleted", "deleted the table “{table}”"),
    "table.edited": ("Rows edited", "edited {rows} rows of “{table}”"),
    "table.imported": (
        "Rows imported",
        "imported “{name}” into “{table}”, adding {added} and changing {changed} of its rows",
    ),
    "token.created": ("Token created", "created an API token for {target}|: “{name}”"),
    "token.revoked": ("Token revoked", "revoked an API token of {target}|: “{name}”"),
    "totp.codes-renewed": ("Recovery codes renewed", "made new recovery codes"),
    "totp.disabled": ("Two-step login off", "turned off two-step login for {target}"),
    "totp.enabled": ("Two-step login on", "turned on two-step login"),
    "trigger.changed": ("Trigger changed", "changed a trigger of {flow}|: {signing}"),
    "trigger.created": ("Trigger added", "added a trigger to {flow}"),
    "trigger.deleted": ("Trigger deleted", "deleted a trigger of {flow}"),
    "trigger.paused": ("Trigger paused", "paused a trigger of {flow}"),
    "trigger.refused": ("Scheduled run refused", "could not start a scheduled run of {flow}"),
    "trigger.renewed": ("Trigger renewed", "renewed a trigger of {flow}"),
    "trigger.resumed": ("Trigger resumed", "resumed a trigger of {flow}"),
    "workspace.changed": ("Workspace changed", "changed the workspace's settings"),
    "workspace.created": ("Workspace created", "created the workspace “{target}”"),
}

LABELS = {action: label for action, (label, _) in _WORDINGS.items()}


def summary_of(action: str, target: str, details: JsonObject, *, flow_name: str | None, erased: bool) -> str:
    """Ends a sentence that begins with the actor."""
    flow = "a flow" if flow_name is None else f"“{flow_name}”"
    title = action != "run.started" and details.get("title")  # a start names it at the end
    run = f"the run “{title}” of {flow}" if title else f"a run of {flow}"
    given = details | {"target": target, "flow": flow, "run": run}
    given |= _slots(action, target, details, flow_name)
    given["in_run"] = None if flow_name is None else f", for {run}"
    given["changes"] = changes_in_words(action, target, details, flow)
    slots = {key: value for key, value in given.items() if value is not None and value != ""}
    summary = ""
    template = "{changes}" if "changes" in slots else _template(action, details)
    for part in template.split("|"):
        try:
            summary += part.format_map(slots)
        except KeyError:
            continue
    summary = summary or f"{action.replace('.', ' ')}: {target}"
    return f"{summary} (details erased)" if erased else summary


def _template(action: str, details: JsonObject) -> str:
    if action.endswith(".published"):
        template = _WORDINGS[action][1]
        if details.get("requestedBy"):
            template = template.replace("published", "approved") + ", published by {requestedBy}"
        return template + ", which asks for less approval" * bool(details.get("weakens"))
    if action == "run.cancelled" and details.get("withdrawn"):
        return "withdrew {run}"
    if action == "file.erased" and details.get("withRow"):
        return "erased a file with its row"
    if action == "run.steered" and details.get("mode") == "stop":
        return "stopped an agent in {run}"
    if action == "audit.verified" and details.get("intact"):
        return "verified the history, and found it intact"
    return _WORDINGS[action][1] if action in _WORDINGS else ""


def _slots(action: str, target: str, details: JsonObject, flow_name: str | None) -> JsonObject:
    match action.split("."):
        case "checkpoint", _:
            question = f"“{details['question']}”" if details.get("question") else "a question"
            answer = _answer(details["value"]) if "value" in details else "answered"
            return {
                "question": question,
                "answer": answer,
                "default": option_in_words(details.get("default")),
            }
        case "agent" | "team", _:
            return {"it": details.get("name") or target}
        case "run", "started" if details.get("title") == flow_name:
            return {"title": None}  # the flow gives its runs no title of their own
        case "run", "ended" if "sentBackBy" in details:
            return {"ending": "sent back"}
        case "run", "ended":
            return {"ending": (details.get("outcome") or details.get("status") or "").replace("_", " ")}
        case "flow", "drafted" if details.get("priceKnown"):
            return {"cost": f"{Decimal(details['costMinorUnits']) / 100:f}"}
        case "run", "retried":
            results = ["result" in decision for decision in details.get("decisions", {}).values()]
            return {"entered": _calls(results.count(True)), "resent": _calls(results.count(False))}
        case "connection", "changed" if "flows" in details or "agents" in details:
            also = "the settings of, and " if details.keys() & {"settings", "secrets"} else ""
            return {"limits": f"{also}which flows and agents may use"}
        case "trigger", "changed" if "signingSecret" in details.get("changed", ()):
            signed = details.get("signed")
            return {"signing": "it has a new signing secret" if signed else "it no longer checks signatures"}
        case _, "rules-changed":
            return {"rules": rule_changes_in_words(details.get("before", []), details.get("after", []))}
        case "run", "call-approved":
            names = (used["by"] for kept in details.get("rules", ()) for used in kept["approvals"])
            return {"by": ", ".join(dict.fromkeys(names))}
        case "retention", _:
            days = details.get("days")
            return {"period": f"{days} day{'s' * (days != 1)}" if days else "ever"}
    return {}


def _calls(count: int) -> str | None:
    return f"{count} call{'s' * (count != 1)} in doubt" if count else None


def _answer(value: Json) -> str:
    choice = value.get("choice") if isinstance(value, dict) else value
    if choice is not None:
        return f"answered “{option_in_words(choice)}” to"
    return "chose not to decide" if value is None else "filled in the form of"


def option_in_words(option: Json) -> str:
    if isinstance(option, bool):
        return "Yes" if option else "No"
    if isinstance(option, dict | list):
        return ", ".join(map(option_in_words, option.values() if isinstance(option, dict) else option))
    return "" if option is None else str(option)
