"""The interpreter proper. Start at `interpreter.py`; `execution.py` has the state that it works on."""
