from govtext_core.cli import main

main()
