import struct
import zlib

import pytest

from tests.support.flows import flow
from tests.support.previews import GIF, pdf
from tests.support.runs import ask


def test_a_reviewer_gets_the_pages_of_a_pdf_on_their_card_as_pictures(runs, api, cast):
    file = api(cast.member).upload("bill.pdf", pdf("One", "Two")).json()["id"]
    step = ask(reads=["$.bill"], assignees={"users": ["reviewer"]})
    runs.start(flow("f", step, input=[{"name": "bill", "type": "file"}]), {"bill": file}, by=cast.member)
    page = api(cast.reviewer).get(f"files/{file}/preview/?page=2")
    assert (page["Content-Type"], page["Flowstudio-Pages"]) == ("image/png", "2")
    assert struct.unpack(">II", page.content[16:24]) == (1600, 640)
    pixels = zlib.decompress(page.content[41:-16])
    assert (pixels[1:4], pixels[-3:], b"\0" * 9 in pixels) == (b"\xff\xff\xff", b"\xff\0\0", True)
    assert api(cast.reviewer).get(f"files/{file}/preview/?page=3").status_code == 404
    assert api(cast.second_reviewer).get(f"files/{file}/preview/").status_code == 404


@pytest.mark.parametrize(
    ("content", "status"),
    [
        (GIF + b"<script>alert(1)</script>", 200),
        (b"<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'/>", 415),
        (b"%PDF-1.4 <script>alert(1)</script>", 422),
        (b"", 415),
    ],
    ids=["picture", "svg", "damaged", "empty"],
)
def test_the_bytes_decide_and_nothing_is_served_as_a_page(api, cast, content, status):
    file = api(cast.member).upload("receipt.html", content, "text/html").json()["id"]
    shown = api(cast.member).get(f"files/{file}/preview/")
    assert (shown.status_code, shown["X-Content-Type-Options"]) == (status, "nosniff")
    assert shown["Content-Type"] == ("image/gif" if status == 200 else "application/problem+json")
