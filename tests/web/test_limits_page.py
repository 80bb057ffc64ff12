import re
from importlib import import_module
from pathlib import Path

from flowstudio.web.content_policy import policy

ROOT = Path(__file__).parents[2]
ROW = re.compile(r"^\| .+? \| ([\d,]+) ?(\w*) \| .+? \| `([\w.]+)` \|$", re.MULTILINE)
UNITS = {"": [1], "s": [1], "kB": [10**3, 2**10], "MB": [10**6, 2**20], "years": [366 * 24 * 3600 * 1000]}


def test_each_figure_is_the_one_in_the_code_and_none_is_left_out():
    page = (ROOT / "docs/limits.md").read_text()
    rows = ROW.findall(page)
    assert len(rows) == page.count("` |\n")

    for figure, unit, constant in rows:
        module, _, name = constant.rpartition(".")
        stated = [int(figure.replace(",", "")) * size for size in UNITS[unit]]
        assert getattr(import_module(f"flowstudio.{module}"), name) in stated, constant

    for file in ROOT.glob("flowstudio/*/limits.py"):
        for name in re.findall(r"^MAX_\w+", file.read_text(), re.MULTILINE):
            assert f"`{file.parent.name}.limits.{name}`" in page


def test_the_security_model_quotes_the_policy_in_force():
    assert f"\n{policy()}\n" in (ROOT / "docs/security.md").read_text()
