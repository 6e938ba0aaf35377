"""Random definitions that are recursive, have defaults, or work out their windows."""

import math

from generators.factors import Adjuster
from generators.markets import SYMBOLS
from generators.queries import Phrase
from reference import language as reference
from reference import shapes
from reference.language import calculate, holds, total
from reference.recurrences import recur

USUAL_COUNT = 4

# P is the previous value. No step magnifies an error in it, or rounding would decide the answer.
STEPS = {
    "P + (x - P) / n": lambda p, x, _, n: total([p, calculate("-", x, p) / n]),
    "P + x": lambda p, x, *_: total([p, x]),
    "x - P / n": lambda p, x, _, n: total([x, -p / n]),
    "-(P + x) / 2 + P / n": lambda p, x, _, n: total([-p / 2, -x / 2, p / n]),
    "P * sign(y) / n + x": lambda p, x, y, n: total([p * shapes.sign(y) / n, x]),
    "if x > y then P + 1 else 0": lambda p, x, y, _: total([p, 1]) if holds(">", x, y) else 0.0,
    "if y > 4 then x else P": lambda p, x, y, _: x if holds(">", y, 4) else p,
    "max(x, P - 1 / n)": lambda p, x, _, n: max(x, total([p, -1 / n])),
    "min(P + y, x)": lambda p, x, y, _: min(total([p, y]), x),
    "clip(x, P - 1 / n, P + n)": lambda p, x, _, n: shapes.clip(
        x, total([p, -1 / n]), total([p, n])
    ),
    "sqrt(abs(P) + 1) + x": lambda p, x, *_: total([math.sqrt(abs(p) + 1), x]),
    "round(P / n) + floor(x)": lambda p, x, _, n: shapes.rounded(p / n) + shapes.floor(x),
    "P + sign(x - P)": lambda p, x, *_: total([p, shapes.sign(calculate("-", x, p))]),
    "if x >= P or not y > 0 then x else P - n": lambda p, x, y, n: (
        x if holds(">=", x, p) or y <= 0 else total([p, -n])
    ),
}
# These have days with no result. Their start is constant, so that the first may be one of those.
GAPPED_STEPS = {
    "if x != P then x": lambda p, x, *_: x if holds("!=", x, p) else None,
    "if x > y then P / n + x": lambda p, x, y, n: total([p / n, x]) if holds(">", x, y) else None,
    "P / n / sign(y) + x": lambda p, x, y, n: total([p / n / shapes.sign(y), x]) if y else None,
    "x + 1 / sign(x - P)": lambda p, x, *_: (
        total([x, shapes.sign(x - p)]) if holds("!=", x, p) else None
    ),
}


class Definer(Adjuster):
    def series(self, depth):
        if depth == 0 or self.rng.random() < 0.8:
            return super().series(depth)
        return self.called(depth - 1)

    def recursive_body(self, name):
        """Its text, and a function of the arguments."""
        text, step = self.pick(*STEPS.items(), *GAPPED_STEPS.items())
        start = self.pick("0", "-2.5", *["x", "y"] * (text in STEPS))

        def meaning(x, n, y):
            first = {"x": x, "y": y}[start] if start.isalpha() else float(start)
            return recur(step, first, x, y if "y" in text else 0, n)

        return f"{text.replace('P', f'{name} 1 day ago')} starting at {start}", meaning

    def windowed_body(self, _name):
        name = self.pick("max", "sum", "median")
        text, count = self.pick(
            ("(2 * n)", lambda n: 2 * n),
            ("(n - 1)", lambda n: n - 1),
            ("(floor(n / 2))", lambda n: n // 2),
            ("(round(sqrt(n)))", lambda n: round(math.sqrt(n))),
        )
        return (
            f"the {text} day {name} of x + n * the n day min of x",
            lambda x, n, _: reference.pointwise(
                lambda a, b: calculate("+", a, n * b),
                self.folded(name, x, (count(n), "day")),
                self.folded("min", x, (n, "day")),
            ),
        )

    def called(self, depth):
        x, y, count = self.series(depth), self.series(0), self.pick(2, 3, 9)
        name, symbol, other = f"{self.name}_{len(self.commands)}", self.stock(), self.pick(*SYMBOLS)
        text, body = self.pick(self.recursive_body, self.recursive_body, self.windowed_body)(name)
        self.commands.append(
            f"define {name}(x = close, n = {USUAL_COUNT}, y = {other!r}) as {text}"
        )
        close = Phrase("close", lambda s: s.market.read(symbol or s.stock, "close"))
        usual = Phrase(repr(other), lambda s: s.market.read(other, "close"))
        call, x, count, y = self.pick(
            *[(f"{name}({x.text}, {count}, {y.text})", x, count, y)] * 2,
            (f"{name}({x.text}, {count})", x, count, usual),
            (f"{name}({x.text})", x, USUAL_COUNT, usual),
            (f"the {count} day {name} of ({x.text})", x, count, usual),
            (f"{name} of {symbol!r}" if symbol else name, close, USUAL_COUNT, usual),
        )
        return Phrase(call, lambda s: body(x.meaning(s), count, y.meaning(s)), x.bars)
