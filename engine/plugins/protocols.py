"""What a plug-in must have. Nothing needs to inherit from these.

Either kind may also have a `name`, and a method `fit(training)`. That is called once for each
model, on a deep copy of the object, so what is learnt on one split never reaches another.
"""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from engine.arrays import Floats
from engine.plugins.context import Context


@runtime_checkable
class Steering(Protocol):
    """A controller of one's own. Set `can_hold = True` if it honours `context.held`."""

    def steer(self, taste: Floats, dials: Mapping[str, float], context: Context, /) -> Floats:
        """People × items: higher is listed first, and −inf is not listed.

        `taste` is a finite copy of the scores at rest, in which a person's best is about 1.
        `dials` has the notches, −5 to +5, of the dials that are off zero. It is empty at rest.
        """


@runtime_checkable
class Taste(Protocol):
    """A scorer of one's own."""

    def predict(self, histories: Floats, context: Context, /) -> Floats:
        """People × items, on any scale: higher is better, and −inf is not listed.

        `histories` is people × items, with 1 for what a person has rated and 0 elsewhere.
        """
