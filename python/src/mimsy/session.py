"""Runs SQL for one call at a time, and passes on its errors and notices."""

import contextlib
import threading
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import psycopg
from psycopg import pq, sql
from psycopg.rows import tuple_row

from mimsy.messages import Notice, error_from, notice_from, warn


class Session:
    def __init__(self, server: psycopg.Connection[Any]) -> None:
        self.server = server
        self._lock = threading.Lock()
        self._notices: list[Notice] = []

    @contextlib.contextmanager
    def call(self, *, changes: bool = False) -> Iterator[None]:
        """A call that `changes` the database is undone by any exception, such as Ctrl-C."""
        transaction = self.server.transaction() if changes else contextlib.nullcontext()
        try:
            with self._lock, transaction, self._holding_notices():
                yield
        except psycopg.Error as error:
            raise error_from(error) from None

    def note(self, notice: Notice) -> None:
        """An indented notice, such as a line of a dry run's columns, continues the one before."""
        if self._notices and str(notice).startswith(" "):
            self._notices[-1] = Notice(f"{self._notices[-1]}\n{notice}")
        else:
            self._notices.append(notice)

    def run(
        self, statement: str | sql.Composed, arguments: Sequence[object] = ()
    ) -> psycopg.Cursor[tuple[Any, ...]]:
        cursor = psycopg.Cursor(self.server, row_factory=tuple_row)
        try:
            # Without prepared statements, a pool can give each call to another backend.
            return cursor.execute(statement, arguments, binary=True, prepare=False)
        finally:
            self._abandon_statement()

    @contextlib.contextmanager
    def stream(
        self, statement: str, arguments: Sequence[object]
    ) -> Iterator[Iterator[tuple[Any, ...]]]:
        """Gives each row as it arrives, while the server works on the next."""
        cursor = psycopg.Cursor(self.server, row_factory=tuple_row)
        rows = cursor.stream(statement, arguments, binary=True)
        assert isinstance(rows, Generator)
        try:
            yield rows
        finally:
            rows.close()
            self._abandon_statement()

    @contextlib.contextmanager
    def _holding_notices(self) -> Iterator[None]:
        """A filter may make a warning an exception, which psycopg's handler would swallow."""
        self.server.add_notice_handler(self._receive)
        try:
            yield
        finally:
            self.server.remove_notice_handler(self._receive)
            notices, self._notices = self._notices, []
            # A statement that is described and then run gives some notices twice.
            for notice in {str(notice): notice for notice in notices}.values():
                warn(notice)

    def _receive(self, fields: psycopg.errors.Diagnostic) -> None:
        self.note(notice_from(fields))

    def _abandon_statement(self) -> None:
        """psycopg leaves a statement running if Ctrl-C comes while it sends or receives."""
        if self.server.pgconn.transaction_status != pq.TransactionStatus.ACTIVE:
            return
        self.server.cancel()
        while self.server.pgconn.get_result() is not None:
            pass
