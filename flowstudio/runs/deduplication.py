"""`uniqueBy`: which starts count as the same, and the refusal of the second."""

from collections.abc import Callable
from hashlib import sha256

from django.db.models import QuerySet

from flowstudio.language.flow import Flow
from flowstudio.language.normal_forms import normalize_text
from flowstudio.language.paths import Reader, value_at
from flowstudio.language.phrases import Phrases
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, is_absent
from flowstudio.runs.models import Run
from flowstudio.web.problems import Problem


def unique_values(flow: Flow, read: Reader) -> str | None:
    """Their digest. The paths are left out, so that renaming a field lets no invoice through twice."""
    values = [value_at(path, read) for path in flow.unique_by or ()]
    if all(map(is_absent, values)):
        return None
    return digest([None if is_absent(value) else value for value in values], normalize_text)


def digest(values: list[Json], text: Callable[[str], str] = str) -> str:
    """Equal values have equal digests, whatever their spelling (250.00) or their keys' order."""

    def plain(value: Json) -> Json:
        if type(value) is dict:
            return {key: plain(value[key]) for key in sorted(value)}
        if type(value) is list:
            return list(map(plain, value))
        return text(value) if type(value) is str else value

    return sha256(spell(plain(values)).encode()).hexdigest()


def holders(flow_id: int) -> QuerySet[Run]:
    return Run.objects.filter(flow_id=flow_id, holds_values=True)


def refuse_if_held(row: Run, flow: Flow) -> None:
    if row.holds_values and (holder := holders(row.flow_id).filter(unique_values=row.unique_values).first()):
        raise Problem(409, why_refused(flow), run_id=str(holder.id)) from None


def why_refused(flow: Flow) -> str:
    return (
        f"This flow has already been run with the same {names_of_unique_values(flow)}. "
        "Once that run has ended, an author can allow a repeat on its page."
    )


def names_of_unique_values(flow: Flow) -> str:
    phrases = Phrases(flow.model_dump(include={"input"}, exclude_none=True))
    return phrases.setting("uniqueBy", list(flow.unique_by or ()))
