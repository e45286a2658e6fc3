"""The entry point of `steer-tui`."""

from steer_tui.cli.main import app


def main() -> None:
    app(prog_name="steer-tui")


if __name__ == "__main__":
    main()
