import io
import json
import random
import shutil
from dataclasses import replace
from zipfile import ZipFile

import pytest

from flowstudio.project.backups.archive import read_backup, write_backup
from flowstudio.project.cli import CommandError, main
from tests.release.waiting_runs import RELEASES

GOOD = RELEASES[-1] / "data.backup"


def rewritten(change=lambda manifest: None, **entries):
    with ZipFile(GOOD) as good, ZipFile(copy := io.BytesIO(), "w") as archive:
        contents = {name: good.read(name) for name in good.namelist()} | entries
        change(manifest := json.loads(contents["flowstudio.json"]))
        for name, content in (contents | {"flowstudio.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return copy.getvalue()


def other_zip():
    with ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("notes.txt", "Hello")
    return file.getvalue()


def everything_in(path):
    with read_backup(path) as (contents, _):
        files = [contents.open_file(name).read() for name in contents.file_names()]
        return (
            contents.migrations,
            contents.keys,
            [list(contents.rows(one)) for one in contents.tables],
            files,
        )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "is not a Flowstudio backup"),
        (other_zip, "is not a Flowstudio backup"),
        (lambda: (GOOD.parent / "data/flowstudio.sqlite3").read_bytes(), "is not a Flowstudio backup"),
        (lambda: GOOD.read_bytes()[:-30], "is damaged or cut off"),
        (lambda: GOOD.read_bytes()[:5000], "is damaged or cut off"),
        (lambda: rewritten(lambda one: one["keys"].update({"../other": "x"})), "is damaged or cut off"),
        (lambda: rewritten(lambda one: one.update(format=2, release="9.0")), "newer release, Flowstudio 9.0"),
        (lambda: rewritten(lambda one: one["migrations"].append(["runs", "9999_later"])), "newer release"),
    ],
)
def test_a_bad_file_is_explained(content, cause, tmp_path, capsys, settings):
    (path := tmp_path / "backup").write_bytes(content())
    before = set(settings.DATA_DIR.iterdir())

    assert main(["restore", str(path)]) == 1
    assert (cause in capsys.readouterr().err, set(settings.DATA_DIR.iterdir())) == (True, before)


def test_a_changed_byte_is_refused_unless_it_changes_nothing(tmp_path):
    good, path, chance = GOOD.read_bytes(), tmp_path / "backup", random.Random(1)
    truth, refused = everything_in(GOOD), 0
    for place in chance.sample(range(len(good)), 60):
        path.write_bytes(good[:place] + bytes([good[place] ^ 1 << chance.randrange(8)]) + good[place + 1 :])
        try:
            assert everything_in(path) == truth
        except CommandError:
            refused += 1
    assert refused > 30


def test_a_restore_that_fails_half_way_changes_nothing(installation, tmp_path):
    server = installation()
    shutil.copytree(GOOD.parent / "data", server.data_dir)
    (server.data_dir / "totp.key").write_text("another")
    (path := tmp_path / "backup").write_bytes(rewritten(**{"tables/workspaces_user.jsonl": b""}))

    def stored():
        files = (one for one in server.data_dir.rglob("*") if one.suffix in (".sqlite3", ".key", ""))
        return {one: one.is_file() and one.read_bytes() for one in files}

    before = stored()
    refused = server.command("restore", str(path), "--replace")

    assert (refused.returncode, "invalid foreign key" in refused.stderr) == (1, True)
    assert stored() == before


def test_a_backup_replaces_only_a_backup_and_only_when_it_is_whole(tmp_path):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (notes := tmp_path / "notes.txt").write_text("Mine")
    with read_backup(GOOD) as (contents, _):
        for _ in range(2):
            write_backup(contents, tmp_path / "backup")
        with pytest.raises(CommandError, match="No space left"):
            write_backup(replace(contents, open_file=full_disk), tmp_path / "backup")
        with pytest.raises(CommandError, match="is not a backup"):
            write_backup(contents, notes)

    assert (everything_in(tmp_path / "backup"), notes.read_text()) == (everything_in(GOOD), "Mine")
    assert sorted(one.name for one in tmp_path.iterdir()) == ["backup", "notes.txt"]
