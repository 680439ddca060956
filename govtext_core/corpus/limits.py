"""The stated limits (docs/input-files.md). Each is well above real use; past it comes a quick refusal."""

MEGABYTE = 2**20

MAX_FILE_BYTES = 2000 * MEGABYTE
MAX_UNPACKED_BYTES = 4000 * MEGABYTE
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1000
MAX_CELL_CHARACTERS = 2_000_000
MAX_CLASSES = 2000
