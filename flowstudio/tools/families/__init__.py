"""Each module here lists its tools in `TOOLS`, and the registry finds it. Keep them cheap to import."""
