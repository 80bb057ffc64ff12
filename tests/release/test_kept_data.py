"""What each release stored must keep working. Its folder is never written again once it is out."""

import pytest

from tests.release.waiting_runs import RELEASES, STAND_INS, copy_of, finish, readdress

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@every_release
def test_a_releases_data_folder_opens_and_all_its_runs_finish(release, installation, service, model):
    server = installation()
    copy_of(release, server.data_dir, service, model)

    finish(release, server, service, model)


@every_release
def test_a_releases_backup_is_restored_and_all_its_runs_finish(release, installation, service, model):
    server = installation()
    restored = server.command("restore", str(release / "data.backup"), "--no-ask-first")
    assert restored.returncode == 0, restored.stderr
    assert "Warning: 10 unfinished runs" in restored.stdout
    readdress(server.data_dir, STAND_INS, (service.url, model.url))

    finish(release, server, service, model)
