"""The `govtext` command, which is also `python -m govtext_core`."""

from govtext_core.faults import keep_messages_out_of_logs


def main() -> None:
    keep_messages_out_of_logs()  # first: typer hands faults to the hook that it finds when it is imported
    from govtext_core import cli

    cli.main()


if __name__ == "__main__":
    main()
