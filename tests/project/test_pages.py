import gzip
import json
import re

import pytest

PAGES = ["/", "/flows/", "/flows/pay/", "/flows/pay/start/", "/runs/7/", "/inbox/", "/audit/", "/people/"]


@pytest.fixture
def build(tmp_path, settings):
    manifest = {
        "main": {
            "file": "assets/main.js",
            "isEntry": True,
            "imports": ["shared"],
            "css": ["assets/main.css"],
        },
        "shared": {"file": "assets/shared.js", "imports": ["main"], "css": ["assets/shared.css"]},
        "flow": {"file": "assets/flow.js", "name": "EditorRoute", "imports": ["shared"]},
        "lazy": {"file": "assets/lazy.js"},
    }
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/main.js").write_bytes(b"start();" * 100)
    (tmp_path / "assets/main.js.gz").write_bytes(gzip.compress(b"start();" * 100))
    settings.EDITOR_DIR = tmp_path
    return tmp_path


@pytest.mark.parametrize("path", PAGES)
def test_every_page_needs_a_login_and_then_serves_the_app(cast, client, build, path):
    assert client.get(path).url == f"/accounts/login/?next={path}"
    client.force_login(cast.member)
    page = client.get(path)

    assert all(name in page.text for name in ("main.js", "main.css", "shared.js", "shared.css"))
    assert "lazy.js" not in page.text
    assert ("flow.js" in page.text) == (path == "/flows/pay/")
    assert "csrftoken" in page.cookies


def test_the_editor_is_served_compressed_and_cached(db, client, build):
    script = client.get("/static/editor/assets/main.js", headers={"Accept-Encoding": "gzip"})

    assert gzip.decompress(script.getvalue()) == b"start();" * 100
    assert "immutable" in script["Cache-Control"]


def test_an_editor_that_was_never_built_is_explained(cast, client, build):
    (build / "manifest.json").unlink()
    client.force_login(cast.member)

    assert "has not been built" in client.get("/").text


def test_a_missing_slash_is_added_and_an_unknown_page_says_so(client):
    assert client.get("/runs?status=failed").url == "/runs/?status=failed"
    assert "Page not found" in client.get("/nothing/").text


@pytest.mark.parametrize("path", ["/", "/runs/7/report/", "/forms/any/", "/accounts/login/", "/nothing/"])
def test_every_page_has_a_strict_content_policy(cast, client, build, path):
    client.force_login(cast.member)
    policy = client.get(path)["Content-Security-Policy"].split("; ")

    assert {"default-src 'none'", "script-src 'self'", "form-action 'self'", "base-uri 'none'"} <= set(policy)
    assert "unsafe" not in str(policy)


def test_the_nonce_for_styles_is_new_on_each_page(cast, client, build):
    client.force_login(cast.member)
    pages = [client.get("/"), client.get("/")]
    nonces = [re.search(r' nonce="(.+?)"', page.text)[1] for page in pages]

    assert nonces[0] != nonces[1]
    assert f"style-src 'self' 'nonce-{nonces[0]}';" in pages[0]["Content-Security-Policy"]
