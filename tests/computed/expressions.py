"""Random expressions, each with what the host's points put into its total."""

from dataclasses import dataclass

import numpy as np
from world import BOUNDS


@dataclass
class Expression:
    """The arrays are (step, 1, type, cell)."""
    text: str
    value: np.ndarray  # What a map shows.
    amount: np.ndarray  # Per area of land.


class Expressions:
    def __init__(self, world, by=None):
        self.world, self.by, self.random = world, by, world.random
        self.flat = ["LEAF", "STEM"] + ([] if by == "pft" else ["SOIL", "LAKE"])
        self.layered = ["ROOT"] + ([] if by == "pft" else ["SNOW"])

    def number(self):
        return round(self.random.uniform(0.5, 4), 2)

    def field(self):
        """Its text, and its cells' means and shares, and a way to sum anything over its points."""
        name = self.random.choice(self.flat + self.layered)
        k = self.random.randint(3) if name in self.layered else 0

        def summed(of):
            return self.world.summed(name, self.by, of)[:, k:k + 1]

        text = f"{name}[{k + 1}]" if name in self.layered else name
        return text, self.world.mean(name, self.by)[:, k:k + 1], summed(np.ones_like), summed

    def plain(self):
        text, mean, _, summed = self.field()
        return Expression(text, mean, summed(lambda x: x))

    def layers(self):
        name = self.random.choice(self.layered)
        top, bottom = np.sort(self.random.uniform(0, 1, 2)).round(3) + [0, 0.01]
        text, thickness = [
            (f"sum({name})", np.ones(3)), (f"sum({name}[2:3])", np.array([0, 1, 1])),
            (f"integral({name}, {top}, {bottom})", np.diff(np.clip(BOUNDS, top, bottom))),
        ][self.random.randint(3)]
        thickness = thickness.reshape(-1, 1, 1)
        parts = np.where(thickness > 0, self.world.mean(name, self.by) * thickness, np.nan)
        value = np.where(np.isnan(parts).all(1, keepdims=True), np.nan,
                         np.nansum(parts, 1, keepdims=True))
        return Expression(text, value,
                          (self.world.summed(name, self.by) * thickness).sum(1, keepdims=True))

    def layers_of_a_sum(self):
        first, second = (self.random.choice(self.layered) for _ in range(2))
        parts = self.world.mean(first, self.by) + 2 * self.world.mean(second, self.by)
        value = np.where(np.isnan(parts).all(1, keepdims=True), np.nan,
                         np.nansum(parts, 1, keepdims=True))
        amounts = self.world.summed(first, self.by) + 2 * self.world.summed(second, self.by)
        return Expression(f"sum({first} + 2 * {second})", value, amounts.sum(1, keepdims=True))

    def linear(self, first, second):
        a, b = self.number(), self.number()
        form, combine = [
            ("{} + {}", lambda x, y: x + y), ("{} - {}", lambda x, y: x - y),
            (f"{a} * {{}} - {{}} / {b}", lambda x, y: a * x - y / b),
            (f"-{{}} + {{}} * ({b} / dt)", lambda x, y: -x + y * (b / 21600)),
        ][self.random.randint(4)]
        return Expression("(" + form.format(first.text, second.text) + ")",
                          combine(first.value, second.value), combine(first.amount, second.amount))

    def with_constant(self):
        text, mean, _, summed = self.field()
        c = self.number()
        return Expression(f"({c} - {text})", c - mean, summed(lambda x: c - x))

    def with_air(self):
        """All of a cell has the same air, so each point can be multiplied by it."""
        text, mean, _, summed = self.field()
        air = self.world.mean("AIR")
        return Expression(f"({text} * sqrt(AIR))", mean * air**0.5, summed(lambda x: x) * air**0.5)

    def product(self):
        (x, x_mean, x_share, _), (y, y_mean, y_share, _) = self.field(), self.field()
        form, combine = [("({} * {})", np.multiply), ("({} / {})", np.divide),
                         ("max({}, {})", np.maximum)][self.random.randint(3)]
        value = combine(x_mean, y_mean)
        return Expression(form.format(x, y), value,
                          np.nan_to_num(value) * np.minimum(x_share, y_share))

    def choice(self, first, second):
        text, mean = ("AIR", self.world.mean("AIR")) if self.random.randint(2) else self.field()[:2]
        return Expression(
            f"where({text} > 5, {first.text}, {second.text})",
            np.where(np.isnan(mean), np.nan, np.where(mean > 5, first.value, second.value)),
            (mean > 5) * first.amount + (mean <= 5) * second.amount)

    def constant_branch(self):
        text, mean, share, summed = self.field()
        is_warm, c = self.world.mean("AIR") > 5, self.number()
        return Expression(f"where(AIR > 5, {c}, {text})", np.where(is_warm, c, mean),
                          np.where(is_warm, c * share, summed(lambda x: x)))

    def fallback(self, first, second):
        lacks = np.isnan(first.value)
        return Expression(f"if_missing({first.text}, {second.text})",
                          np.where(lacks, second.value, first.value),
                          np.where(lacks, second.amount, first.amount))

    def tree(self, leaves, joints, depth):
        if depth == 0:
            return leaves[self.random.randint(len(leaves))]()
        parts = [self.tree(leaves, joints, self.random.randint(depth)) for _ in range(2)]
        return joints[self.random.randint(len(joints))](*parts)

    def sum_of_fields(self):
        return self.tree([self.plain, self.layers, self.layers_of_a_sum], [self.linear], 3)

    def anything(self):
        leaves = [self.plain, self.layers, self.with_constant, self.with_air, self.product,
                  self.constant_branch]
        return self.tree(leaves, [self.linear, self.choice, self.choice, self.fallback], 3)
