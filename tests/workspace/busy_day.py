"""A process that imports, trains, saves and corrects without pause, and says what it has finished."""

import sys
from pathlib import Path

from govtext_core import UserError, save_router, train, write_table
from govtext_core.workspace import decisions
from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.runs import add_run
from govtext_core.workspace.store import Workspace
from tests import samples

folder, corpus = Path(sys.argv[1]), samples.corpus()
run = train(corpus)
workspace = Workspace(folder / "workspace")
if len(sys.argv) > 2:  # no file can grow past this size, as on a full disk
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
print("ready", flush=True)
try:
    while True:
        saved = add_corpus(workspace, "corpus", corpus)
        print("corpora", saved.id, flush=True)
        print("decisions", decisions.record(saved, range(50), ["新部门"] * 50, "someone")[-1], flush=True)
        print("runs", add_run(workspace, saved.id, "run", run).id, flush=True)
        save_router(run.router, folder / "model")
        write_table(corpus.table, folder / "table.xlsx")
except UserError as error:
    sys.exit(str(error))
