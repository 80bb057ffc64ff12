MEGABYTE = 1024 * 1024

MAX_JSON_BYTES = 32 * MEGABYTE
MAX_UPLOAD_BYTES = 100 * MEGABYTE
MAX_REQUEST_BYTES = MAX_UPLOAD_BYTES + MEGABYTE  # an upload, with room for its multipart wrapping
MAX_HEAD_BYTES = 64 * 1024
MAX_SOCKET_MESSAGE_BYTES = MEGABYTE
MAX_SILENCE_SECONDS = 60
MAX_SECONDS_A_MEGABYTE = 1_000  # of a body: a seventh of a telephone modem's speed

DEFAULT_RATE = 2_000  # requests a second
DEFAULT_ANONYMOUS_RATE = 500
BURST_SECONDS = 5  # so many seconds' requests may come at once
MAX_CALLERS_COUNTED = 100_000  # then counting starts afresh

MAX_NAME_LENGTH = 150
MAX_TEXT_LENGTH = 20_000
MAX_SEARCH_LENGTH = 500

DEFAULT_PAGE_SIZE = 100
MAX_PAGE_SIZE = 1_000
MAX_READ_BYTES = 50 * MEGABYTE  # of a file that a tool, a batch or an import reads
