"""`mimsy watch` prints every change, whatever happens to it, to its reader or to the server."""

import json
import os
import select
import signal
import subprocess

import pytest
from fixtures.sharding import spread
from fixtures.support import (
    ROOT,
    blocks,
    checked_client,
    command,
    load,
    make_market,
    one,
    wait_until,
)

WATCHER = "FROM pg_stat_activity WHERE application_name = 'mimsy' AND datname = current_database()"
MANUAL = blocks((ROOT / "doc/alerts.md").read_text())


def read_line(pipe):
    assert select.select([pipe], [], [], 60)[0]
    return pipe.readline().decode()


def changes_in(text, fields=("change", "symbol", "value")):
    return [tuple(json.loads(line)[field] for field in fields) for line in text.splitlines()]


class Watcher(subprocess.Popen):
    def __init__(self, db, *arguments, stdout=subprocess.PIPE):
        server = ["-p", str(db.info.port), "-d", db.info.dbname]
        super().__init__(
            ["mimsy", "watch", *server, *arguments],
            stdout=stdout,
            stderr=subprocess.PIPE,
            bufsize=0,
        )

    def next(self, *fields):
        return changes_in(read_line(self.stdout), *([fields] if fields else []))[0]

    def await_notice(self, start):
        while not (line := read_line(self.stderr)).startswith(start):
            assert line

    def end(self, with_signal=None):
        """Its status, and whatever it has printed that was not read."""
        if with_signal:
            self.send_signal(with_signal)
        status = self.wait(60)
        rest = "" if self.stdout is None or self.stdout.closed else self.stdout.read().decode()
        return status, rest, self.stderr.read().decode()


@pytest.fixture
def watch():
    started = []

    def start(*arguments, **options):
        started.append(Watcher(*arguments, **options))
        return started[-1]

    yield start
    for watcher in started:
        with watcher:
            watcher.kill()


def close(db, symbol, value):
    load(db, f"symbol,date,close\n{symbol},2024-01-02,{value}")


def make_watch(db):
    load(db, "symbol,date,close\nA,2024-01-02,11\nB,2024-01-02,9")
    command(db, "watch w as for each stock select close when close > 10")


def make_long_watch(db):
    """Its first poll has 3,000 lines, which is more than a pipe holds."""
    make_market(db, 3, 1000)
    command(db, "watch w as for each stock select close")


def once(db, *arguments):
    return checked_client(db)("watch", "--once", *arguments).stdout


def wait_for(db, condition):
    wait_until(lambda: one(db, f"SELECT count(*) {WATCHER} AND {condition}"))


def wait_until_idle(db):
    wait_for(db, "state = 'idle' AND query = 'COMMIT'")


def hold_commits(db):
    """A poll's COMMIT waits until this connection gives up its advisory locks."""
    db.execute(
        "CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';"
        "CREATE CONSTRAINT TRIGGER hold AFTER INSERT ON w INITIALLY DEFERRED"
        " FOR EACH ROW EXECUTE FUNCTION hold();"
        "SELECT pg_advisory_lock(1)"
    )


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_polls_at_the_start_and_after_each_load(db, watch, stop):
    make_watch(db)
    watcher = watch(db, "w")
    assert watcher.next() == ("+", "A", 11)
    close(db, "B", 12.5)
    assert watcher.next() == ("+", "B", 12.5)
    close(db, "A", 1)
    assert watcher.next() == ("-", "A", 11)
    wait_until_idle(db)
    assert one(db, f"SELECT xact_start IS NULL AND backend_xmin IS NULL {WATCHER}")
    assert watcher.end(stop) == (0, "", "")
    close(db, "C", 13)
    assert changes_in(once(db, "w")) == [("+", "C", 13)]
    assert once(db, "w") == ""


def test_each_line_names_its_watch(db, watch):
    make_watch(db)
    command(db, 'watch "load" as for each stock select close when close < 10')
    watcher = watch(db, "w", "load")
    assert [watcher.next("watch", "symbol") for _ in range(2)] == [("w", "A"), ("load", "B")]
    close(db, "C", 1)
    assert watcher.next("watch", "symbol") == ("load", "C")


