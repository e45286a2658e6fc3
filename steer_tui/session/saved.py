"""The explorer's side of the saved files. Each write is asked for, and checked against the disk."""

from collections.abc import Callable
from typing import Generic, TypeVar

from engine import ExampleDial, JsonStore, Persona, SteerError
from engine.errors import unknown

Saved = TypeVar("Saved", Persona, ExampleDial)


class SavedFiles(Generic[Saved]):
    """Until `connect`, it reads and writes no file, so a script can save and delete harmlessly."""

    def __init__(self, kind: str, store: JsonStore[Saved]) -> None:
        self._kind = kind
        self._store: JsonStore[Saved] = store
        self._connected = False
        self._scripted: dict[str, Saved] = {}
        self._written: list[Saved] = []
        self._deleted: list[Saved] = []
        self.listed: dict[str, Saved] = {}  # as of the last look

    def connect(self) -> list[SteerError]:
        if not self._connected:
            self._connected, self._scripted = True, dict(self.listed)
        return self.refresh()

    def refresh(self) -> list[SteerError]:
        """Looks again, since another program may have been at work. Gives what did not open."""
        if not self._connected:
            return []
        opened, failures = self._store.load_all()
        self.listed = {**self._scripted, **{saved.name: saved for saved in opened}}
        return failures

    def on_disk(self, name: str) -> Saved | None:
        return self._store.get(name) if self._connected else None

    def wrote(self, saved: Saved) -> bool:
        return saved in self._written

    def save(self, saved: Saved, over: Saved | None = None) -> None:
        """`over` is the version on disk that the person has agreed to replace."""
        if self._connected:
            self._store.save(saved, replacing=over)
            self._written.append(saved)
        self.listed[saved.name] = saved

    def amend(self, name: str, change: Callable[[Saved], Saved]) -> bool:
        """Changes the file as it is now. False if there is none."""
        there = self.on_disk(name) if self._connected else self.listed.get(name)
        if there is None:
            return False
        if (changed := change(there)) != there:
            if self._connected:
                self._store.save(changed, replacing=there)
            if self.wrote(there):
                self._written.append(changed)
            self.listed[name] = changed
        return True

    def delete(self, name: str) -> None:
        if (saved := self.on_disk(name) or self.listed.get(name)) is None:
            raise unknown(self._kind, name, self.listed)
        if self._connected:
            self._store.delete(name)
        self._deleted.append(saved)
        self._scripted.pop(name, None)
        self.listed.pop(name, None)

    def restore(self, name: str) -> None:
        """Undoes `delete`, unless the name has been taken again."""
        if not self.on_disk(name):
            self.save(self._last_deleted(name))

    def delete_again(self, name: str) -> None:
        """Redoes `delete`, unless the file has become another."""
        if (self.on_disk(name) or self.listed.get(name)) == self._last_deleted(name):
            self.delete(name)

    def _last_deleted(self, name: str) -> Saved:
        return next(saved for saved in reversed(self._deleted) if saved.name == name)
