"""The Textual apps that the explorer is timed against: `empty`, or a ten-row `table`."""

import sys

from textual.app import App, ComposeResult


def table_app() -> App[None]:
    from textual.widgets import DataTable

    class Table(App[None]):
        presses = 0

        def compose(self) -> ComposeResult:
            table = DataTable[object]()
            table.can_focus = False
            yield table

        def on_mount(self) -> None:
            self.query_one(DataTable).add_columns("rank", "title", "score")
            self.on_key()

        def on_key(self) -> None:
            self.presses += 1
            table = self.query_one(DataTable).clear()
            table.add_rows((n, f"Title {self.presses + n}", self.presses * n) for n in range(10))

    return Table()


if __name__ == "__main__":
    (table_app() if sys.argv[1] == "table" else App[None]()).run()
