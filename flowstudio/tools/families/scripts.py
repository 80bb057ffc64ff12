"""`script.check`: runs a command that the operator registered. A flow gives it data, never arguments."""

import tempfile

from pydantic import Field

from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.values import Json
from flowstudio.tools.declaration import ToolCall, ToolData, outside_tool
from flowstudio.tools.programs import ProgramEntry, ProgramSetting, run_program


class Script(ProgramEntry):
    command: list[str] = Field(min_length=1)
    folder: str | None = None  # left out, an empty one of its own
    repeatable: bool = False


SCRIPTS = ProgramSetting("FLOWSTUDIO_SCRIPTS", Script, '{"name": {"command": ["program", "argument"]}}')


class Check(ToolData):
    script: str = SCRIPTS.field("Check")
    data: Json = Field(None, title="What to check", description="Text as it is, and anything else as JSON.")


class Verdict(ToolData):
    passed: bool = Field(title="Passed", description="Whether the check found nothing wrong.")
    report: str = Field(title="Report", description="What the check printed.")


async def _check(given: Check, call: ToolCall) -> Verdict:
    script = SCRIPTS.find(given.script)
    text = "" if given.data is None else given.data if type(given.data) is str else codec.dumps(given.data)
    variables = {"FLOWSTUDIO_IDEMPOTENCY_KEY": call.key}
    with tempfile.TemporaryDirectory() as scratch:
        folder = script.folder or scratch
        finished = await run_program(script.command, folder=folder, given=text.encode(), variables=variables)
    if finished.status < 0:
        raise StepError("interrupted", "The check was ended from outside before it had finished.")
    return Verdict(passed=finished.status == 0, report=finished.output)


def _repeatable(given: Json) -> bool:
    try:
        return type(given) is dict and SCRIPTS.find(str(given.get("script"))).repeatable
    except StepError:
        return False


TOOLS = [
    outside_tool(
        name="script.check",
        title="Run a check",
        description="Runs a program that whoever runs Flowstudio has set up, and gives its verdict.",
        takes=Check,
        gives=Verdict,
        work=_check,
        repeatable=_repeatable,
    )
]
