"""Helpers that several test files use."""

import os
import re
import shlex
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[2]

MADE_UP_PRICES = """
CREATE TABLE prices USING fastarray AS
SELECT symbol, date '1989-01-01' + n AS date, close, close + 1 AS high, close - 1 AS low,
       CASE n % 5 WHEN 0 THEN 9000 ELSE 1000 END AS volume, 500 AS shares
FROM unnest('{IBM,DEC,SP500,LOW,BRK.B,BRK-B,7203.T,^GSPC,KO,PEP}'::text[])
       WITH ORDINALITY s (symbol, i),
     generate_series(0, 1000) AS n,
     LATERAL (SELECT 50 + 9 * sin(n / 60.0 + i) + n / 99.0 + n * (i + 3) % 11 AS close) AS c;
SELECT mimsy.attach('prices');
INSERT INTO mimsy.member SELECT 'dow', unnest('{IBM,DEC,KO,PEP}'::text[]), '{(,)}';
INSERT INTO mimsy.master SELECT unnest('{IBM,DEC,KO,PEP}'::text[]),
  jsonb_build_object('sector', unnest('{Tech,Tech,Drinks,Drinks}'::text[]));
"""


def one(connection, statement, *parameters):
    return connection.execute(statement, parameters or None).fetchone()[0]


def call(query):
    return f"SELECT * FROM {'mimsy.summary' if 'summarize' in query else 'mimsy'}($${query}$$)"


def ask(connection, query):
    statement = "SELECT date::text, value FROM mimsy(%s)"
    return connection.execute(statement, [query]).fetchall()


def values(connection, query):
    return [value for _, value in ask(connection, query)]


def load(connection, text, symbol=None, **options):
    """The rows added, changed, unchanged and rejected."""
    named = "".join(f", {name} => %s" for name in options)
    statement = f"SELECT * FROM mimsy.load(%s, %s{named})"
    return connection.execute(statement, [text, symbol, *options.values()]).fetchone()


def insist_on_workers(connection, leader_takes_part=False):
    connection.execute("SET parallel_setup_cost = 0")
    connection.execute(f"SET parallel_leader_participation = {leader_takes_part}")


def run_client(connection, *arguments, stdin=None):
    command = ["mimsy", "-d", connection.info.dbname, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)


def blocks(text):
    """The language and code of each example in a page of the manual."""
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.M | re.S)


def statements_in(code):
    return re.findall(r"(\S.*?);$", code, re.M | re.S)


def recipe(heading):
    text = (ROOT / "doc/cookbook.md").read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    return statements_in(dict(blocks(text))["mimsy"])


def as_server(*command, stdin=None):
    prefix = shlex.split(os.environ["MIMSY_AS_SERVER"])
    result = subprocess.run(
        [*prefix, *map(str, command)], input=stdin, stdout=subprocess.PIPE, check=False
    )
    if result.returncode != 0:
        print(result.stdout.decode())
    result.check_returncode()


def digest(connection, table="prices"):
    return one(
        connection, f"SELECT md5(string_agg(t::text, '' ORDER BY symbol, date)) FROM {table} t"
    )


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def race(first, second, first_statement, second_statement):
    """The second statement starts before the first commits, and has to wait for it."""
    first.execute(f"BEGIN; {first_statement}")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(second.execute, second_statement)
        try:
            wait_until(
                lambda: (
                    waiting.done() or one(first, "SELECT count(*) FROM pg_locks WHERE NOT granted")
                )
            )
            assert not waiting.done(), waiting.exception()
        finally:
            first.execute("COMMIT")
        return waiting.result()


def notices_of(connection):
    """A list that gains the message of each notice from now on."""
    messages = []
    connection.add_notice_handler(lambda notice: messages.append(notice.message_primary))
    return messages


def command(connection, text):
    connection.execute("SELECT mimsy(%s)", [text])


def market(symbols, days):
    """SQL for the rows of S1, S2 and so on, from 2020-01-01."""
    return (
        "SELECT 'S' || s AS symbol, date '2020-01-01' + d AS date, (s * 100 + d)::float8 AS close"
        f" FROM generate_series(1, {symbols}) s, generate_series(0, {days} - 1) d"
    )


def make_market(connection, symbols, days):
    connection.execute(
        f"CREATE TABLE prices USING fastarray AS {market(symbols, days)};"
        "SELECT mimsy.attach('prices')"
    )
