"""A connection to a database that has Mimsy."""

from typing import TYPE_CHECKING, Any, NamedTuple, Self

import pandas as pd
import psycopg
from psycopg import sql
from psycopg.conninfo import make_conninfo

from mimsy.frames import PandasFrames
from mimsy.graph import Graph
from mimsy.messages import Error, error_from
from mimsy.parameters import as_json, as_option
from mimsy.queries import Queries
from mimsy.session import Session
from mimsy.tables import Table, text_of

if TYPE_CHECKING:
    import polars as pl

# The extension's schema, whether it is new enough, and the options of its loader.
INSTALLATION = """
SELECT nspname, pg_catalog.to_regproc('mimsy.columns') IS NOT NULL, proargnames[2:pronargs]
FROM pg_catalog.pg_extension, pg_catalog.pg_namespace AS n, pg_catalog.pg_proc AS p
WHERE extname = 'mimsy' AND n.oid = extnamespace AND p.oid = pg_catalog.to_regproc('mimsy.load')
"""


class Counts(NamedTuple):
    """What became of a load's rows."""

    added: int
    changed: int
    unchanged: int
    rejected: int


class Connection(Queries[pd.DataFrame]):
    """Its answers are pandas frames. As a context manager, it is closed at the end."""

    def __init__(self, server: psycopg.Connection[Any]) -> None:
        session = Session(server)
        with session.call():
            installation = session.run(INSTALLATION).fetchone()
        if installation is None:
            raise Error("this database lacks Mimsy; add it with CREATE EXTENSION mimsy")
        schema, is_current, self._load_options = installation
        if not is_current:
            raise Error("this database has an old Mimsy; run ALTER EXTENSION mimsy UPDATE")
        super().__init__(session, schema, PandasFrames())

    @property
    def server(self) -> psycopg.Connection[Any]:
        """psycopg's connection, for SQL, settings and transactions."""
        return self._session.server

    @property
    def polars(self) -> "Queries[pl.DataFrame]":
        """The same queries, with Polars frames for answers."""
        from mimsy.polars_frames import PolarsFrames

        return Queries(self._session, self._schema, PolarsFrames())

    def graph(self, text: str, /, **params: object) -> Graph:
        """Draws a query, a backtest or a tear sheet."""
        with self._session.call():
            statement = self._describe(text, params)
            ((svg,),) = self._session.run("SELECT mimsy.graph(%s, %s)", statement.arguments)
        return Graph(svg)

    def reading(self, text: str, /, **params: object) -> str:
        """Gives the statement in the exact language, and does not run it."""
        with self._session.call():
            ((exact,),) = self._session.run("SELECT mimsy.reading(%s, %s)", (text, as_json(params)))
        return str(exact)

    def load(
        self,
        frame_or_path: Table,
        symbol: str | None = None,
        *,
        encoding: str = "utf-8",
        **options: object,
    ) -> Counts:
        """Stores a pandas or Polars frame, or a file of text or Parquet, all or nothing.

        The options are the arguments of the SQL function mimsy.load(). `encoding` is a text file's.
        """
        if unknown := options.keys() - self._load_options:
            known = ", ".join(self._load_options)
            raise TypeError(f"load() has no option {min(unknown)}; it has {known}")
        given = {n: v for n, v in {"symbol": symbol, **options}.items() if v is not None}
        text, implied = text_of(frame_or_path, encoding)
        if "decimal_mark" in implied.keys() & given:
            raise TypeError("decimal_mark is only for files of text")
        named = {"data": text} | {n: as_option(n, v) for n, v in (implied | given).items()}
        call = sql.SQL("SELECT added, changed, unchanged, rejected FROM mimsy.load({})").format(
            sql.SQL(", ").join(sql.SQL("{} => %s").format(sql.Identifier(name)) for name in named)
        )
        with self._session.call(changes=True):
            (counts,) = self._session.run(call, list(named.values()))
        return Counts(*counts)

    def close(self) -> None:
        self.server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(dsn: str = "", **settings: Any) -> Connection:
    """Connects as psql does: by a database's name, a connection string or a URI, then by libpq's
    settings and the PG* variables."""
    if dsn and "=" not in dsn and "://" not in dsn:
        dsn = make_conninfo(dbname=dsn)
    own = {"autocommit": True, "client_encoding": "UTF8", "prepare_threshold": None}
    try:
        server = psycopg.connect(dsn, **{"fallback_application_name": "mimsy"} | settings | own)
    except psycopg.Error as error:
        raise error_from(error) from None
    try:
        return Connection(server)
    except BaseException:
        server.close()
        raise
