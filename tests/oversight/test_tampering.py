import re

import pytest
from django.db import connection, transaction

from flowstudio.audit.verification import AlteredError, verify
from tests.support.claims import paid_claim
from tests.support.flows import flow
from tests.support.history import triggers_lifted
from tests.support.runs import ask

ADMIN = "(SELECT id FROM workspaces_user WHERE name = 'admin')"
CHANGES = {
    "UPDATE checkpoints_answer SET value = replace(value, 'yes', 'no')": "answer by reviewer on the card",
    f"UPDATE checkpoints_answer SET person_id = {ADMIN}": "answer by reviewer",
    f"UPDATE checkpoints_answer SET on_behalf_of_id = {ADMIN}": "answer by reviewer",
    "UPDATE checkpoints_answer SET at = at - 1": "answer by reviewer",
    "UPDATE checkpoints_answer SET comment = NULL": "answer by reviewer",
    "DELETE FROM checkpoints_answer": "answer by reviewer",
    "INSERT INTO checkpoints_answer (checkpoint_id, person_id, value, at) "
    f"SELECT id, {ADMIN}, 'true', 0 FROM checkpoints_checkpoint": "answer by admin .* is not in",
    "DELETE FROM checkpoints_note": "comment by second-reviewer",
    "UPDATE checkpoints_checkpoint SET text = replace(text, '900', '90')": "reviewers were shown",
    "UPDATE checkpoints_checkpoint SET status = 'expired'": "status of the card",
    "UPDATE runs_runpart SET text = replace(text, ':900', ':90')": "state of the run RUN",
    "UPDATE runs_run SET head = replace(head, 'Paid', 'Unpaid')": "result of the run RUN",
    "UPDATE runs_run SET head = replace(head, '\"member\"', '\"admin\"')": "Who started the run RUN",
    'UPDATE runs_run SET head = replace(head, \'"steps":3\', \'"steps":3,"cost":7\')': "cost of the run RUN",
    "UPDATE runs_run SET title = 'Other'": "title, .* of the run RUN",
    "UPDATE runs_run SET finished_at = finished_at + 1": "times of the run RUN",
    # What no longer parses.
    "UPDATE runs_run SET head = '{'": "run RUN .* no longer be read",
    "UPDATE runs_run SET pins = ''": "run RUN .* no longer be read",
    "UPDATE runs_runpart SET text = '[]'": "run RUN .* no longer be read",
    "DELETE FROM runs_runpart": "run RUN .* no longer be read",
    "UPDATE runs_commit SET events = 'x'": "Events 1 to .* of the run RUN",
    "UPDATE checkpoints_answer SET value = 'yes'": "An answer to the card .* no longer be read",
    "UPDATE checkpoints_checkpoint SET label = '{'": "run RUN .* no longer be read",
    "UPDATE checkpoints_checkpoint SET text = ''": "card .* of the run RUN",
    "UPDATE audit_auditrecord SET details = '{' WHERE seq = 9": "Audit record 9 of",
}
# SQLite keeps any value in any column.
WRONG_TYPES = {
    "UPDATE audit_auditrecord SET actor = CAST(x'ff' AS TEXT) WHERE seq = 2": "Audit record 2 of",
    "UPDATE audit_auditrecord SET at = 'soon', salt = x'00' WHERE seq = 2": "Audit record 2 of",
    "UPDATE runs_commit SET last_seq = 'x' WHERE first_seq = 1": "run RUN",
    "UPDATE runs_run SET retry_of = 'x'": "run RUN .* no longer be read",
    "UPDATE flows_flowversion SET created_at = 'x'": "Version 1 of the flow claim",
}


def finding():
    try:
        verify()
    except AlteredError as error:
        return str(error)
    return "Nothing"


def test_verifying_names_each_kind_of_change(runs):
    run = paid_claim(runs)
    for statement, words in (CHANGES | (WRONG_TYPES if connection.vendor == "sqlite" else {})).items():
        with transaction.atomic():
            with triggers_lifted():
                connection.cursor().execute(statement)
            assert re.search(words.replace("RUN", run), finding()), statement
            transaction.set_rollback(True)
    assert verify()["runs"] == 1


def test_verifying_finds_reordered_answers_and_a_removed_card(runs, cast):
    runs.start(flow("vote", ask(quorum=2)))
    (card,) = runs.cards()
    for person in (cast.reviewer, cast.second_reviewer):
        runs.answer(card, "yes", person)
    verify()

    with triggers_lifted():
        connection.cursor().execute("UPDATE checkpoints_answer SET id = -id")
    with pytest.raises(AlteredError, match=r"answer by reviewer .* moved"):
        verify()
    with triggers_lifted():
        for table in ("pendingcardemail", "answer", "checkpoint"):
            connection.cursor().execute(f"DELETE FROM checkpoints_{table}")
    with pytest.raises(AlteredError, match=f"card {card['id']} .* is missing"):
        verify()