def test_a_load_during_a_poll_is_not_missed(db, watch):
    make_watch(db)
    hold_commits(db)
    watcher = watch(db, "w")
    assert watcher.next() == ("+", "A", 11)
    close(db, "B", 12)
    db.execute("SELECT pg_advisory_unlock_all()")
    assert watcher.next() == ("+", "B", 12)


def test_every_kind_of_load_notifies(connect):
    db, listener, heard = connect(), connect(), []
    listener.add_notify_handler(heard.append)
    listener.execute("LISTEN mimsy")

    def notifies(action, *arguments, **options):
        heard.clear()
        action(db, *arguments, **options)
        listener.execute("SELECT")
        return len(heard) == 1

    files = {
        "prices": "symbol,date,close\nA,2024-01-02,10\nA,2024-01-03,5",
        "wide": "date,B,C\n2024-01-02,1,2",
        "splits": "symbol,date,split\nA,2024-01-03,2",
        "dividends": "symbol,date,dividend\nA,2024-01-03,0.1",
        "master": "symbol,name\nA,Acme",
        "aliases": "symbol,alias\nA,AA",
        "members": "group,symbol\nfew,A",
        "holdings": "portfolio,symbol,shares,price paid\nheld,A,1,10",
        "trades": "portfolio,date,action,symbol,shares,price\nira,2024-01-02,buy,A,1,10",
        "fundamentals": "symbol,period,filed,eps\nA,2023-09-30,2023-10-20,1",
        "rates": "date,USD\n2024-01-02,1.1",
    }
    assert [feed for feed, text in files.items() if not notifies(load, text, feed=feed)] == []
    assert notifies(command, "buy 1 a at 5 on 2024-01-03 in ira")
    assert not notifies(load, files["prices"], dry_run=True)
    assert notifies(load, "A *", feed="trades", group_name="ira", purge=True)
    for feed in ("splits", "dividends", "fundamentals", "prices"):
        assert notifies(load, "A *", feed=feed, purge=True), feed


def test_a_plain_insert_needs_a_notify_or_an_interval(db, watch):
    make_watch(db)
    watcher = watch(db, "w")
    assert watcher.next() == ("+", "A", 11)
    db.execute("INSERT INTO prices VALUES ('C', '2024-01-02', 12); NOTIFY mimsy")
    assert watcher.next() == ("+", "C", 12)
    db.execute("INSERT INTO prices VALUES ('D', '2024-01-02', 13)")
    assert watcher.end(signal.SIGTERM) == (0, "", "")
    watcher = watch(db, "w", "--every", "1s")
    assert watcher.next() == ("+", "D", 13)
    db.execute("INSERT INTO prices VALUES ('E', '2024-01-02', 14)")
    assert watcher.next() == ("+", "E", 14)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGTERM, 0)])
def test_an_end_between_printing_and_committing_loses_nothing(db, watch, stop, status):
    make_long_watch(db)
    watcher = watch(db, "w")
    first = read_line(watcher.stdout)
    ended, rest, errors = watcher.end(stop)
    again = once(db, "w")
    assert (ended, errors) == (status, "")
    assert (first + rest).endswith("}\n")
    assert again.startswith(first + rest)
    assert len(set(again.splitlines())) == 3000


def test_a_signal_waits_for_the_commit_of_what_was_printed(db, watch):
    make_watch(db)
    hold_commits(db)
    watcher = watch(db, "w")
    assert watcher.next() == ("+", "A", 11)
    wait_for(db, "wait_event = 'advisory'")
    watcher.terminate()
    with pytest.raises(subprocess.TimeoutExpired):
        watcher.wait(0.3)
    db.execute("SELECT pg_advisory_unlock_all()")
    assert watcher.end() == (0, "", "")
    assert once(db, "w") == ""


