"""What a program gets from `flowstudio.language` and `flowstudio.engine`."""

import subprocess
import sys

from tests.docs.pages import PAGES, ROOT, blocks


def python(code):
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", cwd=ROOT)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.split()


def test_the_example_of_the_docs_runs_with_no_django():
    [example] = [one for one in blocks(PAGES[ROOT / "docs/python.md"], "python") if "advance(" in one]
    assert python(f"{example}\nimport sys; print('django' in sys.modules)") == ["False"]


def test_reading_json_does_not_load_the_checker():
    code = "import sys; from flowstudio.language import read; print(read('0.10'), 'pydantic' in sys.modules)"
    assert python(code) == ["0.10", "False"]
