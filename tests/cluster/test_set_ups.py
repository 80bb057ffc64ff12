import pytest
from django.core.exceptions import ImproperlyConfigured

from flowstudio.connections import vault
from flowstudio.connections.actions import rotate_key
from flowstudio.files.bucket_settings import read_storage
from flowstudio.installation.key_files import KEY_FILES
from flowstudio.installation.keys import differing_keys
from flowstudio.project.setting_values import read_redis_url
from flowstudio.web.problems import Problem

DATABASE = {"DATABASE_URL": "postgresql://127.0.0.1/unused"}


@pytest.mark.parametrize(
    ("read", "environment", "message"),
    [
        (read_redis_url, {"REDIS_URL": "redis://127.0.0.1:1"}, "DATABASE_URL is not"),
        (read_redis_url, {"REDIS_URL": "127.0.0.1:1", **DATABASE}, "must look like"),
        (read_redis_url, {"REDIS_URL": "redis://127.0.0.1:port", **DATABASE}, "must look like"),
        (read_redis_url, {"REDIS_URL": "redis://127.0.0.1:1/flows", **DATABASE}, "must look like"),
        (read_storage, {"FLOWSTUDIO_S3_REGION": "north"}, "Set FLOWSTUDIO_S3_BUCKET"),
        (read_storage, {"FLOWSTUDIO_S3_BUCKET": "s3://uploads"}, "only the bucket's name"),
        (read_storage, {"FLOWSTUDIO_S3_BUCKET": "b", "FLOWSTUDIO_S3_ENDPOINT": "store"}, "must look like"),
    ],
)
def test_settings_that_cannot_work_are_refused_by_name(read, environment, message):
    with pytest.raises(ImproperlyConfigured, match=message):
        read(environment)


def test_one_process_loads_no_cluster_library_refuses_a_worker_and_insists_on_its_keys(make_server):
    server = make_server(PYTHONPROFILEIMPORTTIME="1").start()
    server.process.terminate()
    assert server.process.wait(60) == 0
    loaded = {line.rpartition("|")[2].strip() for line in server.log.splitlines()}
    assert "uvicorn" in loaded
    assert not loaded & {"celery", "kombu", "redis", "botocore"}

    del server.environment["PYTHONPROFILEIMPORTTIME"]
    refused = server.command("worker")
    assert (refused.returncode, "set DATABASE_URL and REDIS_URL" in refused.stderr) == (1, True)
    (server.data_dir / "audit.key").unlink()
    refused = server.command("serve", "--port", "0")
    assert (
        refused.returncode,
        f"other keys than these in {server.data_dir}: audit.key." in refused.stderr,
    ) == (
        1,
        True,
    )
    assert server.command("keys", "adopt", "audit.key").returncode == 0
    server.start()


@pytest.fixture
def keys(cast, settings, tmp_path):
    for name in KEY_FILES:
        (tmp_path / name).write_text(f"the-{name}")
    settings.DATA_DIR, settings.CONNECTIONS_KEY_FILE = tmp_path, tmp_path / "connections.key"
    assert differing_keys() == []
    return tmp_path


@pytest.mark.parametrize("name", KEY_FILES)
def test_each_key_is_compared_however_its_file_was_saved(keys, name):
    (keys / name).write_bytes(f"\ufeffthe-{name}\r\n".encode())
    assert differing_keys() == []
    (keys / name).write_text("another")
    assert differing_keys() == [name]


def test_a_copy_of_the_key_from_before_a_rotation_neither_starts_nor_seals(keys, cast):
    vault.add_key()
    assert differing_keys() == []
    rotate_key()
    assert differing_keys() == []
    (keys / "connections.key").write_text("the-connections.key")
    assert differing_keys() == ["connections.key"]
    with pytest.raises(Problem, match="out of date"):
        vault.lock_key(cast.admin.workspace_id)
