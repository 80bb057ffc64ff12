"""`python -m tests.release.freeze` writes the folder with this release's contract and sample data."""

import json
import shutil
import sqlite3
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from tests.release import surface, waiting_runs
from tests.support.model_server import ModelServer
from tests.support.server import Server
from tests.support.service import Service

HERE = Path(__file__).parent
EMBEDDED = {"DATABASE_URL": "", "REDIS_URL": "", "FLOWSTUDIO_PRIVATE_HOSTS": "127.0.0.1"}


def freeze(server, target):
    service, model = Service(), ModelServer()
    facts = waiting_runs.make(server, service, model)
    waiting_runs.readdress(server.data_dir, (service.url, model.url), waiting_runs.STAND_INS)
    with closing(sqlite3.connect(server.data_dir / "flowstudio.sqlite3")) as database:
        # Most tables hold a row or none, so small pages make the file a fraction of the size.
        database.executescript(
            "PRAGMA journal_mode=DELETE; PRAGMA page_size=512; VACUUM; PRAGMA journal_mode=WAL"
        )
    shutil.copytree(server.data_dir, target / "data", ignore=shutil.ignore_patterns("*.lock"))
    backup = server.command("backup", str(target / "data.backup"))
    assert backup.returncode == 0, backup.stderr
    write(target / "facts.json", facts)


def describe(server, target):
    ann = server.add_user("ann", "admin")
    server.start()
    for name, path in {"openapi.json": "schema/", "flow.schema.json": "flow-schema/"}.items():
        write(target / name, json.loads(ann.api.get(path).raise_for_status().content))
    write(target / "surface.json", surface.describe())


def write(path, value):
    path.write_text(json.dumps(value, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    release = HERE / tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text())["project"]["version"]
    with tempfile.TemporaryDirectory() as scratch:
        for step in (freeze, describe):
            (folder := Path(scratch) / step.__name__).mkdir()
            with closing(Server(folder, EMBEDDED)) as installation:
                step(installation, Path(scratch) / "release")
        shutil.rmtree(release, ignore_errors=True)
        shutil.copytree(Path(scratch) / "release", release)
    print(f"Wrote {release}.")
