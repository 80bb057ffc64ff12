import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
_PATHS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]
PAGES = {path: path.read_text(encoding="utf-8") for path in _PATHS}
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def blocks(text, language):
    return [code for named, code in _BLOCK.findall(text) if named == language]


def prose(text):
    return _BLOCK.sub("", text)


def spans(text):
    """What is written as code within a line."""
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(text))]


def source(*patterns):
    return "\n".join(path.read_text(encoding="utf-8") for pattern in patterns for path in ROOT.glob(pattern))
