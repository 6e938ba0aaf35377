"""Spreads a table of prices over other servers, and counts the bytes that pass."""

import contextlib
import os
import socket
import threading
from pathlib import Path

from cluster import PORTS
from support import one


def spread(db, clusters, at_home=0, options=""):
    """`prices` becomes a table with a shard in each cluster, and some at home. The old one is then
    `whole`, and is not attached. Gives a connection to each shard."""
    name = db.info.dbname
    columns = one(
        db,
        "SELECT string_agg(format('%I %s', attname, atttypid::regtype), ', ' ORDER BY attnum)"
        " FROM pg_attribute WHERE attrelid = 'prices'::regclass AND attnum > 0",
    )
    db.execute(
        "SELECT mimsy.detach('prices'); ALTER TABLE prices RENAME TO whole;"
        "CREATE EXTENSION postgres_fdw; CREATE TABLE prices (LIKE whole) PARTITION BY HASH (symbol)"
    )
    shards = []
    for number, cluster in enumerate([*clusters, *[None] * at_home]):
        partition = (
            f"TABLE prices_{number} PARTITION OF prices"
            f" FOR VALUES WITH (MODULUS {len(clusters) + at_home}, REMAINDER {number})"
        )
        if cluster is None:
            db.execute(f"CREATE {partition} USING fastarray")
            continue
        with cluster.connect() as admin:
            admin.execute(f"CREATE DATABASE {name}")
        shards.append(cluster.connect(dbname=name))
        shards[-1].execute(
            f"CREATE EXTENSION mimsy; CREATE TABLE prices ({columns}) USING fastarray"
        )
        db.execute(
            f"CREATE SERVER shard_{number} FOREIGN DATA WRAPPER postgres_fdw OPTIONS"
            f" (host '{os.environ['PGHOST']}', port '{cluster.port}', dbname '{name}',"
            f"  batch_size '5000', options '{options}');"
            f"CREATE USER MAPPING FOR CURRENT_USER SERVER shard_{number};"
            f"CREATE FOREIGN {partition} SERVER shard_{number} OPTIONS (table_name 'prices')"
        )
    db.execute("INSERT INTO prices TABLE whole; SELECT mimsy.attach('prices')")
    return shards


def socket_of(port):
    return Path(os.environ["PGHOST"], f".s.PGSQL.{port}")


def in_background(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()


def forward(source, target, note):
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            note(data)
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


class Meter:
    """While it lasts, the shards are reached through it."""

    def __init__(self, db, clusters):
        self.db, self.clusters = db, clusters
        self.sent, self.received, self.listeners = [], [], []

    def __enter__(self):
        for number, cluster in enumerate(self.clusters):
            port, listener = next(PORTS), socket.socket(socket.AF_UNIX)
            listener.bind(str(socket_of(port)))
            socket_of(port).chmod(0o666)
            listener.listen()
            self.listeners.append(listener)
            in_background(self.accept, listener, cluster.port)
            self.db.execute(f"ALTER SERVER shard_{number} OPTIONS (SET port '{port}')")
        return self

    def __exit__(self, *_):
        for number, cluster in enumerate(self.clusters):
            self.listeners[number].shutdown(socket.SHUT_RDWR)
            self.db.execute(f"ALTER SERVER shard_{number} OPTIONS (SET port '{cluster.port}')")

    def accept(self, listener, port):
        with listener, contextlib.suppress(OSError):
            while home := listener.accept()[0]:
                shard = socket.socket(socket.AF_UNIX)
                shard.connect(str(socket_of(port)))
                in_background(forward, home, shard, self.sent.append)
                in_background(forward, shard, home, lambda data: self.received.append(len(data)))

    def bytes_for(self, statement):
        """Both ways together."""
        self.sent.clear()
        self.received.clear()
        self.db.execute(statement)
        return sum(map(len, self.sent)) + sum(self.received)
