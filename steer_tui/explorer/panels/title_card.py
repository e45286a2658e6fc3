"""The chosen title's card: what it is, and why it is here."""

from steer_tui.explorer.panels.drawing import Line, Span, rule, spaced, wrap
from steer_tui.explorer.panels.panel import Panel
from steer_tui.session.persona_commands import Star, Unstar
from steer_tui.session.scene import Scene
from steer_tui.wording import PLACED, card_rows

IN_ONE_LINE = ("director", "runtime", "age", "genres")


class CardPanel(Panel):
    """Beside the list, where there is room."""

    def draw(self, width: int, height: int) -> list[Line]:
        if (item := self.scene.chosen) is None or self.scene.rival_listing:
            return []
        blocks = card_blocks(self.scene, width)
        roomy = spaced(blocks, 1)
        lines = roomy if len(roomy) + 2 <= height else spaced(blocks, 0)
        heading = rule(f"No. {self.scene.rank}", width, [star_button(self.scene, item.id)])
        return [heading, *[[]] * (lines is roomy), *lines][:height]


def star_button(scene: Scene, item_id: str) -> Span:
    if item_id in scene.state.query.persona.shortlist:
        return Span("★ starred", "dial", Unstar(f"id:{item_id}"))
    return Span("☆ star", "muted", Star(f"id:{item_id}"))


def card_blocks(scene: Scene, width: int) -> list[list[Line]]:
    """What matters most comes first, since the end may be cut off."""
    item, query = scene.chosen, scene.state.query
    assert item
    rows = {name: text for name, text in card_rows(item.facts).items() if name != "year"}
    if "age" in rows:
        rows["age"] = f"age {rows['age']}"
    byline = [item.author, *(rows.pop(name, "") for name in IN_ONE_LINE)]
    reason = scene.workspace.rankers.of(query).explain(item.id, query.dials).reason
    titles = {person.name: person.title for person in query.people}
    fits = " · ".join(f"{titles[name]} {fit:.0%}" for name, fit in item.fit.items())
    unrated = f"{PLACED} It has too few ratings here, so its tags place it."
    blocks = [
        wrap(item.title, width, "strong")
        + wrap(" · ".join(dict.fromkeys(filter(None, byline))), width, "muted"),
        _wrapped(rows.pop("about", "")[:600], width, ""),
        _wrapped(reason, width, "cool") + _wrapped(fits and f"Fit: {fits}", width, "cool"),
        [
            line
            for name, text in rows.items()
            for line in wrap(f"{name.capitalize()}: {text}", width, "muted")
        ]
        + _wrapped(unrated * item.placed_by_tags, width, "muted"),
    ]
    return [block for block in blocks if block]


def _wrapped(text: str, width: int, ink: str) -> list[Line]:
    return wrap(text, width, ink) if text else []
