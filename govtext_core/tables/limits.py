"""The stated limits (docs/input-files.md). Each is well above real use; past it comes a quick refusal."""

MEGABYTE = 2**20

MAX_FILE_BYTES = 2000 * MEGABYTE
MAX_UNPACKED_BYTES = 4000 * MEGABYTE
# A real workbook unpacks to 3 to 30 times its size. Small ones are harmless at any ratio.
MAX_UNPACKING_RATIO = 100
HARMLESS_UNPACKED_BYTES = 100 * MEGABYTE

MAX_ROWS = 5_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 100_000_000
MAX_CELL_CHARACTERS = 2_000_000
MAX_MERGED_CHARACTERS = 200_000_000  # that merged cells repeat in the rows below them
MAX_CLASSES = 2000

# Excel's own limits, which bind what is written as xlsx.
XLSX_ROWS = 1_048_575  # below the header
XLSX_COLUMNS = 16_384
XLSX_CELL_CHARACTERS = 32_767