def test_a_signal_cancels_a_poll(connect, watch):
    db, blocker = connect(), connect()
    make_watch(db)
    with blocker.transaction():
        blocker.execute("LOCK prices")
        watcher = watch(db, "w")
        wait_for(db, "wait_event_type = 'Lock'")
        assert watcher.end(signal.SIGINT) == (0, "", "")
        wait_until(lambda: one(db, f"SELECT count(*) {WATCHER}") == 0)
    assert changes_in(once(db, "w")) == [("+", "A", 11)]


def test_a_pipe_that_closes_during_a_poll_loses_nothing(db, watch):
    make_long_watch(db)
    watcher = watch(db, "w")
    watcher.next()
    watcher.stdout.close()
    assert watcher.end() == (1, "", "mimsy: cannot write the output: Broken pipe\n")
    assert len(changes_in(once(db, "w"))) == 3000


def test_a_line_that_is_left_unread_in_a_pipe_comes_again(db, watch):
    make_watch(db)
    close(db, "B", 12)
    watcher = watch(db, "w")
    assert watcher.next() == ("+", "A", 11)
    assert select.select([watcher.stdout], [], [], 60)[0]
    watcher.stdout.close()
    assert watcher.end() == (1, "", "mimsy: cannot write the output: Broken pipe\n")
    assert changes_in(once(db, "w")) == [("+", "A", 11), ("+", "B", 12)]


def test_a_slow_reader_gets_each_line_once(db, watch):
    make_watch(db)
    db.execute(f"ALTER DATABASE {db.info.dbname} SET idle_in_transaction_session_timeout = 50")
    watcher = watch(db, "w")
    wait_for(db, "state = 'idle in transaction' AND now() - state_change > '200 ms'")
    assert watcher.next() == ("+", "A", 11)
    wait_until_idle(db)
    assert watcher.end(signal.SIGTERM) == (0, "", "")


def test_a_file_that_fills_up_keeps_only_whole_lines(db, tmp_path):
    make_long_watch(db)
    for limit, status in [("1", 1), ("unlimited", 0)]:
        script = f"ulimit -f {limit}; mimsy watch --once w -d {db.info.dbname} >> lines"
        assert subprocess.run(["sh", "-c", script], cwd=tmp_path, check=False).returncode == status
    assert len(set(changes_in((tmp_path / "lines").read_text(), ("symbol", "date")))) == 3000


def test_a_pipe_that_closes_between_polls_ends_it(db, watch):
    make_watch(db)
    watcher = watch(db, "w")
    watcher.next()
    watcher.stdout.close()
    assert watcher.end() == (1, "", "mimsy: cannot write the output: Broken pipe\n")


