"""A mean with its standard error."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from typing import Self

import numpy as np

from engine.arrays import Floats, known_mean

Z_95 = 1.96


@dataclass(frozen=True)
class Estimate:
    mean: float  # NaN where there was nothing to measure
    se: float | None = None  # None where there was too little

    @classmethod
    def of(cls, values: Floats) -> Self:
        """The mean over users, who are the last axis. NaN is left out.

        Any other axes (dials, say) are averaged for each user first: one user's lists are not
        independent of each other, and counting them as such would shrink the error.
        """
        each = per_user(values)
        known = each[~np.isnan(each)].astype(float)
        if len(known) < 2:
            return cls(float(known_mean(known)))
        return cls(float(known.mean()), float(known.std(ddof=1) / np.sqrt(len(known))))

    @property
    def known(self) -> bool:
        return not isnan(self.mean)

    @property
    def above_zero(self) -> bool:
        """Whether the whole 95% interval is."""
        return self.se is not None and self.mean > Z_95 * self.se

    @property
    def below_zero(self) -> bool:
        return self.se is not None and self.mean < -Z_95 * self.se

    def __format__(self, spec: str) -> str:
        return format(self.mean, spec).replace("-", "−") if self.known else "unknown"


@dataclass(frozen=True, kw_only=True)
class Spread(Estimate):
    """One figure under several seeds. Its error is that of the mean over seeds."""

    sd: float
    values: list[float]  # in the order of the seeds

    @classmethod
    def over(cls, values: Sequence[float]) -> Self:
        sd = float(np.std(values, ddof=1))
        return cls(float(np.mean(values)), sd / len(values) ** 0.5, sd=sd, values=list(values))


def per_user(values: Floats) -> Floats:
    """One value for each user: the mean over every axis but the last."""
    return known_mean(values, axis=0) if values.ndim == 2 else per_user(_two_axes(values))


def _two_axes(values: Floats) -> Floats:
    return values.reshape(int(np.prod(values.shape[:-1])), values.shape[-1])
