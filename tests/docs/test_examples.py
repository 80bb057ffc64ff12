import shlex
import subprocess

import pytest

from flowstudio.engine import simulate
from flowstudio.language import codec
from flowstudio.tools.registry import signatures
from tests.docs.pages import PAGES, ROOT, blocks
from tests.support.definitions import faults
from tests.support.server import COMMAND

EXAMPLES = [codec.read(block) for text in PAGES.values() for block in blocks(text, "json")]
SCENARIOS = [example for example in EXAMPLES if {"flow", "steps"} & set(example)]


@pytest.mark.parametrize("example", SCENARIOS, ids=lambda example: example["name"])
def test_a_flow_has_no_fault_and_ends_as_its_page_says(example):
    assert example["expect"]
    assert faults(example["flow"]) == []
    assert simulate(example, signatures()).mismatches == []


def test_the_example_of_a_connection_is_accepted(api, cast):
    [example] = [example for example in EXAMPLES if "secrets" in example]
    assert api(cast.admin).post("connections/", example).status_code == 201


@pytest.mark.needs("curl")
@pytest.mark.needs("jq")
def test_the_shell_example_of_the_api_prints_what_its_comment_says(server):
    [script] = blocks(PAGES[ROOT / "docs/api.md"], "sh")
    installed = f'flowstudio() {{ {shlex.join(COMMAND)} "$@"; }}\n'
    ran = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", installed + script.replace("http://127.0.0.1:8000", server.url)],
        env=server.environment | {"no_proxy": "*"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert (ran.returncode, ran.stdout) == (0, script.rpartition("# ")[2]), ran.stderr