@pytest.mark.parametrize(
    ("redirection", "cause"), [("> /dev/full", "No space left"), (">&-", "Bad file descriptor")]
)
def test_an_output_that_cannot_be_written_loses_nothing(db, redirection, cause):
    make_watch(db)
    script = ["sh", "-c", f'mimsy watch --once w -d "$0" {redirection}', db.info.dbname]
    result = subprocess.run(script, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert f"cannot write the output: {cause}" in result.stderr
    assert changes_in(once(db, "w")) == [("+", "A", 11)]


def test_it_outlasts_a_restart_and_a_crash(server_with, watch):
    server, db = server_with()
    make_watch(db)
    watcher = watch(db, "w")
    assert watcher.next() == ("+", "A", 11)
    for stop, symbol in [(server.stop, "C"), (server.kill, "D")]:
        wait_until_idle(db)
        # Nothing announces this row, so only a poll on the new connection can find it.
        db.execute("INSERT INTO prices VALUES (%s, '2024-01-02', 12)", [symbol])
        stop()
        watcher.await_notice("mimsy: will try again: ")
        server.start()
        db = server.connect()
        assert watcher.next() == ("+", symbol, 12)
        watcher.await_notice("mimsy: watching again")
        close(db, symbol, 1)
        assert watcher.next() == ("-", symbol, 12)
    wait_until_idle(db)
    server.stop()
    watcher.await_notice("mimsy: will try again: ")
    assert watcher.end(signal.SIGTERM)[:2] == (0, "")
    status, printed, errors = watch(db, "w").end()
    assert (status, printed) == (1, "")
    assert errors.startswith("mimsy: connection to server")


def test_a_line_whose_commit_is_lost_comes_again(db, watch):
    make_watch(db)
    hold_commits(db)
    watcher = watch(db, "w", "-q")
    assert watcher.next() == ("+", "A", 11)
    wait_for(db, "wait_event = 'advisory'")
    db.execute(f"SELECT pg_terminate_backend(pid) {WATCHER}")
    assert watcher.next() == ("+", "A", 11)
    db.execute("SELECT pg_advisory_unlock_all()")
    assert watcher.end(signal.SIGTERM) == (0, "", "")
    assert once(db, "w") == ""


def test_it_tries_again_after_a_lock_timeout(connect, watch):
    db = connect()
    make_watch(db)
    db.execute(f"ALTER DATABASE {db.info.dbname} SET lock_timeout = '50ms'")
    with db.transaction():
        db.execute("LOCK prices")
        watcher = watch(db, "w")
        assert "lock timeout" in read_line(watcher.stderr)
    assert watcher.next() == ("+", "A", 11)


def test_it_tries_again_while_a_shard_is_down(db, new_cluster, watch):
    shard = new_cluster()
    shard.start()
    make_watch(db)
    spread(db, [shard])
    shard.stop()
    watcher = watch(db, "w")
    watcher.await_notice("mimsy: will try again: ")
    shard.start()
    assert watcher.next() == ("+", "A", 11)


def test_two_watchers_share_the_changes(db, watch, tmp_path):
    make_watch(db)
    db.execute(f"ALTER DATABASE {db.info.dbname} SET default_transaction_isolation = serializable")
    with (tmp_path / "lines").open("ab") as file:
        watchers = [watch(db, "w", stdout=file) for _ in range(2)]
    wait_until(lambda: one(db, f"SELECT count(*) {WATCHER} AND query = 'COMMIT'") == 2)
    for n in range(20):
        close(db, f"S{n}", 20 + n)
    wait_until(lambda: one(db, "SELECT count(*) FROM w") == 21)
    assert [watcher.end(signal.SIGTERM) for watcher in watchers] == [(0, "", "")] * 2
    expected = [("+", "A", 11)] + [("+", f"S{n}", 20 + n) for n in range(20)]
    assert sorted(changes_in((tmp_path / "lines").read_text())) == sorted(expected)


def test_it_says_why_it_cannot_watch(roles, watch):
    run = checked_client(roles.admin)
    command(roles.keeper, "watch w as for each stock in (ibm) select close when date is latest")
    for arguments, cause in [
        (["w", "nope", "-U", "keeper"], 'unknown watch "nope"'),
        (["w", "-U", "reader"], 'unknown watch "w"'),
        (["w", "-U", "postgres"], 'unknown watch "w"'),
    ]:
        result = run("watch", *arguments, status=1)
        assert result.stdout == ""
        assert cause in result.stderr
        assert "another role" in result.stderr
    watcher = watch(roles.admin, "w", "-U", "keeper")
    assert watcher.next() == ("+", "IBM", 99)
    wait_until_idle(roles.admin)
    command(roles.keeper, "drop w")
    roles.keeper.execute("NOTIFY mimsy")
    status, _, errors = watcher.end()
    assert status == 1
    assert 'unknown watch "w"' in errors


def test_a_second_role_sees_only_its_own_rows(db, connect, watch):
    load(db, "symbol,date,close\nA,2024-01-02,11\nB,2024-01-02,12")
    db.execute(
        "GRANT SELECT ON prices TO reader; GRANT CREATE ON SCHEMA public TO reader;"
        "ALTER TABLE prices ENABLE ROW LEVEL SECURITY;"
        "CREATE POLICY few ON prices TO reader USING (symbol IN ('B', 'D'))"
    )
    command(connect(user="reader"), "watch w as for each stock select close when close > 10")
    watcher = watch(db, "w", "-U", "reader")
    assert watcher.next() == ("+", "B", 12)
    close(db, "C", 13)
    close(db, "D", 14)
    assert watcher.next() == ("+", "D", 14)
    db.execute("REVOKE SELECT ON prices FROM reader; NOTIFY mimsy")
    status, printed, errors = watcher.end()
    assert (status, printed) == (1, "")
    assert "permission denied" in errors


def test_it_refuses_a_standby_and_a_database_without_mimsy(server_with, new_cluster, watch):
    primary, db = server_with()
    make_watch(db)
    standby = new_cluster(copy_of=primary)
    standby.start()
    for connection, cause in [
        (standby.connect(), "cannot be polled on a standby"),
        (primary.connect(dbname="template1"), "this database lacks Mimsy"),
    ]:
        for options in ([], ["--once"]):
            status, printed, errors = watch(connection, "w", *options).end()
            assert (status, printed) == (1, "")
            assert cause in errors


def test_a_wrong_option_takes_no_change(db, watch):
    make_watch(db)
    for options, cause in [
        (["-o", "lines"], "--output"),
        (["--csv"], "--csv"),
        (["-n"], "--no-run"),
        (["--once", "--every", "5"], "--every"),
        *((["--every", time], "--every") for time in ["0", "-1", "nan", "5x", "", "99999999999h"]),
    ]:
        status, printed, errors = watch(db, "w", *options).end()
        assert status > 0, options
        assert printed == ""
        assert cause in errors
    assert changes_in(once(db, "w")) == [("+", "A", 11)]


ODD_SYMBOLS = ['A"B\\', "$(touch x)`touch x`'%s", "line\nbreak\r\t\x01\x1b[2J", "円😀"]


def make_odd_watch(db, name):
    make_market(db, 0, 0)
    for symbol in ODD_SYMBOLS:
        db.execute("INSERT INTO prices VALUES (%s, '2024-01-02', 0.1::float8 + 0.2)", [symbol])
    command(db, f'watch "{name}" as for each stock select close')


def test_any_text_stays_text(db):
    name = "it's; \\ $1"
    make_odd_watch(db, name)
    printed = once(db, name)
    assert min(printed.replace("\n", "")) >= " "
    assert changes_in(printed, ("watch", "symbol", "value")) == [
        (name, symbol, 0.1 + 0.2) for symbol in sorted(ODD_SYMBOLS)
    ]


def test_the_manual_shows_what_is_printed(db):
    load(db, "symbol,date,close\nIBM,1991-09-28,58.77\nKO,1991-09-28,50")
    command(db, dict(MANUAL)["mimsy"])
    assert once(db, "highs") == dict(MANUAL)["json"]


def start_recipe(db, folder, number, mail="cat >> sent"):
    """Runs one of the manual's shell examples, with a script in the place of `mail`."""
    (folder / "mail").write_text(f"#!/bin/sh\n{mail}\n")
    (folder / "mail").chmod(0o755)
    variables = {"PATH": f"{folder}:{os.environ['PATH']}", "PGDATABASE": db.info.dbname}
    script = [code for language, code in MANUAL if language == "sh"][number]
    return subprocess.Popen(
        ["sh", "-c", script], cwd=folder, env=os.environ | variables, start_new_session=True
    )


def symbols_sent(folder):
    return [symbol for (symbol,) in changes_in((folder / "sent").read_text(), ["symbol"])]


def test_the_manuals_pipe_mails_each_line_unchanged(db, tmp_path):
    make_odd_watch(db, "highs")
    (tmp_path / "sent").touch()
    with start_recipe(db, tmp_path, 0) as shell:
        try:
            wait_until(lambda: (tmp_path / "sent").read_bytes().count(b"\n") == len(ODD_SYMBOLS))
        finally:
            os.killpg(shell.pid, signal.SIGTERM)
    assert symbols_sent(tmp_path) == sorted(ODD_SYMBOLS)
    assert not (tmp_path / "x").exists()


def test_the_manuals_cron_job_keeps_what_it_could_not_mail(db, tmp_path):
    make_odd_watch(db, "highs")
    assert start_recipe(db, tmp_path, 1, mail="exit 1").wait(60) == 1
    for _ in range(2):
        assert start_recipe(db, tmp_path, 1).wait(60) == 0
        assert symbols_sent(tmp_path) == sorted(ODD_SYMBOLS)
