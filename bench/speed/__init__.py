"""How long govtext takes, as Markdown tables: python -m bench.speed FILE [--parts ...] [--rows ...]

FILE is a labelled Chinese corpus. The comparisons need `pip install -r bench/requirements.txt`.
"""
