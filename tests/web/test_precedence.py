import threading

from flowstudio.database import precedence


def giving_way():
    thread = threading.Thread(target=precedence.give_way, daemon=True)
    thread.start()
    return thread


def test_bulk_work_waits_until_the_answer_is_done(monkeypatch):
    monkeypatch.setattr(precedence, "_HEAD_START_SECONDS", 600)
    with precedence.going_first():
        bulk = giving_way()
        bulk.join(0.05)
        assert bulk.is_alive()
    bulk.join(60)
    assert not bulk.is_alive()


def test_an_answer_that_is_stuck_loses_its_head_start():
    with precedence.going_first():
        bulk = giving_way()
        bulk.join(60)
        assert not bulk.is_alive()
