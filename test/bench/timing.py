"""Times rivals side by side, checks that they agree, and keeps the results for a table."""

import re
import statistics
import time
from dataclasses import dataclass, field

SECONDS_EACH = 0.6
ROUNDS = 6


@dataclass
class Result:
    title: str
    market: str
    rows: int
    ours: float
    peer: str
    theirs: float

    @property
    def ratio(self):
        return self.theirs / self.ours


@dataclass
class Record:
    market: str = ""
    only: str = ""
    results: list = field(default_factory=list)
    headline: list = field(default_factory=list)

    def wants(self, title):
        return re.search(self.only, title, re.I) is not None

    def table(self):
        def figure(number):
            return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"

        lines = [
            "| Case | Market | Rows | Mimsy | Fastest peer | Its time | Ratio |",
            "|---" * 7 + "|",
        ]
        lines += [
            f"| {r.title} | {r.market} | {r.rows:,} | {figure(r.ours)} | {r.peer}"
            f" | {figure(r.theirs)} | {r.ratio:.2f} |"
            for r in self.results
        ]
        return "\n".join(lines)


record = Record()


def timed(action, *arguments):
    """Milliseconds, and the result."""
    start = time.perf_counter()
    result = action(*arguments)
    return 1000 * (time.perf_counter() - start), result


def medians(runners):
    """Median milliseconds. Rivals take turns, so that a busy moment falls on all of them."""
    times = {name: [] for name in runners}
    for _ in range(ROUNDS):
        for name, (run, _) in runners.items():
            if len(times[name]) >= 3 and sum(times[name]) > 2.5 * SECONDS_EACH:
                continue
            deadline = time.perf_counter() + SECONDS_EACH / ROUNDS
            while (start := time.perf_counter()) < deadline:
                run()
                times[name].append(time.perf_counter() - start)
    return {name: 1000 * statistics.median(samples) for name, samples in times.items()}


def compare(title, ours, peers, slack=0.01):
    """Records the first of `ours`. Peers let rounding decide ties, so a few rows may differ."""
    if not record.wants(title):
        return None
    runners = ours | peers
    first = {name: timed(run) for name, (run, _) in runners.items()}
    answers = {name: runners[name][1](found) for name, (_, found) in first.items()}
    expected = answers[next(iter(ours))]
    # A peer that is far behind another is run just once.
    times = {name: milliseconds for name, (milliseconds, _) in first.items()}
    bound = 200 + 4 * min(times[name] for name in peers)
    times |= medians({n: r for n, r in runners.items() if n in ours or times[n] < bound})
    fastest = min(peers, key=times.get)
    print(f"\n{title}: {len(expected):,} row{'s' * (len(expected) != 1)}")
    for name, milliseconds in times.items():
        differing = len(answers[name] ^ expected)
        if differing > (0 if name in ours else slack * (len(expected) + 200)):
            raise SystemExit(f"{name} differs in {differing} of {len(expected)} rows")
        note = f"{times[fastest] / milliseconds:.2f}x {fastest}" if name in ours else ""
        note += f"{differing} rows differ" if differing else ""
        print(f"  {name:<24}{milliseconds:>10.2f} ms  {note}", flush=True)
    own = times[next(iter(ours))]
    record.results.append(Result(title, record.market, len(expected), own, fastest, times[fastest]))
    return record.results[-1].ratio
