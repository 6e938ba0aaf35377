"""A server of a test's own, which it may configure, kill, damage or upgrade."""

import contextlib
import itertools
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import psycopg
from support import as_server, wait_until

# Several processes run the tests at once, and each needs ports of its own.
PROCESS = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
PORTS = itertools.count(5440 + 200 * PROCESS)


class Cluster:
    def __init__(self, copy_of=None, archive=None, initdb=(), programs=None, **settings):
        """With `copy_of`, it is that server's standby. An `archive` holds a data folder."""
        self.port = settings.pop("port", None) or next(PORTS)
        self.programs = Path(programs or os.environ["MIMSY_BINDIR"])
        self.folder = Path(os.environ["PGDATA"]).with_name(f"cluster{self.port}")
        if copy_of:
            options = ["--write-recovery-conf", "--checkpoint=fast", f"--port={copy_of.port}"]
            as_server("pg_basebackup", "--pgdata", self.folder, "--no-sync", *options)
        elif archive:
            as_server("mkdir", "--mode=700", self.folder)
            as_server(
                "tar", "--extract", "--xz", "--directory", self.folder, stdin=archive.read_bytes()
            )
        else:
            # From 18, checksums are the default, and pg_upgrade needs both sides alike.
            options = ["--username=postgres", "--encoding=UTF8", "--no-locale", "--data-checksums"]
            options += ["--auth-local=trust", "--auth-host=scram-sha-256", *initdb]
            as_server(self.programs / "initdb", "--pgdata", self.folder, "--no-sync", *options)
        settings = {
            "port": self.port,
            "listen_addresses": "",
            "unix_socket_directories": os.environ["PGHOST"],
            "fsync": "off",
        } | settings
        with (self.folder / "postgresql.conf").open("a") as file:
            file.write(os.environ.get("MIMSY_SETTINGS", "") + "\n")
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())

    def start(self):
        as_server(
            self.programs / "pg_ctl", "start", "--pgdata", self.folder, "--log", self.folder / "log"
        )

    def stop(self, mode="fast"):
        as_server(self.programs / "pg_ctl", "stop", "--pgdata", self.folder, f"--mode={mode}")

    def connect(self, **options):
        return psycopg.connect(**{"port": self.port, "autocommit": True} | options)

    def upgrade_from(self, old):
        try:
            as_server(
                *(
                    "env",
                    "--chdir",
                    os.environ["PGHOST"],
                    self.programs / "pg_upgrade",
                    "--no-sync",
                ),
                *("--old-bindir", old.programs, "--old-datadir", old.folder),
                *("--new-bindir", self.programs, "--new-datadir", self.folder),
                # By default every pg_upgrade takes the same port, and tests run side by side.
                *("--old-port", old.port, "--new-port", self.port),
            )
        finally:
            # They are there only after a failure.
            for log in self.folder.glob("pg_upgrade_output.d/*/log/pg_upgrade_dump_*.log"):
                print(log.read_text()[-2000:])

    def kill(self):
        """No process gets a chance to tidy up."""
        lock = self.folder / "postmaster.pid"
        postmaster = int(lock.read_text().split()[0])
        os.kill(postmaster, signal.SIGSTOP)
        processes = [postmaster, *children_of(postmaster)]
        for pid in processes:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        wait_until(lambda: all(status_of(pid)[0] == "Z" for pid in processes))
        lock.unlink()
        (Path(os.environ["PGHOST"]) / f".s.PGSQL.{self.port}.lock").unlink()

    def remove(self):
        if (self.folder / "postmaster.pid").exists():
            with contextlib.suppress(subprocess.CalledProcessError):
                self.stop("immediate")
        shutil.rmtree(self.folder)


def installed_versions():
    """The programs of each major version that has Mimsy: this one, and under `make test-versions`
    also 15."""
    versions = {}
    for programs in filter(None, map(os.environ.get, ("MIMSY_OLD_BINDIR", "MIMSY_BINDIR"))):
        printed = subprocess.check_output([Path(programs, "postgres"), "--version"], text=True)
        versions[int(re.search(r"\d+", printed)[0])] = programs
    return versions


def status_of(pid):
    """The state and the parent. A process that has gone counts as a zombie."""
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except (FileNotFoundError, ProcessLookupError):
        return "Z", 0
    return state, int(parent)


def children_of(parent):
    pids = [int(path.name) for path in Path("/proc").glob("[0-9]*")]
    return [pid for pid in pids if status_of(pid)[1] == parent]
