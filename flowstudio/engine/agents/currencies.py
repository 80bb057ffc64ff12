"""A model gets an amount as a plain number, so the task names its currency separately."""

from collections.abc import Iterable

from flowstudio.engine.core import state
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Frame
from flowstudio.language.money import EACH_ITEM
from flowstudio.language.paths import Path, format_path, parse_path
from flowstudio.language.templates import parse_template, spell
from flowstudio.language.values import is_absent, is_number


def section(
    context: ExecutionContext, frame: Frame, texts: Iterable[str | None], reads: Iterable[str] = ()
) -> str:
    """What follows a task that was made of those templates and paths. Empty if they hold no money."""
    if not (currencies := context.flow_of(frame).currencies.get(frame.step)):
        return ""
    pieces = [piece for text in texts if text for piece in parse_template(text).pieces]
    read, lines = state.reader(context, frame), []
    given = {piece for piece in (*pieces, *map(parse_path, reads)) if isinstance(piece, Path)}
    there = {path.keys for path in given if not is_absent(read(path))}
    for path, currency in currencies.items():
        if not any(path.keys[:depth] in there for depth in range(len(path.keys) + 1)):
            continue
        name = format_path(path).replace(f'["{EACH_ITEM}"]', f".{EACH_ITEM}")
        if is_number(amount := read(path)):
            lines.append(f"- {name} ({spell(amount)}) is in {currency}")
        elif EACH_ITEM in path.keys:
            lines.append(f"- {name} is in {currency}")
    return "\n\n## Currencies\n\n" + "\n".join(lines) if lines else ""
