"""PDFs are read in a process of their own, which a damaged one may crash or hang."""

import subprocess
import sys
from pathlib import Path


def run_on_pdf(script: str, pdf: bytes, argument: int, *, seconds: float) -> bytes | None:
    """What the script in this folder writes, or None if it fails."""
    # -P: this folder's modules must not hide the standard library's.
    command = [sys.executable, "-P", str(Path(__file__).with_name(script)), str(argument)]
    try:
        return subprocess.run(command, input=pdf, capture_output=True, timeout=seconds, check=True).stdout
    except subprocess.SubprocessError:
        return None
