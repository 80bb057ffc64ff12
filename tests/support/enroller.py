"""`flowstudio user add` for many servers from one process: starting Django takes longer than most tests.

It reads `[database, arguments]` a line, and answers `[status, output]`. The servers share its keys.
"""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout

from django.db import connection

from flowstudio.project.cli import main
from flowstudio.project.startup import load_django

if __name__ == "__main__":
    load_django()
    from django.contrib.auth.hashers import PBKDF2PasswordHasher

    PBKDF2PasswordHasher.iterations = 1
    connection.settings_dict["OPTIONS"].pop("pool", None)
    for line in sys.stdin:
        connection.settings_dict["NAME"], arguments = json.loads(line)
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            status = main(arguments)
        connection.close()
        print(json.dumps([status, output.getvalue()]), flush=True)
