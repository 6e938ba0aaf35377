"""A random ragged market with portfolios and a side table, in Python and in a database."""

from datetime import date, timedelta
from itertools import pairwise

from reference import finance as reference_finance

FIRST_DAY = date(2019, 12, 2)
SYMBOLS = ["A", "BRK.B", "LOW", "ON", "^GSPC"]
COLUMNS = ["close", "low", "volume", "shares", "adj_close", "beta", "high"]
DERIVED = ["ret", "cap", "stdev", "beta", "betaret"]
PORTFOLIOS = ["p0", "p1", "p2"]
INDEX = "^GSPC"
GROUPS = ["g0", "g1"]

EXTENSIONS = """
CREATE FUNCTION range(x mimsy.series, n int) RETURNS mimsy.series LANGUAGE sql
  RETURN mimsy.subtract(mimsy.max(x, n), mimsy.min(x, n));
SELECT mimsy.define_aggregate('range', 'range(mimsy.series, int)');
SELECT mimsy.define_aggregate('highest', 'max(float8)');
"""


def random_rows(rng, full, days):
    """{date: row}, with late listings, halts, seven-day weeks, NULLs, zeros and ties."""
    first = 0 if full else rng.choice([0, 0, 40, 200])
    length = days if full else rng.choice([3, 120, 260, days, days])
    gaps, nulls = rng.choice([0, 0.05, 0.3]), rng.choice([0, 0, 0.1])
    tick, weekends = rng.choice([0.25, 0.01]), rng.random() < 0.3
    adjusted, has_beta = rng.random() < 0.4, rng.random() < 0.2
    price, rows = 400 if full else rng.choice([2, 40, 400]), {}
    for day in (FIRST_DAY + timedelta(first + i) for i in range(length)):
        price += rng.randint(-3, 3)
        if rows and (rng.random() < gaps or (day.weekday() > 4 and not weekends)):
            continue
        values = [
            round(price * tick, 2),
            round((price - rng.randint(0, 2)) * tick, 2),
            rng.randint(0, 5) * 100,
            1000 + 10 * day.month,
            (price + day.month) / 8 if adjusted else None,
            rng.randint(0, 2) if has_beta else None,
            round((price + day.day % 3) * tick, 2),
        ]
        rows[day] = [None if rng.random() < nulls else value for value in values]
    return rows


class Market:
    def __init__(self, rng, symbols=SYMBOLS, days=450):
        self.rng = rng
        self.rows = {symbol: random_rows(rng, symbol == INDEX, days) for symbol in symbols}
        self.portfolios = {
            name: [self.holding() for _ in range(rng.randint(1, 4))] for name in PORTFOLIOS
        }
        self.news = {
            symbol: {self.day(): float(rng.randint(-3, 3)) for _ in range(60)} for symbol in symbols
        }
        self.groups = {
            name: {symbol: self.stays() for symbol in rng.sample(symbols, 4)} for name in GROUPS
        }
        self.sectors = {symbol: rng.choice(["Tech", "Oil", None]) for symbol in symbols}
        self.sectors[INDEX] = "Tech"
        self.series = {}

    def day(self):
        return FIRST_DAY + timedelta(self.rng.randint(0, 450))

    def stays(self):
        """Each is a start and an exclusive end, either of which may be None."""
        a, b, c = sorted(FIRST_DAY + timedelta(i) for i in self.rng.sample(range(450), 3))
        return self.rng.choice([[(None, None)], [(a, None)], [(None, c)], [(a, b), (c, None)]])

    def holding(self):
        bought = self.day() if self.rng.random() < 0.2 else None
        return self.rng.choice(list(self.rows)), self.rng.choice([10, 0.5, -4]), 12.5, bought

    def read(self, symbol, name):
        if (symbol, name) not in self.series:
            rows = self.rows[symbol].items() if name in COLUMNS else []
            cells = {day: row[COLUMNS.index(name)] for day, row in rows}
            series = {day: float(cell) for day, cell in cells.items() if cell is not None}
            if name == "ret" or (not series and name in DERIVED):
                found = reference_finance.derived(self.read, list(self.rows), INDEX, symbol, name)
                series = dict(sorted((found | series).items()))
            self.series[symbol, name] = series
        return self.series[symbol, name]

    def portfolio(self, name, position):
        if (name, position) not in self.series:
            holdings = self.portfolios[name]
            self.series[name, position] = reference_finance.portfolio(self.read, holdings, position)
        return self.series[name, position]

    def store_lists(self, db):
        for name, members in self.groups.items():
            for symbol, stays in members.items():
                ranges = ",".join(f"[{start or ''},{end or ''})" for start, end in stays)
                db.execute(
                    "INSERT INTO mimsy.member VALUES (%s, %s, %s)", [name, symbol, f"{{{ranges}}}"]
                )
        # The reference takes every symbol for a stock, and the master overrules the index's sign.
        db.cursor().executemany(
            "INSERT INTO mimsy.master"
            " VALUES (%s, jsonb_build_object('sector', %s::text, 'kind', 'stock'))",
            list(self.sectors.items()),
        )

    def store(self, db):
        self.store_lists(db)
        columns = ", ".join(
            f"{name} {'bigint' if name == 'volume' else 'float8'}" for name in COLUMNS
        )
        db.execute(f"CREATE TABLE prices (symbol text, date date, {columns}) USING fastarray")
        db.execute(f"SELECT mimsy.attach('prices'); SET mimsy.market = '{INDEX}'; {EXTENSIONS}")
        rows = [(s, day, *row) for s, days in self.rows.items() for day, row in days.items()]
        rows.sort(key=lambda row: row[1])
        # In several statements, so that a symbol has several runs.
        for begin, end in pairwise(
            [0, -self.rng.randint(100, 200), -self.rng.randint(1, 99), None]
        ):
            with db.cursor().copy("COPY prices FROM STDIN") as copy:
                for row in rows[begin:end]:
                    copy.write_row(row)

        db.execute("CREATE TABLE news (ticker text, at timestamp, tone numeric)")
        news = [(s, day, tone) for s, days in self.news.items() for day, tone in days.items()]
        db.cursor().executemany("INSERT INTO news VALUES (%s, %s, %s)", news)
        for name, holdings in self.portfolios.items():
            parts = [
                f"{s} {n} {price}" + (f" on '{day}'" if day else "")
                for s, n, price, day in holdings
            ]
            db.execute("SELECT mimsy(%s)", [f"create {name} ({', '.join(parts)})"])
