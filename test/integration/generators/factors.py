"""Random adjustments across stocks."""

from dataclasses import replace
from functools import partial

from generators.queries import Phrase
from generators.research import once
from generators.shapes import Shaper
from reference import factors, research, shapes
from reference import language as reference

BUCKETS = {"tercile": 3, "quartile": 4, "quintile": 5}


class Adjuster(Shaper):
    def series(self, depth):
        if depth == 0 or not self.in_query or self.rng.random() < 0.75:
            return super().series(depth)
        return self.adjusted(depth - 1)

    def adjusted(self, depth):
        makers = [self.rank, self.rank, self.neutral] * 2 * self.for_each
        return self.pick(self.across, self.correlation_across, *makers)(depth)

    def fold_across(self):
        level = self.pick(*shapes.LEVELS)
        return f"{level}% quantile", partial(shapes.quantile, level)

    def standing(self):
        name, word = self.pick(*BUCKETS), self.pick("rank", "percentile", "decile")
        count, percent = self.pick(1, 2, 7, 100), self.pick(0, 1, 10, 25, 50)
        form, everyone, function = self.pick(
            ("the zscore of {}", " across stocks", factors.standardized),
            ("the scale of {}", " across stocks", factors.scaled),
            (f"{{}} winsorized at {percent}%", "", partial(factors.winsorized, percent)),
            (f"the {name} of {{}}", "", partial(factors.bucket, BUCKETS[name])),
            (f"the quantile of {{}} out of {count}", "", partial(factors.bucket, count)),
            (f"the {word} of {{}}", "", partial(research.standing, word)),
        )
        within = self.pick("", "", " within its sector", " across its sector")

        def standing(scope, values):
            sectors = scope.market.sectors
            if within and sectors[scope.stock] is None:
                return None
            peers = [
                v for s, v in values.items() if not within or sectors[s] == sectors[scope.stock]
            ]
            return function(values[scope.stock], peers)

        return f"({form}{within or everyone}{{}})", standing

    def correlation_across(self, depth):
        x, where, values, bars = self.for_all(depth, "where")
        with self.where(for_each=True, stock=lambda: None):
            y = self.read()

        def pairs(scope, *stocks):
            def on(day, firsts):
                seconds = {s: y.meaning(replace(scope, stock=s)).get(day) for s in firsts}
                return {s: (firsts[s], v) for s, v in seconds.items() if v is not None}

            dated = {day: on(day, firsts) for day, firsts in values(scope, *stocks).items()}
            return {day: both for day, both in dated.items() if both}

        start = f"the correlation of {x} with ({y.text})"
        phrase = self.section(start, where, pairs, research.FOLDS["correlation"], bars)
        # Otherwise its "across" would belong to an aggregate before it.
        return replace(phrase, text=f"({phrase.text})")

    def neutral(self, depth):
        by_sector, (form, amount) = self.pick(False, True), self.padding()
        count = self.pick(0 if by_sector else 1, 1, 2, 3)
        x, _, values, bars = self.for_all(depth, None)
        regressors = [self.for_all(0, None) for _ in range(count)]
        columns = [values, *(column for _, _, column, _ in regressors)]
        texts = [text for text, *_ in regressors]
        # These add nothing to the others, so they must change no residual.
        if texts:
            idle = [f"(0.3 * {texts[0]} + 2)", f"(0 * {texts[0]} + 0.1)", f"(1 * {texts[-1]})"]
            texts += self.rng.sample(idle, self.pick(0, 0, 1, 2))
        texts += ["sector"] * by_sector
        self.rng.shuffle(texts)

        @once
        def residuals(scope):
            def of_date(*cells):
                rows = {
                    stock: (sector if by_sector else "", *(cell[stock] for cell in cells))
                    for stock, sector in scope.market.sectors.items()
                    if (sector or not by_sector) and all(stock in cell for cell in cells)
                }
                return factors.residuals(rows) if rows else None

            stocks = scope.peers or scope.universe
            return reference.pointwise(of_date, *(column(scope, stocks) for column in columns))

        return Phrase(
            form.format(f"{x} neutral to {' and '.join(texts)}"),
            lambda s: {
                day: all_[s.stock].plus(amount)
                for day, all_ in residuals(s).items()
                if s.stock in all_
            },
            bars,
        )
