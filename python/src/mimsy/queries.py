"""Asks the server what kind of statement a text is, and calls the function that answers it."""

from collections.abc import Mapping
from typing import Generic, NamedTuple

from psycopg import sql

from mimsy.columns import Column, from_chunks, from_rows
from mimsy.frames import Frame_co, Frames
from mimsy.messages import Error, Reading
from mimsy.parameters import as_json
from mimsy.pivot import pivot
from mimsy.session import Session

# The SQL function for each kind of statement whose answer is not its rows.
REPORTS = {
    "summarize": "summary",
    "analyze": "factor",
    "correlate": "correlations",
    "backtest": "backtest",
}


class Statement(NamedTuple):
    arguments: tuple[str, str]  # the text and its parameters, as each SQL function takes them
    kind: str
    has_symbols: bool


class Queries(Generic[Frame_co]):
    """Each method takes a statement, and a value for each `:name` in it."""

    def __init__(self, session: Session, schema: str, frames: Frames[Frame_co]) -> None:
        self._session = session
        self._schema = schema  # of the function mimsy()
        self._frames = frames

    def query(self, text: str, /, **params: object) -> Frame_co:
        """Gives the rows, summary, backtest's statistics, tear sheet or correlations that the
        statement asks for. A command is carried out, and gives an empty frame."""
        with self._session.call():
            statement = self._describe(text, params)
            if statement.kind in REPORTS:
                return self._frames.of_columns(self._report(REPORTS[statement.kind], statement))
            if statement.kind != "command":
                return self._frames.of_columns(self._rows(statement))
        function = sql.Identifier(self._schema.replace("%", "%%"), "mimsy")
        command = sql.SQL("SELECT FROM {}(%s, %s)").format(function)
        with self._session.call(changes=True):
            self._session.run(command, statement.arguments)
        return self._frames.of_columns([])

    def by_stock(self, text: str, /, **params: object) -> Frame_co:
        """Gives the rows, or the equity, with a column for each stock."""
        with self._session.call():
            statement = self._describe(text, params)
            if statement.kind in REPORTS.keys() - {"backtest"}:
                raise Error(f'by_stock() takes no "{statement.kind}"; give it to query()')
            if not statement.has_symbols:
                raise Error('by_stock() takes a query whose rows are "for each stock"')
            return self._frames.of_pivot(pivot(self._rows(statement)))

    def equity(self, text: str, /, **params: object) -> Frame_co:
        """Gives a backtest's equity, cash, exposure and drawdown at each close."""
        with self._session.call():
            return self._frames.of_columns(self._rows(self._backtest(text, params)))

    def trades(self, text: str, /, **params: object) -> Frame_co:
        """Gives a backtest's trades."""
        with self._session.call():
            return self._frames.of_columns(self._report("trades", self._backtest(text, params)))

    def orders(self, text: str, /, **params: object) -> Frame_co:
        """Gives what a backtest's rules would do on the day after its last."""
        with self._session.call():
            return self._frames.of_columns(self._report("orders", self._backtest(text, params)))

    def _describe(self, text: str, params: Mapping[str, object]) -> Statement:
        arguments = (text, as_json(params))
        ((kind, file, reading, has_symbols),) = self._session.run(
            "SELECT kind, file, reading, has_symbols FROM mimsy.describe(%s, %s)", arguments
        )
        if reading:
            self._session.note(Reading(f"Read as: {reading}"))
        # The text may be a visitor's, who must not be able to write this program's files.
        if file:
            raise Error("a statement cannot save a picture from Python; use graph(...).save(path)")
        return Statement(arguments, kind, has_symbols)

    def _backtest(self, text: str, params: Mapping[str, object]) -> Statement:
        statement = self._describe(text, params)
        if statement.kind != "backtest":
            raise Error("this is not a backtest; give it to query()")
        return statement

    def _rows(self, statement: Statement) -> list[Column]:
        call = "SELECT name, type, data, symbols FROM mimsy.columns(%s, %s)"
        with self._session.stream(call, statement.arguments) as chunks:
            return from_chunks(chunks)

    def _report(self, function: str, statement: Statement) -> list[Column]:
        rows = sql.SQL("SELECT * FROM mimsy.{}(%s, %s)").format(sql.Identifier(function))
        return from_rows(self._session.run(rows, statement.arguments))
