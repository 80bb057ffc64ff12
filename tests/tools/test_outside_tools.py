"""Files, mail, chat and programs, each performed for a real run."""

import asyncio
import io
import subprocess
import sys
import uuid

import docx
import pytest

from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.runs.worker.performing import perform
from flowstudio.tools import registry
from tests.files.test_sheets import APRIL, book_of
from tests.support.flows import flow

pytestmark = pytest.mark.django_db(transaction=True)
FILE = [{"name": "file", "type": "file"}]


def use(tool, name="use", **more):
    return {"name": name, "kind": "tool", "tool": tool, "assignTo": name} | more


def finish(runs, run):
    claims = runs.work()
    while claims:
        claims = claims[1:] + runs.send(claims[0], asyncio.run(perform(claims[0])))
    return runs.get(run)


def call(tool, **given):
    return asyncio.run(registry.perform(tool, given, registry.ToolCall(1, str(uuid.uuid4()), "key", 20_000)))


def test_a_spreadsheet_is_read_written_mailed_and_handed_to_its_starter(runs, api, cast, mailbox):
    file = api(cast.member).upload("in.csv", b"code;sum\n007;1,5\n").json()["id"]
    email = {"to": "Ann <a@example.com>; b@example.com", "subject": "Hi\r\nBcc: x@example.com", "text": "Zoë"}
    steps = [
        use("table.read", "rows", input={"file": "{{$.file}}"}, next="out"),
        use("table.write", "out", input={"rows": "{{$.rows}}", "name": "../out.csv"}, next="mail"),
        use("email.send", "mail", input=email | {"attachments": ["{{$.out.file}}"]}, next="end"),
        {"name": "end", "kind": "done", "output": "{{$.out.file}}"},
    ]
    mailbox.refusals["b@example.com"] = "550 Unknown"
    run = finish(runs, runs.start(flow("f", *steps, input=FILE), {"file": file}, by=cast.member))

    assert codec.dumps(run["state"]["rows"]) == '[{"code":"007","sum":1.5}]'
    assert run["state"]["mail"] == {"accepted": ["a@example.com"], "refused": ["b@example.com"]}
    (mail,) = mailbox.received
    assert (mail.recipients, mail["Subject"], mail["Bcc"]) == (
        ["a@example.com"],
        "Hi Bcc: x@example.com",
        None,
    )
    download = b"".join(api(cast.member).get(f"files/{run['output']}/content/").streaming_content)
    assert (
        download
        == next(mail.iter_attachments()).get_payload(decode=True)
        == b"\xef\xbb\xbfcode,sum\r\n'007,1.5\r\n"
    )
    assert api(cast.reviewer).get(f"files/{run['output']}/content/").status_code == 404


def test_a_tool_cannot_read_a_file_that_is_only_named_in_the_state(runs, api, cast):
    theirs = api(cast.member).upload("secret.csv", b"a\n1\n").json()["id"]
    run = finish(
        runs, runs.start(flow("f", use("table.read", input={"file": "{{$.file}}"})), {"file": theirs})
    )
    assert "no such file in this run" in run["error"]["message"]


def word_file():
    document, content = docx.Document(), io.BytesIO()
    document.add_paragraph("Invoice for Zoë")
    first, second = document.add_table(1, 2).rows[0].cells
    first.text, second.text = "Total", "250.10"
    document.save(content)
    return content.getvalue()


PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 44>> stream
BT /F 12 Tf 10 50 Td (Total 250.10) Tj ET
endstream endobj
trailer <</Root 1 0 R>>"""


def test_a_documents_text_is_read_and_anything_else_is_refused(runs):
    runs.publish(flow("f", use("document.text", input={"file": "{{$.file}}"}), input=FILE))
    read = []
    for content in (word_file(), PDF, PDF.replace(b"Total 250.10", b" " * 12), b"%PDF-1.4 broken", b"plain"):
        run = finish(runs, runs.start("f", {"file": runs.author.upload("a", content).json()["id"]}))
        read.append(run["error"]["message"] if run["error"] else run["state"]["use"]["text"])
    assert read[:2] == ["Invoice for Zoë\nTotal\t250.10", "Total 250.10"]
    assert [
        words in text for words, text in zip(("no text", "damaged", "neither"), read[2:], strict=True)
    ] == [True] * 3


def test_an_email_needs_a_mail_server_and_real_addresses(settings, mailbox):
    with pytest.raises(StepError, match="not a list of email addresses"):
        call("email.send", to="a@example.com\nBcc: b@example.com", subject="s", text="t")
    settings.MAIL_SERVER = None
    with pytest.raises(StepError, match="No mail server"):
        call("email.send", to="a@example.com", subject="s", text="t")
    assert mailbox.received == []


def test_a_chat_message_stays_text_and_its_address_stays_secret(runs, api, cast, service):
    for kind, status in (("slack", 200), ("teams", 404)):
        url = service.on(
            f"/hooks/secret-{kind}-path", status, f"No {service.url}/hooks/secret-teams-path".encode()
        )
        body = {"name": kind, "kind": kind, "settings": {}, "secrets": {"webhookUrl": url}}
        assert api(cast.admin).post("connections/", body).status_code == 201
    steps = [
        use("chat.send", kind, input={"connection": kind, "text": "<!channel> *now*"}, next=following)
        for kind, following in (("slack", "teams"), ("teams", None))
    ]
    run = finish(runs, runs.start(flow("f", *steps)))
    slack, teams = (codec.loads(request.body) for request in service.received)
    assert slack == {"text": "&lt;!channel&gt; *now*", "mrkdwn": False}
    assert teams["attachments"][0]["content"]["body"][0]["inlines"][0]["text"] == "<!channel> *now*"
    assert "404" in run["error"]["message"]
    assert "secret-teams-path" not in run["error"]["message"]


def test_only_a_registered_script_runs_and_it_gets_data_but_none_of_our_settings(monkeypatch):
    code = "import os, sys; data = input(); print(data, os.environ.get('SECRET')); sys.exit('bad' in data)"
    monkeypatch.setenv("FLOWSTUDIO_SCRIPTS", codec.dumps({"lint": {"command": [sys.executable, "-c", code]}}))
    monkeypatch.setenv("SECRET", "s")
    assert call("script.check", script="lint", data="$(id)") == {"passed": True, "report": "$(id) None"}
    assert call("script.check", script="lint", data=["bad"]) == {"passed": False, "report": '["bad"] None'}
    with pytest.raises(StepError, match="has not listed “echo”"):
        call("script.check", script="echo")


def test_a_script_past_its_time_is_ended(runs, monkeypatch):
    slow = {"slow": {"command": [sys.executable, "-c", "import time; time.sleep(600)"]}}
    monkeypatch.setenv("FLOWSTUDIO_SCRIPTS", codec.dumps(slow))
    run = finish(runs, runs.start(flow("f", use("script.check", input={"script": "slow"}, timeoutMs=300))))
    assert run["error"]["kind"] == "timeout"


@pytest.fixture
def git(tmp_path, monkeypatch):
    def git(*arguments):
        return subprocess.check_output(["git", "-C", tmp_path, *arguments], text=True).strip()

    git("init", "--quiet", "--initial-branch=main")
    monkeypatch.setenv(
        "FLOWSTUDIO_REPOSITORIES", codec.dumps({"r": {"path": str(tmp_path), "branches": ["flow/*"]}})
    )
    return git


def commit(path, content="x", **more):
    return call(
        "git.commit", repository="r", message="--amend", files=[{"path": path, "content": content}], **more
    )


def test_a_commit_holds_only_the_given_files(git, tmp_path):
    first = commit("docs/a.md")
    assert first == {"committed": True, "sha": git("rev-parse", "main"), "branch": "main"}
    assert commit("docs/a.md") == first | {"committed": False}
    (tmp_path / "staged").write_text("theirs")
    git("add", "staged")
    commit("docs/a.md", "y")
    assert commit("-b", branch="flow/1")["branch"] == "flow/1"
    assert git("ls-tree", "-r", "--name-only", "flow/1").split() == ["-b", "docs/a.md"]
    assert ((tmp_path / "docs/a.md").read_text(), git("status", "--short")) == ("y", "A  staged")


def test_a_commit_stays_inside_its_repository_and_overwrites_no_local_edit(git, tmp_path):
    sha = commit("a")["sha"]
    (tmp_path / "a").write_text("edited")
    refused = [{"path": path} for path in ("../x", "/x", ".git/config", ".GIT/x", "a/b")]
    for given in [*refused, {"path": "b", "branch": "release"}, {"path": "a", "content": "y"}]:
        with pytest.raises(StepError):
            commit(**given)
    assert (git("rev-parse", "main"), (tmp_path / "a").read_text()) == (sha, "edited")


def test_a_spreadsheet_is_read_from_the_sheet_that_has_the_columns(runs):
    file = runs.author.upload("in.xlsx", book_of(Rates=[["Country", "Rate"]], April=APRIL)).json()["id"]
    step = use("table.read", "rows", input={"file": "{{$.file}}", "columns": ["amount"]})
    run = finish(runs, runs.start(flow("f", step, input=FILE), {"file": file}))
    assert run["state"]["rows"] == [{"amount": 5}]


def test_a_spreadsheets_header_can_be_chosen_and_the_run_is_told_what_was_left_out(runs):
    file = runs.author.upload("in.csv", b"a,5\nb,6\nTotal,11\n").json()["id"]
    step = use("table.read", input={"file": "{{$.file}}", "headerRow": 0})
    run = finish(runs, runs.start(flow("f", step, input=FILE), {"file": file}))
    assert run["state"]["use"] == [{"Column 1": "a", "Column 2": 5}, {"Column 1": "b", "Column 2": 6}]
    assert [event["message"] for event in runs.events(run["id"]) if event["type"] == "notice"] == [
        "“in.csv”: Row 3 was left out. It is a total of the rows above it. It holds: Total · 11"
    ]
