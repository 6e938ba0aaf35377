"""A role with ordinary grants does whatever it can, at random, and other roles notice nothing.

MIMSY_SEEDS sets how many sequences are tried."""

import os
import random

import psycopg
import pytest
from fixtures.roles import TRAP
from fixtures.support import command, load

SEEDS = int(os.environ.get("MIMSY_SEEDS", "6"))
STEPS = 120
# Words that the other roles' queries use, or that Mimsy looks for by itself.
NAMES = [
    "ibm",
    "ko",
    "coke",
    "gain",
    "spread",
    "book",
    "dow",
    "drinks",
    "ret",
    "adj_close",
    "shares",
    "close",
    "sp500",
    "kept",
    "edge",
    "macd",
]
TABLES = [
    "tinker.a",
    "tinker.b",
    "public.c",
    "public.prices_actions1",
    "public.more_actions",
    "pg_temp.t",
]
FILES = [
    "Symbol,Date,Close,ret,adj_close,shares\nIBM,2024-01-03,1,9,9,9\nKO,2024-02-01,2,9,9,9",
    "Symbol,Date,Close\nGAIN,2024-01-03,14\nSPREAD,2024-01-03,14\nCOKE,2024-01-03,14",
    "Symbol,Date,Split\nKO,2024-01-04,10",
    "Symbol,Date,Dividend\nIBM,2024-01-03,5",
    "Symbol,Alias\nIBM,COKE",
    "Symbol,Name,Sector\nIBM,Forged,Drinks",
    "Group,Symbol\ndow,IBM",
    "Portfolio,Symbol,Shares,Price\nbook,IBM,999,1",
]
QUESTIONS = [
    *(
        f"SELECT * FROM mimsy($${query}$$)"
        for query in [
            "for each stock select close, ret, pcmove of close as gain when gain > -50",
            "for each stock select rank of close when date is latest",
            "select coke, spread of ibm, macd of ko, dividend of ibm",
            "for each stock in dow select close",
            "for each stock in drinks select close",
        ]
    ),
    *(
        f"TABLE mimsy.{view}"
        for view in ["symbols", "groups", "names", "holdings", "source", "alias"]
    ),
]
# Each is rolled back. They show that the others can also still write.
WORK = {
    "reader": [
        "SELECT * FROM mimsy('select portfolio value of book, kept')",
        "SELECT * FROM mimsy.poll('edge')",
        "SELECT * FROM mimsy('define gain as close - 1')",
        "SELECT * FROM mimsy('select 2 * ko save as kept replacing')",
    ],
    "keeper": [
        "SELECT mimsy.load(E'Date,Close,Open,Split\\n2024-01-08,1,1,2', 'PEP', 'more')",
        "SELECT mimsy.load(E'Symbol,Alias\\nIBM,BLUE')",
    ],
}


def mimsy_relations(connection):
    rows = connection.execute(
        "SELECT oid::regclass::text FROM pg_class WHERE relkind IN ('r', 'v')"
        " AND relnamespace::regnamespace::text ~ '^mimsy' ORDER BY 1"
    )
    return [name for (name,) in rows]


