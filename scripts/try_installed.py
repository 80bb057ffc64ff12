"""Shows that an installed Flowstudio serves its pages. Run it with the Python that it is installed in."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx


def sign_up_and_load_pages(link: str) -> None:
    with httpx.Client(base_url=link.partition("/accounts/")[0], follow_redirects=True, timeout=60) as browser:
        form = browser.get(link).raise_for_status()
        fields = {"name": "ann", "password": "a long password"}
        app = browser.post(link, data={**fields, "csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assert 'id="root"' in app.raise_for_status().text, app.text
        assets = re.findall(r'"(/static/[^"]+)"', form.text + app.text)
        served = {asset: browser.get(asset).raise_for_status() for asset in assets}
        editor = [answer for asset, answer in served.items() if asset.startswith("/static/editor/")]
        assert any(answer.headers.get("Content-Encoding") for answer in editor), "Nothing was compressed."
        assert browser.get("/api/v1/flows/").json()["results"], "The example flows are missing."
        print(f"The installed command served its pages, {len(served)} assets and the examples.")


with tempfile.TemporaryDirectory() as folder:
    command = [str(Path(sys.executable).with_name("flowstudio")), "serve", "--port", "0"]
    environment = {**os.environ, "FLOWSTUDIO_DATA_DIR": folder}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            sign_up_and_load_pages(next(line.strip() for line in server.stdout or () if "/accounts/" in line))
        finally:
            server.terminate()
