"""The window aggregates, against working each frame out afresh."""

import math
import random
import statistics
from itertools import pairwise

import pytest

PERIOD = 3


def smoothed(values, rate):
    if len(values) < PERIOD:
        return None
    level = statistics.fmean(values[:PERIOD])
    for value in values[PERIOD:]:
        level += rate * (value - level)
    return level


def rsi(values):
    gain = smoothed([max(b - a, 0) for a, b in pairwise(values)], 1 / PERIOD)
    loss = smoothed([max(a - b, 0) for a, b in pairwise(values)], 1 / PERIOD)
    return 100 * gain / (gain + loss) if gain or loss else None


MEANINGS = {
    "average(x)": statistics.fmean,
    "sum(x)": math.fsum,
    "min(x)": min,
    "max(x)": max,
    "move(x)": lambda v: v[-1] - v[0],
    "pcmove(x)": lambda v: 100 * (v[-1] - v[0]) / abs(v[0]) if v[0] else None,
    "stdev(x)": lambda v: statistics.stdev(v) if len(v) > 1 else None,
    "median(x)": statistics.median,
    f"ema(x, {PERIOD})": lambda v: smoothed(v, 2 / (PERIOD + 1)),
    f"rsi(x, {PERIOD})": rsi,
    "crosses_above(x, 2)": lambda v: v[-2] <= 2 < v[-1] if len(v) > 1 else None,
    "crosses_below(x, 2)": lambda v: v[-2] >= 2 > v[-1] if len(v) > 1 else None,
}


@pytest.mark.parametrize(
    ("before", "after"), [(0, 0), (1, 0), (6, 0), (40, 0), (2, 3), (None, 0), (0, None), (5, -2)]
)
def test_every_aggregate_agrees_on_a_frame(db, before, after):
    rng = random.Random(1993)
    choices = [None, math.nan, 1e17, *[0, 1, 2, 2, 2.5, 3, 7] * 6]
    x = [rng.choice(choices) for _ in range(300)]
    start = "UNBOUNDED" if before is None else before
    stop = (
        "UNBOUNDED FOLLOWING"
        if after is None
        else f"{abs(after)} {'PRECEDING' if after < 0 else 'FOLLOWING'}"
    )
    rows = db.execute(
        f"SELECT {', '.join(f'mimsy.{call} OVER w' for call in MEANINGS)}"
        " FROM unnest(%s::float8[]) WITH ORDINALITY AS t (x, n)"
        f" WINDOW w AS (ORDER BY n ROWS BETWEEN {start} PRECEDING AND {stop})",
        [[value if value is None else float(value) for value in x]],
    ).fetchall()
    for i, row in enumerate(rows):
        frame = x[
            0 if before is None else max(i - before, 0) : None
            if after is None
            else max(i + after + 1, 0)
        ]
        values = [value for value in frame if value is not None and math.isfinite(value)]
        for (call, meaning), result in zip(MEANINGS.items(), row, strict=True):
            known = values and (frame[-1] in values or not call.startswith("crosses"))
            expected = meaning(values) if known else None
            assert result == pytest.approx(expected, rel=1e-9, abs=1e-12), (call, i)
