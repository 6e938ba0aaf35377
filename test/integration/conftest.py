"""Fixtures for tests that run beside the server that test/tools/with-server starts."""

import itertools
import os
from pathlib import Path

import psycopg
import pytest
from fixtures.cluster import Cluster
from fixtures.roles import ROLES, Roles

NUMBERS = itertools.count()


@pytest.fixture(scope="session", autouse=True)
def own_server():
    """Each process that runs tests has a server, since some tests count its sessions and locks."""
    cluster = Cluster()
    cluster.start()
    os.environ["PGPORT"] = str(cluster.port)
    with cluster.connect() as admin:
        admin.execute("CREATE DATABASE with_mimsy")
        for role in ROLES:
            admin.execute(f"CREATE ROLE {role} LOGIN")
    with cluster.connect(dbname="with_mimsy") as template:
        template.execute("CREATE EXTENSION mimsy")
    yield cluster
    cluster.remove()


@pytest.fixture
def connect():
    """Makes connections to a new database that has the extension."""
    name = f"test_{next(NUMBERS)}"
    with psycopg.connect(autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE with_mimsy")
    opened = []

    def new_connection(**options):
        opened.append(psycopg.connect(**{"dbname": name, "autocommit": True} | options))
        return opened[-1]

    yield new_connection
    for connection in opened:
        connection.close()
    # Left to the end, all the tests' databases would take over 10 GB.
    with psycopg.connect(autocommit=True) as admin:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def db(connect):
    return connect()


@pytest.fixture
def new_cluster():
    """Makes servers, which are not yet started."""
    clusters = []

    def make(**settings):
        clusters.append(Cluster(**settings))
        return clusters[-1]

    yield make
    for cluster in clusters:
        cluster.remove()


@pytest.fixture(scope="session")
def shard_servers():
    clusters = [Cluster() for _ in range(3)]
    for cluster in clusters:
        cluster.start()
    yield clusters
    for cluster in clusters:
        cluster.remove()


@pytest.fixture
def data():
    folder = Path(__file__).parents[3] / "shared/data"
    if not folder.is_dir():
        pytest.skip("there is no ../shared/data")
    return folder


@pytest.fixture
def roles(connect):
    return Roles(connect)


@pytest.fixture
def server_with(new_cluster):
    """Starts a server with some settings, and gives it with a connection that has the extension."""

    def start(**settings):
        cluster = new_cluster(**settings)
        cluster.start()
        connection = cluster.connect()
        connection.execute("CREATE EXTENSION mimsy")
        return cluster, connection

    return start
