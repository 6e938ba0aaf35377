"""Fixtures for tests that run beside the server that test/tools/with-server starts."""

import itertools
import os

import psycopg
import pytest
from fixtures.support import MADE_UP_PRICES

import mimsy

NUMBERS = itertools.count()


def new_database(template):
    name = f"python_{os.getpid()}_{next(NUMBERS)}"
    with psycopg.connect(autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return name


@pytest.fixture(scope="session")
def template():
    name = new_database("template0")
    with psycopg.connect(dbname=name) as admin:
        admin.execute("CREATE EXTENSION mimsy")
    return name


@pytest.fixture
def database(template):
    """The name of a new database that has the extension."""
    return new_database(template)


@pytest.fixture
def other(database):
    """A plain connection, which sees only what has been committed."""
    with psycopg.connect(dbname=database, autocommit=True) as connection:
        yield connection


@pytest.fixture
def db(database):
    with mimsy.connect(database) as connection:
        yield connection


@pytest.fixture
def market(db, other):
    other.execute(MADE_UP_PRICES)
    return db


@pytest.fixture
def pl():
    return pytest.importorskip("polars")
