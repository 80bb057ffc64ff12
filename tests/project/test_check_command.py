import json
import os
import subprocess
import sys

import pytest

from flowstudio.project.cli import main
from tests.support.definitions import ask, call, done, flow, says, tool


@pytest.fixture
def run_check(tmp_path, capsys):
    def run(content, *options):
        file = tmp_path / "flow.json"
        if content is not None:
            file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return main(["check", str(file), *options]), capsys.readouterr()

    return run


def test_warnings_alone_do_not_fail_the_check(run_check):
    status, printed = run_check(flow(ask("c", timeoutMs=172_800_000), done(), done("lost")))
    assert status == 0
    assert printed.out.splitlines() == [
        "warning: Nothing leads to “Finish”, so it never runs. [unreachable at /steps/2]",
        "0 errors, 1 warning.",
        "Worst case: 1 step, 0 model calls, 1 answer, 2 days waiting.",
    ]


def test_json_gives_the_faults_and_the_bounds(run_check):
    status, printed = run_check(flow(says("{{nothing}}")), "--json")
    answer = json.loads(printed.out)
    assert status == 1
    assert [(one["code"], one["step"], one["at"]) for one in answer["faults"]] == [
        ("unknown-value", "end", "/steps/0/message")
    ]
    assert answer["bounds"] == {"steps": 0, "modelCalls": 0, "humanAnswers": 0, "waitingMs": 0}


def test_a_scenario_or_an_export_brings_the_flows_that_it_calls(run_check):
    caller, child = flow(call("c", "child")), flow(done(), id="child", input=None)
    assert run_check(caller)[0] == 1
    assert run_check({"flow": caller, "flows": {"child": child}})[0] == 0
    assert (
        run_check({"flowstudioExport": 1, "flows": [{"definition": caller}, {"definition": child}]})[0] == 0
    )
    assert run_check({"flowstudioExport": 1, "flows": [{"definition": caller}]})[0] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(run_check, encoding):
    assert run_check(json.dumps(flow(done()), indent=1).replace("\n", "\r\n").encode(encoding))[0] == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b'{"id": ', "not valid JSON"), (b'{"id": "\xe9"}', "not UTF-8")],
)
def test_an_unreadable_file_is_refused_with_the_cause(run_check, content, cause):
    status, printed = run_check(content, "--json")
    assert status == 1
    assert cause in printed.err
    assert cause in json.loads(printed.out)["faults"][0]["message"]


def test_checking_loads_no_django(tmp_path):
    (tmp_path / "flow.json").write_text(json.dumps(flow(done())))
    program = (
        "import sys; from flowstudio.project.cli import main; sys.exit(main() or 'django' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program, "check", tmp_path / "flow.json"]).returncode == 0


def test_a_locale_that_cannot_spell_a_message_still_gets_it(tmp_path):
    (tmp_path / "flow.json").write_text(json.dumps(flow(done(), done("Zoë"))))
    command = [sys.executable, "-m", "flowstudio", "check", tmp_path / "flow.json", "--json"]
    ended = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert json.loads(ended.stdout)["faults"][0]["step"] == "Zoë"


FINANCE = {"name": "Finance", "approvers": {"groups": ["Finance"]}}
PAYS = flow(tool("pay", {"connection": "bank", "method": "POST", "url": "payments"}, "http.request"))


@pytest.mark.parametrize(
    "file",
    [
        {"flow": PAYS, "rules": [FINANCE]},
        {"flow": PAYS, "rules": {"bank": [FINANCE]}},
        {"flow": PAYS, "connections": [{"name": "bank", "rules": [FINANCE]}]},
        {"flow": flow(call("pay", "child")), "flows": {"child": PAYS | {"input": None}}, "rules": [FINANCE]},
        PAYS | {"rules": [FINANCE]},
    ],
)
def test_the_flow_is_held_to_the_rules_in_its_file(run_check, file):
    status, printed = run_check(file, "--json")
    [fault] = json.loads(printed.out)["faults"]
    assert (status, fault["code"], fault["breach"]["route"]) == (1, "unapproved", ["pay"])


def test_the_rules_of_another_connection_do_not_hold_and_those_of_a_table_do(run_check):
    assert run_check({"flow": PAYS, "rules": {"shop": [FINANCE]}})[0] == 0
    deletes = flow(tool("drop", {"table": "suppliers", "key": "A"}, "rows.delete"))
    assert run_check({"flow": deletes})[0] == 0
    assert run_check({"flow": deletes, "tables": [{"id": "suppliers", "rules": [FINANCE]}]})[0] == 1


def test_a_rule_that_cannot_be_read_fails_the_check(run_check):
    status, printed = run_check({"flow": PAYS, "rules": {"bank": [FINANCE | {"count": 0}]}})
    assert status != 0
    assert "The rules of the connection “bank” cannot be read at “0/count”" in printed.err


def test_a_scenario_is_simulated_under_its_rules(tmp_path):
    file = tmp_path / "scenario.json"
    scenario = {"flow": PAYS | {"input": None}, "rules": [FINANCE], "expect": {"errorKind": "unapproved"}}
    file.write_text(json.dumps(scenario))
    assert main(["simulate", str(file)]) == 0
