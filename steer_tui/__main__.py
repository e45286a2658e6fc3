"""The entry point of `steer-tui`."""

import sys

EXPLORER_OPTIONS = {"--data", "--persona", "--home"}


def main() -> None:
    """Importing Typer takes a third of a warm start, so a plain start of the explorer skips it."""
    names, values = sys.argv[1::2], sys.argv[2::2]
    plain = len(names) == len(values) and not any(value.startswith("-") for value in values)
    if plain and set(names) <= EXPLORER_OPTIONS:
        from steer_tui.cli.explore import explore

        explore(**{name[2:]: value for name, value in zip(names, values, strict=True)})
    else:
        from steer_tui.cli.main import app

        app(prog_name="steer-tui")


if __name__ == "__main__":
    main()
