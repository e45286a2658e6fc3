"""The entry point of `steer-tui`."""

from steer_tui.cli.main import app
from steer_tui.cli.output import spell_what_cannot_be_encoded


def main() -> None:
    spell_what_cannot_be_encoded()
    app(prog_name="steer-tui")


if __name__ == "__main__":
    main()
