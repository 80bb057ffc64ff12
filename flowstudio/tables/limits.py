"""The limits on tables. That on columns is the language's."""

MAX_TABLES = 500  # in a workspace
MAX_ROWS = 5_000_000  # in a table
MAX_CELL_SIZE = 100_000  # characters; a list or a group counts as its JSON
MAX_ROW_SIZE = 1_000_000
MAX_KEY_LENGTH = 200
MAX_DEFINITION_SIZE = 500_000  # characters of JSON
MAX_EDITS = 1_000  # in one request
MAX_NAMED = 500  # flows or agents in one list of a table's rights
MAX_IMPORT_SECONDS = 300  # to read its file
MAX_LEFT_OUT_ROWS = 5_000  # that a preview lists, and an import can be told to leave out
MAX_OPTIONS = 20  # that a form's search gives
