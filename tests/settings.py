"""The product's own settings, with a throwaway data folder and database."""

import atexit
import os
import shutil
import tempfile
import uuid

os.environ["FLOWSTUDIO_DATA_DIR"] = _folder = tempfile.mkdtemp(prefix="flowstudio-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from flowstudio.project.settings import *  # noqa: E402, F403
from flowstudio.project.settings import DATABASES  # noqa: E402

# A file rather than memory, so that threads share it; a name of its own, so that test runs can overlap.
_on_sqlite = DATABASES["default"]["ENGINE"].endswith("sqlite3")
DATABASES["default"]["TEST"] = {
    "NAME": f"{_folder}/test.sqlite3" if _on_sqlite else f"test_{uuid.uuid4().hex}"
}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
