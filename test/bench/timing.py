"""Times rivals side by side, and checks that they agree."""

import statistics
import time

SECONDS_EACH = 1
ROUNDS = 10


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
            if sum(times[name]) > 1.9 * SECONDS_EACH:
                continue
            deadline = time.perf_counter() + SECONDS_EACH / ROUNDS
            while (start := time.perf_counter()) < deadline:
                run()
                times[name].append(time.perf_counter() - start)
    return {name: 1000 * statistics.median(samples) for name, samples in times.items()}


def compare(title, ours, peers, slack=0.01):
    """Prints a table. Peers let rounding decide exact ties, so a few of their rows may differ."""
    runners = ours | peers
    answers = {name: keys(run()) for name, (run, keys) in runners.items()}
    expected = answers[next(iter(ours))]
    times = medians(runners)
    fastest = min(peers, key=times.get)
    print(f"\n{title}: {len(expected):,} row{'s' * (len(expected) != 1)}")
    for name, milliseconds in times.items():
        differing = len(answers[name] ^ expected)
        if differing > (0 if name in ours else slack * (len(expected) + 200)):
            raise SystemExit(f"{name} differs in {differing} of {len(expected)} rows")
        note = f"{times[fastest] / milliseconds:.2f}x {fastest}" if name in ours else ""
        note += f"{differing} rows differ" if differing else ""
        print(f"  {name:<24}{milliseconds:>10.2f} ms  {note}", flush=True)
