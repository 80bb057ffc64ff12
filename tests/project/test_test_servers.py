"""The servers of all the other tests. Were each to start afresh, CI would only get slower, unnoticed."""

from pathlib import Path

import pytest

from tests.support.forks import CAN_FORK

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="Servers are forked only on Linux.")


@pytest.mark.parametrize(
    ("environment", "module"),
    [({}, "tests.support.preloaded"), ({"FLOWSTUDIO_SCRIPTS": "{}"}, "flowstudio")],
)
def test_a_server_is_a_fork_unless_the_imports_read_what_it_sets(make_server, environment, module):
    server = make_server(**environment).start()

    assert Path(f"/proc/{server.process.pid}/cmdline").read_text().split("\0")[2] == module
