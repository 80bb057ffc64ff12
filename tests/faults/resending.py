"""The `flowstudio` command, broken on purpose: after a crash it sends a claimed payment again."""

import sys

from flowstudio.project.cli import main
from flowstudio.project.startup import load_django

if __name__ == "__main__":
    load_django()
    from flowstudio.runs import driving

    assert callable(driving._refusal)
    driving._refusal = lambda *_: None
    sys.exit(main())
