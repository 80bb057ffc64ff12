import hashlib
import uuid

import pytest

from flowstudio.files import access, actions
from flowstudio.files.models import File


def test_a_file_comes_back_as_it_was_sent_and_its_upload_is_audited(cast, api):
    content = bytes(range(256)) * 20_000
    uploaded = api(cast.member).upload("Beleg März.pdf", content).json()
    download = api(cast.member).get(f"files/{uploaded['id']}/content/")

    assert uploaded | {"id": 0} == {
        "id": 0,
        "name": "Beleg März.pdf",
        "size": 5_120_000,
        "mediaType": "application/pdf",
    }
    assert download.getvalue() == content
    assert download["Content-Disposition"] == "attachment; filename*=utf-8''Beleg%20M%C3%A4rz.pdf"
    entry = api(cast.auditor).get("audit/?action=file.uploaded").json()["results"][0]
    assert (entry["actor"], entry["details"]["sha256"]) == ("member", hashlib.sha256(content).hexdigest())


@pytest.mark.parametrize("media_type", ["text/html", "image/svg+xml", "text/javascript"])
def test_a_file_is_never_served_as_a_page(cast, api, media_type):
    uploaded = api(cast.member).upload("page.html", b"<h1>Hello</h1>", media_type).json()
    download = api(cast.member).get(f"files/{uploaded['id']}/content/", headers={"Accept": "text/html"})

    assert download.getvalue() == b"<h1>Hello</h1>"
    assert download["Content-Type"] == "application/octet-stream"
    assert download["Content-Disposition"].startswith("attachment")
    assert download["X-Content-Type-Options"] == "nosniff"
    assert download["Content-Security-Policy"].startswith("sandbox")


@pytest.mark.parametrize(
    ("sent", "kept"),
    [("a\0b.txt", "ab.txt"), ("C:\\\\docs\\\\a.txt", "a.txt"), ("a" * 300 + ".txt", "a" * 251 + ".txt")],
)
def test_an_odd_name_is_tidied_and_an_empty_file_is_kept(cast, api, sent, kept):
    body = f'--b\r\nContent-Disposition: form-data; name="file"; filename="{sent}"\r\n\r\n\r\n--b--\r\n'
    uploaded = api(cast.member).post("files/", body.encode(), content_type="multipart/form-data; boundary=b")

    assert (uploaded.json()["name"], uploaded.json()["size"]) == (kept, 0)


@pytest.mark.parametrize("part", ["", "content/"])
def test_someone_elses_file_reads_as_missing(cast, api, part):
    file_id = api(cast.member).upload("a.txt", b"a").json()["id"]
    missing = api(cast.author).get(f"files/{uuid.uuid4()}/{part}")

    assert missing.status_code == 404
    for person in (cast.author, cast.outsider):
        assert api(person).get(f"files/{file_id}/{part}").content == missing.content


def test_a_grant_opens_a_file_within_its_workspace_only(cast, api, monkeypatch):
    monkeypatch.setattr(access, "grants", [])
    access.grants.append(lambda person, file: "admin" in person.roles)
    path = f"files/{api(cast.member).upload('a.txt', b'a').json()['id']}/"

    assert [api(one).get(path).status_code for one in (cast.admin, cast.author, cast.outsider)] == [
        200,
        404,
        404,
    ]


def test_a_bad_upload_is_refused_and_nothing_is_kept(cast, api, monkeypatch):
    monkeypatch.setattr(actions, "MAX_UPLOAD_BYTES", 10)
    member = api(cast.member)

    assert member.upload("a.txt", b"x" * 11).status_code == 413
    assert member.post("files/", {"file": "x"}).status_code == 415
    assert member.post("files/", b"x", content_type="multipart/form-data").status_code == 400
    assert member.post("files/", b"--b--", content_type="multipart/form-data; boundary=b").status_code == 422
    assert not File.objects.exists()
