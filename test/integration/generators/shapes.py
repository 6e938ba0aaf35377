"""Random statistics of a window's shape, and rounding."""

from dataclasses import replace
from functools import partial

from generators.figures import Analyst
from generators.queries import Phrase, longest
from reference import figures, research, shapes
from reference import language as reference

QUANTILES = [name for name in shapes.FOLDS if name.endswith("quantile")]
OTHERS = [name for name in shapes.FOLDS if name not in QUANTILES]


class Shaper(Analyst):
    def series(self, depth):
        if depth == 0 or self.rng.random() < 0.65:
            return super().series(depth)
        return self.pick(*[self.shape] * 5, self.wilder, self.stepped, self.clipped)(depth - 1)

    def padding(self):
        """A form for a statistic's text, and what it adds. Prices move by ticks, so some window
        nearly always has a skew or a slope of 0, which alone could not be compared."""
        return self.pick(("({})", 0), *[("(({}) + 7.31)", 7.31)] * 2)

    def shape_name(self):
        return self.pick(*OTHERS, *self.rng.sample(QUANTILES, 3))

    def shaped(self, name, depth):
        """The text starts with the aggregate's, and the meaning is its operand."""
        x = self.pick(self.series, self.series, self.coarse)(depth)
        word = name.removesuffix(" with")
        if word == name:
            return Phrase(f"{word} of ({x.text})", x.meaning, x.bars)
        y = self.pick(self.series, self.series, self.coarse)(0)
        sides = [(word == "covariance" and side.returns) or side.meaning for side in (x, y)]
        return Phrase(
            f"{word} of ({x.text}) with ({y.text})",
            lambda s: reference.pointwise(lambda *pair: pair, *(side(s) for side in sides)),
            x.bars,
        )

    def shape(self, depth):
        name, period, (form, amount) = self.shape_name(), self.period(), self.padding()
        x, ahead = self.shaped(name, depth), self.may_look_ahead and self.rng.random() < 0.25
        window = reference.in_bars(period, x.bars)

        def meaning(scope):
            estimates = figures.over_windows(name, x.meaning(scope), window, ahead, x.bars)
            return {day: estimate.plus(amount) for day, estimate in estimates.items()}

        text = f"the {'next ' * ahead}{self.spell(period)} {x.text}"
        return Phrase(form.format(text), meaning, x.bars)

    def plain_figure(self, depth, by):
        name = self.shape_name()
        # With no window, a rank is across stocks.
        if name in ("rank", "percentile") or self.rng.random() < 0.3:
            return super().plain_figure(depth, by)
        with self.inside_figure():
            x = self.shaped(name, depth)
        figure, (form, amount) = self.figure_of(name, x, by), self.padding()

        def meaning(scope):
            days, estimate_at = figure.meaning(scope)
            return days, lambda day: (estimate := estimate_at(day)) and estimate.plus(amount)

        return replace(figure, text=form.format(figure.text), meaning=meaning)

    def wilder(self, depth):
        count, x = self.pick(1, 2, 3, 14), self.series(depth)
        return Phrase(
            f"the {count} day smma of ({x.text})",
            lambda s: research.smoothed(x.meaning(s), count, 1 / count),
            x.bars,
        )

    def applied(self, depth, form, function):
        x = self.series(depth)
        return Phrase(
            form.format(x.text), lambda s: reference.pointwise(function, x.meaning(s)), x.bars
        )

    def coarse(self, depth):
        """It has many ties and flat windows, at values that binary cannot hold."""
        return self.applied(depth, "(floor({} / 2) * 0.1)", lambda a: shapes.floor(a / 2) * 0.1)

    def stepped(self, depth):
        digits = self.pick(-1, 0, 1, 2)
        return self.applied(
            depth,
            *self.pick(
                ("sign({})", shapes.sign),
                ("floor({})", shapes.floor),
                ("floor({} * -10)", lambda a: shapes.floor(a * -10)),
                ("round({})", shapes.rounded),
                ("round({} * -2)", lambda a: shapes.rounded(a * -2)),
                (f"round({{}}, {digits})", partial(shapes.rounded, digits=digits)),
            ),
        )

    def clipped(self, depth):
        x, low, width = self.series(depth), self.operand(0), self.pick(0, 1, 50)

        def clip(value, least):
            return shapes.clip(value, least, reference.calculate("+", least, width))

        return Phrase(
            f"clip({x.text}, {low.text}, {low.text} + {width})",
            lambda s: reference.pointwise(clip, x.meaning(s), low.meaning(s)),
            longest(x, low),
        )
