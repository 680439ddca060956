import os

# Tests run in two processes, and their models are too small to gain from threads.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["GOVTEXT_LANG"] = "en"
