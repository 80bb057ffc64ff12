"""The API of tables, their rows, and what runs hold."""
