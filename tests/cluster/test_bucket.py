"""Uploads in S3, against moto's server on loopback."""

import asyncio
import os
import threading

import pytest
from django.core.files.storage import default_storage

from flowstudio.files.bucket_settings import read_storage
from flowstudio.files.models import File
from flowstudio.runs.worker.performing import perform
from tests.support.flows import flow

CSV = b"name,amount\nAda,250.15\n"


@pytest.fixture(scope="module")
def endpoint():
    from moto.server import create_backend_app
    from werkzeug.serving import make_server

    server = make_server("127.0.0.1", 0, create_backend_app("s3"), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


@pytest.fixture
def bucket(endpoint, settings, monkeypatch):
    """Not yet made."""
    given = {
        "AWS_ACCESS_KEY_ID": "id",
        "AWS_SECRET_ACCESS_KEY": "secret",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    for name, value in (given | {"NO_PROXY": "127.0.0.1"}).items():
        monkeypatch.setenv(name, value)
    named = {
        "BUCKET": f"b{os.urandom(4).hex()}",
        "ENDPOINT": endpoint,
        "REGION": "us-east-1",
        "PREFIX": "/up/",
    }
    storage = read_storage({f"FLOWSTUDIO_S3_{name}": value for name, value in named.items()})
    settings.STORAGES = settings.STORAGES | {"default": storage}
    return default_storage.bucket


def work(runs, definition, given):
    run = runs.start(definition, given)
    claims = runs.work()
    while claims:
        claims = runs.send(claims[0], asyncio.run(perform(claims[0])))
    return runs.get(run)


@pytest.mark.django_db(transaction=True)  # tools read files on other threads
def test_files_are_kept_and_read_in_the_bucket(bucket, runs):
    bucket.create()
    author, picture = runs.author, b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 5_000
    large = author.upload("scan.png", picture).json()["id"]
    assert author.get(f"files/{large}/content/").getvalue() == picture
    assert author.get(f"files/{large}/preview/").getvalue() == picture
    [stored] = bucket.objects.all()
    assert stored.key == f"up/{File.objects.get().content.name}"
    stored.delete()
    assert author.get(f"files/{large}/content/").status_code == 410

    read = {"name": "read", "kind": "tool", "tool": "table.read", "input": {"file": "{{$.sheet}}"}}
    write = {"name": "write", "kind": "tool", "tool": "table.write", "assignTo": "made"}
    steps = (
        read | {"assignTo": "rows", "next": "write"},
        write | {"input": {"rows": "{{$.rows}}", "format": "csv"}},
    )
    copying = flow("copy", *steps, input=[{"name": "sheet", "type": "file"}])
    run = work(runs, copying, {"sheet": author.upload("in.csv", CSV).json()["id"]})
    assert b"Ada,250.15" in author.get(f"files/{run['state']['made']['file']}/content/").getvalue()
    assert len(list(bucket.objects.all())) == 2


def test_storage_that_fails_is_named_and_leaves_no_row(bucket, runs, caplog):
    refused = runs.author.upload("in.csv", CSV)
    assert (refused.status_code, "file storage" in refused.json()["detail"]) == (503, True)
    assert "NoSuchBucket" in caplog.text
    assert not File.objects.exists()