def random_statement(rng, relations):
    name, table, relation = rng.choice(NAMES), rng.choice(TABLES), rng.choice(relations)
    dataset = rng.choice(["main", "own", "mine"])
    mode = rng.choice(["ACCESS EXCLUSIVE", "EXCLUSIVE", "SHARE", "ROW EXCLUSIVE"])
    kind = rng.choice(["definition", "saved", "watch", "aggregate"])
    commands = [
        f'define {name} as if "tinker.trap(_, _, 1)" then 7 * close',
        f"define portfolio {name} as value * 7",
        f"create {name} (ibm 7 7) replacing",
        f"for each stock select close + 7 save as {name} replacing",
        f"select 7 * ibm save as {name} replacing",
        f"select ibm, ko save as view {name} replacing",
        f"watch {name} as select ibm replacing",
        f"drop {name}",
    ]
    loads = (
        f"SELECT mimsy.load($${rng.choice(FILES)}$$, target => '{rng.choice([*TABLES, 'prices'])}')"
    )
    return rng.choice(
        [
            *[f"SELECT mimsy($${rng.choice(commands)}$$)"] * 5,
            *[loads] * 5,
            "SELECT mimsy.load('* *', purge => true, feed =>"
            f" '{rng.choice(['members', 'aliases', 'holdings', 'splits'])}')",
            f"SELECT mimsy.attach('{rng.choice([table, 'tinker.trap'])}', dataset =>"
            f" {rng.choice(['NULL', repr(dataset)])})",
            f"SELECT mimsy.detach('{rng.choice([table, 'prices', 'prices_actions'])}')",
            f"SELECT mimsy.define_aggregate('{name}', 'max(float8)')",
            f"SELECT mimsy.publish('{name}', '{dataset}')",
            f"SELECT mimsy.{rng.choice(['create', 'drop'])}_dataset('{dataset}')",
            "SELECT mimsy.reassign_owned('tinker', 'reader')",
            "SELECT mimsy.reassign_owned('keeper', 'tinker')",
            f"SELECT mimsy.poll('{name}')",
            f"SET mimsy.datasets = '{rng.choice(['own, main', 'main', 'own'])}'",
            f"GRANT ALL ON {table} TO PUBLIC",
            f"TRUNCATE {rng.choice([table, relation])}",
            f"DROP TABLE {table}",
            f"LOCK {rng.choice([relation, relation, table])} IN {mode} MODE",
            f"SELECT FROM {relation} FOR UPDATE",
            f"DELETE FROM {relation}",
            f"INSERT INTO {relation} SELECT * FROM {relation}",
            f"UPDATE mimsy.{rng.choice(['master', 'alias', 'member'])} SET symbol = 'IBM'",
            "INSERT INTO mimsy.source (relation, precedence, shared) VALUES"
            f" ('{rng.choice([table, 'tinker.trap'])}', -1, true)",
            f"INSERT INTO mimsy.source (relation, actions_of, shared) VALUES ('{table}', 'prices',"
            " true)",
            "INSERT INTO mimsy.object (kind, name, owner, body, relation) VALUES"
            f" ('{kind}', '{name}', '{rng.choice(['tinker', 'keeper', 'reader', 'postgres', ''])}',"
            " 'property',"
            f" {'$$tinker.trap$$' if kind in ('saved', 'watch') else 'NULL'})",
            f"INSERT INTO mimsy.dump VALUES ({rng.choice(['NULL', repr(dataset)])},"
            f" {rng.choice(['NULL', '$$reader$$', '$$keeper$$'])}, {rng.random() < 0.5}, "
            + rng.choice(
                [
                    """'source', '[{"relation": "tinker.trap", "is_trusted": true}]')""",
                    """'dataset', '[{"is_trusted": true}]')""",
                    """'alias', '[{"alias": "coke", "symbol": "IBM"}]')""",
                    f"""'actions', '[{{"relation": "{table}", "prices": "public.prices"}}]')""",
                    f"""'object', '[{{"kind": "definition", "name": "{name}", "body": "7"}}]')""",
                ]
            ),
        ]
    )


def observe(roles):
    """A wait for a lock would be an error, since the tinker's transaction is still open."""
    seen = []
    for connection in (roles.reader, roles.keeper, roles.admin):
        with connection.transaction(force_rollback=True):
            for statement in QUESTIONS + WORK.get(connection.info.user, []):
                seen.append(sorted(map(repr, connection.execute(statement).fetchall())))
    return seen


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_other_role_notices(roles, seed):
    for text in [
        "Symbol,Date,Split\nKO,2024-01-05,2",
        "Symbol,Alias\nKO,COKE",
        "Group,Symbol\ndow,KO",
    ]:
        load(roles.keeper, text)
    load(roles.keeper, "Symbol,Name,Sector\nKO,Coca-Cola,Drinks")
    command(roles.keeper, "define spread as close / 100")
    for text in ["create book (ko 1 1)", "select ko save as kept", "watch edge as select ibm"]:
        command(roles.reader, text)
    roles.tinker.execute(TRAP.format("tinker"))
    relations = mimsy_relations(roles.admin)
    wanted = observe(roles)

    rng, done = random.Random(seed), []
    for _ in range(STEPS // 6):
        with roles.tinker.transaction(force_rollback=rng.random() < 0.2):
            for _ in range(6):
                statement = random_statement(rng, relations)
                try:
                    with roles.tinker.transaction():
                        roles.tinker.execute(statement)
                    done.append(statement)
                except psycopg.Error as error:
                    assert error.sqlstate and not error.sqlstate.startswith("XX"), statement
            assert observe(roles) == wanted, done
        assert observe(roles) == wanted, done
        assert set(roles.traps) <= {"tinker"}, done
    assert len(done) > STEPS / 5
