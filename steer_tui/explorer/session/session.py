"""Runs commands against the state, with undo, and keeps the person's saved files in step."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.errors import SteerError, unknown
from engine.personas.library import Saved, Shelf, saved_dials, saved_personas
from engine.personas.persona import Persona
from engine.workbench.bench import Workbench
from engine.workbench.query import Query
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.persona_verbs import keeping
from steer_tui.explorer.session.scene import Scene
from steer_tui.explorer.session.state import State
from steer_tui.explorer.session.verbs import VERBS

UNDO_DEPTH = 1_000
OWN_VERBS = ("undo", "redo", "start-over", "data")


class Session:
    """It touches no file until `adopt_saved` is called, so a script can run in one harmlessly."""

    def __init__(self, bench: Workbench, persona: str | None = None) -> None:
        self.benches = {bench.recipe.spec: bench}  # by --data, so that switching back is instant
        self.open_bench: Callable[[str], Workbench] = lambda data: Workbench.load(data, bench.home)
        self._keeps_files = False
        self._undo: deque[State] = deque(maxlen=UNDO_DEPTH)
        self._redo: deque[State] = deque()
        state = _first_state(bench)
        self.scene = Scene(
            bench, state.asking(persona=bench.persona(persona)) if persona else state
        )

    @property
    def bench(self) -> Workbench:
        return self.scene.bench

    @property
    def state(self) -> State:
        return self.scene.state

    def adopt_saved(self) -> None:
        """Brings in the saved personas and dials. From here on, changes to them reach the disk."""
        personas, failures = saved_personas(self.bench.recipe).load_all()
        dials, more = saved_dials(self.bench.recipe).load_all()
        own = {dial.name: dial for dial in self.state.query.own_dials}
        for dial in dials:
            try:
                self.bench.model.dial(dial)
                own[dial.name] = dial
            except SteerError as error:
                more.append(error)
        state = replace(
            self.state.asking(own_dials=tuple(own.values())),
            saved=tuple({p.name: p for p in (*self.state.saved, *personas)}.values()),
            dials=tuple(dict.fromkeys([*self.state.dials, *own])),
            notice=" ".join(map(str, failures + more)),
        )
        self._keeps_files = True
        self._begin(self.bench, state)

    def run(self, command: Command) -> None:
        """Raises SteerError, with nothing changed, if the command cannot be carried out."""
        before = self.state if command.verb == "caption" else replace(self.state, notice="")
        if command.verb == "data":
            self._switch_data(command.text)
        elif command.verb == "undo":
            self._travel(self._undo, self._redo, "undo")
        elif command.verb == "redo":
            self._travel(self._redo, self._undo, "redo")
        elif command.verb == "start-over":
            fresh = replace(_first_state(self.bench), saved=before.saved)
            self._step(before, self._with_same_look(fresh.asking(own_dials=before.query.own_dials)))
        elif command.verb in VERBS:
            self._step(before, VERBS[command.verb](self.bench, before, command))
        else:
            raise unknown("action", command.verb, [*VERBS, *OWN_VERBS])

    def keep(self, persona: Persona) -> None:
        """Saves a persona that came from outside, such as an import."""
        self._step(self.state, keeping(self.state, persona))

    def tell(self, notice: str) -> None:
        self.scene = Scene(self.bench, replace(self.state, notice=notice))

    def _step(self, before: State, after: State) -> None:
        self._move_to(after)
        if after.substance != before.substance:
            self._undo.append(before)
            self._redo.clear()

    def _travel(self, source: deque[State], target: deque[State], word: str) -> None:
        if not source:
            self.tell(f"Nothing to {word}.")
            return
        now = replace(self.state, notice="")
        self._move_to(self._with_same_look(source[-1]))
        source.pop()
        target.append(now)

    def _move_to(self, state: State) -> None:
        scene = Scene(self.bench, state)
        if self._keeps_files:
            recipe = self.bench.recipe
            _keep_in_step(saved_personas(recipe), self.state.saved, state.saved)
            _keep_in_step(saved_dials(recipe), self.state.query.own_dials, state.query.own_dials)
        self.scene = scene

    def _switch_data(self, data: str) -> None:
        if data not in self.benches:
            self.benches[data] = self.open_bench(data)
        self._begin(self.benches[data], self._with_same_look(_first_state(self.benches[data])))
        if self._keeps_files:
            self.adopt_saved()

    def _begin(self, bench: Workbench, state: State) -> None:
        self.scene = Scene(bench, state)
        self._undo.clear()
        self._redo.clear()

    def _with_same_look(self, state: State) -> State:
        return replace(state, theme=self.state.theme, caption=self.state.caption)


def _first_state(bench: Workbench) -> State:
    model = bench.model
    query = Query(bench.built.personas[0])
    return State(query, tuple(model.dial_names), model.watched, dial=model.watched)


def _keep_in_step(shelf: Shelf[Saved], old: Sequence[Saved], new: Sequence[Saved]) -> None:
    if old is new:
        return
    for saved in new:
        if saved not in old:
            shelf.save(saved, overwrite=True)
    for name in {saved.name for saved in old} - {saved.name for saved in new}:
        shelf.delete(name)
