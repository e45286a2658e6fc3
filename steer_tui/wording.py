"""How numbers read, on the screen and in the commands' output alike."""

from collections.abc import Mapping


def signed(notch: float) -> str:
    return f"{notch:+g}".replace("-", "−") if notch else "0"


def change(amount: float, digits: int = 2) -> str:
    return f"{amount:+z.{digits}f}".replace("-", "−")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def movement(rank: int, rank_at_rest: int | None) -> str:
    if rank_at_rest is None:
        return "new"
    climbed = rank_at_rest - rank
    return f"{'▲' if climbed > 0 else '▼'}{abs(climbed)}" if climbed else "·"


def score_parts(
    score: float, popularity: float, dials: Mapping[str, float]
) -> list[tuple[str, float]]:
    """A score's parts to three decimals. Taste takes the rounding, so that they add up as shown."""
    parts = [(name, round(value, 3)) for name, value in dials.items()]
    if popularity:
        parts.append(("popularity", round(popularity, 3)))
    return [("taste", round(score, 3) - sum(value for _, value in parts)), *parts]
