"""A column of chances from the user's own model, as the one input of a table."""

import numpy as np

from riskcurve.data import Features
from riskcurve.reading.inputs import Encoder
from riskcurve.reading.rows import FileRows

NO_CHANCE = (
    "is not a chance from 0 to 1, as dataset.probability needs. Divide percentages by 100, or write them as 47%. "
    "A score of another kind goes in dataset.inputs, with likelihood=logistic."
)


class ChanceEncoder(Encoder):
    """This encoder reads its only column of numbers as chances. One that is written as 47% is 0.47."""

    def encode(self, rows: FileRows) -> Features:
        """Return the chances of these rows, with NaN for a missing one. Any other number is refused."""
        (name,), chances = self.numbers, np.full(len(rows), np.nan)
        column = rows.without_gaps(name)
        values = rows.notation.numbers(column) / np.where(column.where(lambda text: "%" in text), 100, 1)
        column.refuse((values < 0) | (values > 1), NO_CHANCE)
        chances[~rows.gaps[name]] = values
        return Features(chances[:, None], np.empty((len(rows), 0), int), None, [name], incomplete=rows.gaps[name])
