import time

import pytest


def eventually(look, what="it"):
    """What `look` gives once that is truthy. The patience is for a loaded machine, not a measure of speed."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        if found := look():
            return found
        time.sleep(0.03)
    pytest.fail(f"Gave up waiting for {what}.")


def run_once(client, run_id, *statuses):
    def look():
        run = client.get(f"runs/{run_id}/").json()
        return run["status"] in statuses and run

    return eventually(look, f"the run to be {' or '.join(statuses)}")
