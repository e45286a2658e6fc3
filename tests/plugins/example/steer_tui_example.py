"""A controller and a scorer for steer-tui. Neither imports it."""

import numpy as np


class Tilt:
    """Adds each turned tag in standard deviations, so that a rare tag moves as a common one."""

    gain = 0.03

    def steer(self, taste, dials, context):
        for name, notch in dials.items():
            scores = context.tag(name)
            taste += self.gain * notch * (scores - scores.mean()) / max(scores.std(), 1e-6)
        return taste


class Neighbours:
    """Item-based nearest neighbours by cosine (Deshpande and Karypis 2004), with none cut off."""

    def fit(self, training):
        lengths = np.sqrt(np.maximum(training.counts, 1))
        self.columns = training.ratings.multiply(1 / lengths).tocsr()

    def predict(self, histories, context):
        return (self.columns.T @ (self.columns @ histories.T)).T
