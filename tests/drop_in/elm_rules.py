"""How ELM's own writer averages, in its order of operations.

Fed with the every-step vector tape of a stock ELM, these functions give the bits of its other
tapes. Arrays have their points last.
"""

import numpy as np

FILL = 1e36


def urban_scale(kind, column_type, height_to_width):
    flux = np.select([np.isin(column_type, (72, 73)), np.isin(column_type, (74, 75))],
                     [3 * height_to_width, 3.0], 1.0)
    if kind == "urbanf":
        return flux
    return np.where(np.isin(column_type, (72, 73, 74, 75)), flux / (2 * height_to_width + 1), 1)


def with_snow(values, snl, absent, to_front=False):
    """The last -snl layers exist."""
    layers = len(values)
    shown = np.where(np.arange(layers)[:, None] >= layers + snl, values, absent)
    if to_front:
        return np.stack([np.roll(point, -n) for point, n in zip(shown.T, snl)], axis=-1)
    return shown


def to_cells(values, weight, cell, cells, scale=1.0):
    """Give the points that do not count a weight of 0."""
    total, weights = np.zeros((2, *values.shape[:-1], cells))
    for point, factor in enumerate(np.broadcast_to(scale, weight.shape)):
        share = np.where(values[..., point] != FILL, weight[point], 0)
        total[..., cell[point]] += values[..., point] * factor * share
        weights[..., cell[point]] += share
    return np.divide(total, weights, out=np.full_like(total, FILL), where=weights != 0)


def over_time(samples, flag):
    if flag == "I":
        return samples[-1]
    valid = np.ma.masked_equal(samples, FILL)
    if flag == "A":
        return (sum(valid.filled(0)) / np.ma.masked_equal(valid.count(axis=0), 0)).filled(FILL)
    return {"X": valid.max, "M": valid.min}[flag](axis=0).filled(FILL)


def intervals(last_steps, first=0):
    """The steps of each record. ELM's step 0 ends one, unless that is a month's."""
    return [range(before + 1, last + 1)
            for before, last in zip([first - 1, *last_steps], last_steps)]
