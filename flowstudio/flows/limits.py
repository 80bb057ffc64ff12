MAX_DEFINITION_LENGTH = 8_000_000  # characters of JSON
MAX_TEST_LENGTH = 4_000_000
MAX_TESTS_PER_FLOW = 200
MAX_FLOWS_PER_IMPORT = 500
# For one request: a dry run, or all of a flow's tests together.
MAX_DRY_RUN_EVENTS = 100_000
MAX_DRY_RUN_SIZE = 64_000_000  # characters of JSON that its tools give
