"""Settles each user's dials before any list is made, so that a mistake is named at once."""

from collections.abc import Mapping, Sequence

from engine.errors import SteerError
from engine.model.directions import Dial
from engine.ranking.dials import DialFinder, Dials, dial_name, refuse_turning_held
from engine.serving.batch_users import Own

DialsForEach = Mapping[str, Dials] | Mapping[int, Dials]


def apart(dials: Dials | DialsForEach | None) -> tuple[Dials | None, Own]:
    """`dials` are either those for all, or each user's own."""
    values = list(dials.values()) if isinstance(dials, Mapping) else []
    if dials is not None and values and all(isinstance(own, Mapping) for own in values):
        return None, dict(zip(map(str, dials), values, strict=True))  # type: ignore[arg-type]
    return dials, {}  # type: ignore[return-value]


def settled(
    finder: DialFinder, held: Sequence[Dial], for_all: Dials | None, users: Own, each: Own
) -> tuple[dict[str, Dials], dict[str, Dial]]:
    """Each user's notches, and the dials by name. One's own notch wins over that for all."""
    turned: dict[str, Dial] = {}
    settings: dict[frozenset[tuple[str, float]], Dials] = {}  # many users share one

    def setting(*layers: Dials | None) -> Dials:
        merged: dict[str, float] = {}
        for layer in filter(None, layers):
            finder.notches(layer)
            merged |= {dial_name(name): notch for name, notch in layer.items()}
        refuse_turning_held(held, notches := finder.notches(merged))
        turned.update((dial.name, dial) for dial in notches)
        named = {dial.name: notch for dial, notch in notches.items()}
        return settings.setdefault(frozenset(named.items()), named)

    finder.notches(for_all)
    usual, found = setting(for_all), {}
    for user in users:
        try:
            own = each.get(user), users[user]
            found[user] = setting(for_all, *own) if any(own) else usual
        except SteerError as error:
            raise SteerError(f"For the user “{user}”: {error.problem}", error.remedy) from error
    return found, turned
