import os
import subprocess
import sys

import pytest

from flowstudio.language import codec
from flowstudio.project.cli import main
from tests.support.flows import expense


def scenario(name, amount, **more):
    return codec.dumps({"name": name, "flow": expense(), "input": {"amount": amount}, "outcomes": {}} | more)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_prints_one_result_a_line(tmp_path, capsys, encoding):
    path = tmp_path / "tests.jsonl"
    lines = [
        scenario("Zoë\u2028", 5, expect={"outcome": "paid"}),
        "",
        scenario("large", 900),
        scenario("bad", "x"),
    ]
    path.write_bytes("\r\n".join(lines).encode(encoding))
    assert main(["simulate", str(path), "--json"]) == 0
    results = [codec.loads(line) for line in capsys.readouterr().out.rstrip().split("\n")]
    expected = [("Zoë\u2028", "completed"), ("large", "waiting"), ("bad", "invalid")]
    assert [(result["name"], result["status"]) for result in results] == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            scenario("a", 5, expect={"outcome": "refused"}),
            "Expected the outcome to be “refused”, but it was “paid”",
        ),
        (scenario("a", 5, expect={"outcom": "paid"}), "/expect/outcom"),
        (scenario("a", 5) + "\n{", "line 2: This is not valid JSON"),
        ("", "holds no scenario"),
    ],
    ids=["mismatch", "misspelt", "broken", "empty"],
)
def test_it_fails_and_says_why(tmp_path, capsys, text, words):
    path = tmp_path / "tests.jsonl"
    path.write_text(text, encoding="utf-8")
    assert main(["simulate", str(path)]) == 1
    assert words in "".join(capsys.readouterr())


def test_it_prints_any_script_whatever_the_locale(tmp_path):
    path = tmp_path / "test.json"
    path.write_text(scenario("Zoë", 5), encoding="utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    printed = subprocess.check_output([sys.executable, "-m", "flowstudio", "simulate", path], env=environment)
    assert "ok   Zoë: completed (paid)" in printed.decode()
