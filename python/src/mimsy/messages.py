"""What the server has to say: errors, which are raised, and notices, which are warnings."""

import inspect
import warnings

import psycopg


class Error(Exception):
    """The server refused a statement, or could not be reached. Its text is what psql would show."""

    sqlstate: str | None = None
    message: str
    detail: str | None = None
    hint: str | None = None

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class Notice(UserWarning):
    """Something to know about an answer or a load, such as that a backtest has no costs."""


class Reading(Notice):
    """How the server read a question in English, with any remarks on it."""


def error_from(cause: psycopg.Error) -> Error:
    fields = cause.diag
    # The line above the caret already shows the query, and the context is the server's own SQL.
    text = str(cause).split(f"\nQUERY:  {fields.internal_query}")[0]
    error = Error(text.split(f"\nCONTEXT:  {fields.context}")[0].strip())
    error.sqlstate = cause.sqlstate
    error.message = fields.message_primary or error.message
    error.detail = fields.message_detail
    error.hint = fields.message_hint
    return error


def notice_from(fields: psycopg.errors.Diagnostic) -> Notice:
    parts = (fields.message_primary, fields.message_detail, fields.message_hint)
    return Notice("\n".join(filter(None, parts)))


def warn(notice: Notice) -> None:
    """Points the warning at the line that called this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").split(".")[0] in ("mimsy", "contextlib"):
        level, frame = level + 1, frame.f_back
    warnings.warn(notice, stacklevel=level)
