"""Files in and out: formats, headers, cells, times and the roles of columns."""
