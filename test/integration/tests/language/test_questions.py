"""Questions in everyday English, on the real history.

questions.jsonl was written and labelled by language models that had not seen the grammar. They
worked out its answers with pandas, and listed each that a professional could defend."""

import json
from pathlib import Path

import psycopg
import pytest
from fixtures.support import run_client

HERE = Path(__file__).parent
# The share of questions.jsonl that is answered. The rest get errors.
LEAST_ANSWERED = 0.88


@pytest.fixture
def history(db, data):
    assert run_client(db, "load", "-q", data / "history", HERE / "companies.csv").returncode == 0
    return db


def rows_of(db, text):
    return db.execute("SELECT date::text, symbol, value FROM mimsy(%s)", [text]).fetchall()


def is_right(question, rows):
    if question["kind"] != "value":
        column = ["dates", "symbols"].index(question["kind"])
        return sorted({row[column] for row in rows}) in question["answers"]
    if "date" in question:
        rows = [row for row in rows if row[0] == question["date"]]
    elif question["q"].startswith("select") and len({row[0] for row in rows}) > 1000:
        # With no date, "select" gives every day's value, and the label is for the last.
        rows = rows[-1:]
    wanted = [pytest.approx(answer, rel=1e-6, abs=1e-9) for answer in question["answers"]]
    return len(rows) == 1 and rows[0][2] in wanted


def test_a_question_gets_its_answer_or_an_error_and_never_a_wrong_answer(history):
    questions = [json.loads(line) for line in (HERE / "questions.jsonl").read_text().splitlines()]
    answered, wrong = 0, []
    for question in questions:
        try:
            rows = rows_of(history, question["q"])
        except psycopg.Error as error:
            assert error.sqlstate[:2] in ("0A", "22", "42"), question["q"]
            continue
        answered += 1
        (reading,) = history.execute("SELECT mimsy.reading(%s)", [question["q"]]).fetchone()
        assert rows_of(history, reading) == rows, reading
        if not is_right(question, rows):
            wrong.append((question["q"], reading))
    assert wrong == []
    assert answered >= LEAST_ANSWERED * len(questions)
