"""Every size that the language bounds."""

MAX_JSON_DEPTH = 100
MAX_JSON_VALUES = 3_000_000  # in one text from outside: each can take 50 times its length in memory
MAX_NUMBER_DIGITS = 400
MAX_STATE_SIZE = 16_000_000  # characters of JSON, about
MAX_NAME_LENGTH = 200
MAX_TEXT_LENGTH = 100_000  # one piece of text in a flow's definition
MAX_STEPS_IN_FLOW = 20_000
MAX_VALUES_IN_FLOW = 1_000_000
MAX_CASES = 5_000  # of a branch, or parts of one `all` or `any`: each is checked in the light of those before
MAX_FAULTS = 20_000  # errors that a check lists, and as many warnings
MAX_BODY_DEPTH = 16
MAX_CALL_DEPTH = 100
MAX_BUDGET_STEPS = 10_000_000
MAX_LOOP_PASSES = 1_000
MAX_MAP_ITEMS = 100_000
MAX_CALCULATIONS = 50_000  # in one filled-in form, over all its rows
MAX_HOLIDAYS = 500
MAX_CONCURRENCY = 1_000
MAX_ATTEMPTS = 100
MAX_DURATION_MS = 100 * 366 * 24 * 3600 * 1000
MAX_RULES = 50  # of one connection or table
MAX_RULE_PARTS = 50  # of one rule: its comparisons, its shown values, its people or its groups
MAX_RULE_COUNT = 20
MAX_KEPT_SIGNALS = 10_000
MAX_TABLE_COLUMNS = 100  # more would need a migration
MAX_FOUND_ROWS = 10_000
MAX_ROW_CONDITIONS = 50
MAX_AGENT_TURNS = 1_000
MAX_AGENT_TOOLS = 128
MAX_TEAM_MEMBERS = 50
MAX_CALLS_IN_REPLY = 100
MAX_QUEUED_MESSAGES = 50
MAX_TOOL_RESULT_LENGTH = 100_000  # characters of one result that a model is shown

DEFAULT_TOOL_TIMEOUT_MS = 60_000
DEFAULT_MODEL_TIMEOUT_MS = 600_000
