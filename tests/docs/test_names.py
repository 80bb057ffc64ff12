"""The commands, settings, labels, tools and routes that the pages name are those of the code."""

import re
import shlex

import pytest
from drf_spectacular.generators import SchemaGenerator

from flowstudio.project import cli
from flowstudio.tools.registry import signatures
from tests.docs.pages import PAGES, ROOT, blocks, prose, source, spans
from tests.support.settings_in_code import SETTING, settings_in_code

ALL = "\n".join(PAGES.values())
COMMAND = re.compile(r"(?:^|\$\(|bin/|=\S+ )flowstudio ([a-z][^|#)\n]*)", re.MULTILINE)


def listed_commands():
    table = PAGES[ROOT / "docs/administration.md"].partition("## Commands")[2].partition("## Settings")[0]
    return spans(" ".join(re.findall(r"^\| (`.+?) \|", table, re.MULTILINE)))


def command_lines():
    yield from listed_commands()
    for code in [*blocks(ALL, "sh"), *spans(ALL)]:
        for line in COMMAND.findall(re.sub(r"python3 run\.py (?!test|setup)", "flowstudio ", code)):
            yield line.strip()


@pytest.mark.parametrize("line", sorted(set(command_lines())))
def test_a_command_line_parses(line):
    filled_in = line.replace("adopt FILE", "adopt audit.key").replace("ROLE", "admin")
    words = shlex.split(re.sub(r"[\[\]…]", "", filled_in))
    assert words[0] in cli.COMMANDS
    if len(words) > 1 and words != ["user", "add"]:  # otherwise it only names the command
        cli.parse(words)


def test_the_guide_for_admins_lists_every_command():
    assert {line.split()[0] for line in listed_commands()} == set(cli.COMMANDS)


def test_every_setting_is_documented_and_every_documented_one_is_read():
    in_code = settings_in_code()
    assert set(SETTING.findall(ALL)) == in_code
    assert set(SETTING.findall(source("deploy/*"))) <= in_code


def test_every_label_in_bold_is_on_some_screen():
    shown = source("editor_frontend/src/**/*.ts*", "templates/*.html", "flowstudio/tools/families/*.py")
    screens = " ".join(shown.split())
    # A browser checks the tutorial, and the others use bold for emphasis.
    left_out = ("tutorial", "limits", "security", "backups")
    guides = "\n".join(text for path, text in PAGES.items() if path.stem not in left_out)
    labels = {" ".join(label.split()) for label in re.findall(r"\*\*([A-Z][^*]*\w)\*\*", prose(guides))}
    assert labels
    assert {label for label in labels if label not in screens} == set()


def test_every_tool_on_the_page_of_tools_exists():
    named = {span for span in spans(PAGES[ROOT / "docs/tools.md"]) if re.fullmatch(r"[a-z]+\.[a-z]+", span)}
    assert named
    assert named - set(signatures()) == set()


def test_every_call_that_is_written_out_is_in_the_api():
    def shape(path):
        return re.sub(r"{\w+}", "{}", path.removeprefix("/api/v1/"))

    paths = SchemaGenerator().get_schema(public=True)["paths"]
    offered = {(method.upper(), shape(path)) for path, methods in paths.items() for method in methods}
    named = re.findall(r"`(GET|POST|PATCH|DELETE) ([\w{}/-]+/)[?`]", ALL)
    assert named
    assert {(method, shape(path)) for method, path in named} - offered == set()
