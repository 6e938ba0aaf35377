"""The client's prompt, through a real terminal."""

import stat

import pytest
from fixtures.support import load, one, wait_until
from fixtures.terminal import CONTROL_C, CONTROL_D, LEFT, TAB, UP, Terminal

PRICES = """symbol,date,close
ACME,2024-01-02,10
ACME,2024-01-03,12.5
ACORN,2024-01-02,1
BRK-B,2024-01-02,400
ÉCOLE,2024-01-02,7
"""
WAITING = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = %s AND datname = %s"


@pytest.fixture
def start(db, tmp_path):
    load(db, PRICES)
    terminals = []

    def new_terminal(*arguments, **options):
        terminals.append(Terminal(db, tmp_path, *arguments, **options))
        return terminals[-1].ready()

    yield new_terminal
    for terminal in terminals:
        terminal.child.close(force=True)


def test_a_statement_may_take_several_lines_and_gives_an_aligned_table(start):
    terminal = start("-q")
    terminal.type("select acme, -- not yet;\r", until="...")
    assert terminal.type('"BRK-B" as "a;b";\r').splitlines()[2:] == [
        " date       | acme | a;b",
        "------------+------+-----",
        " 2024-01-02 | 10   | 400",
        " 2024-01-03 | 12.5 |",
        "mimsy>",
    ]


def test_a_question_ends_with_its_mark_and_its_reading_comes_before_its_rows(start):
    terminal = start()
    lines = terminal.type(
        "what's ACME's daily return today?\r", until="(1 row)\nmimsy>"
    ).splitlines()
    assert lines[2].startswith("Read as: select ret of ACME")
    assert lines[5] == " 2024-01-03 | 25.00%"
    terminal.type("list stocks\r", until="...")
    terminal.type("up in 2024?\r", until="(1 row)\nmimsy>")
    terminal.type("list\r", until="(4 rows)\nmimsy>")


def test_tab_does_not_complete_the_ending_of_a_possessive(start):
    start().type(f"ACME's{TAB}clo{TAB}", until="mimsy> ACME's close")


def test_an_error_has_a_caret_and_the_prompt_goes_on(start):
    terminal = start("-q")
    assert terminal.type("select ÉCOLE + acmee;\r").splitlines()[1:] == [
        'ERROR:  unknown symbol "acmee"',
        "LINE 1: select ÉCOLE + acmee",
        "                       ^",
        'HINT:  Did you mean "acme"?',
        "mimsy>",
    ]
    terminal.child.send(CONTROL_D)
    assert terminal.exit_status() == 0


def test_history_outlives_the_prompt_and_can_be_edited(start, tmp_path):
    terminal = start()
    terminal.type("select acme\r", until="...")
    terminal.type("* 2;\r")
    terminal.child.send("quit\r")
    assert terminal.exit_status() == 0
    assert stat.S_IMODE((tmp_path / ".mimsy_history").stat().st_mode) == 0o600
    terminal = start()
    assert "250" in terminal.type(f"{UP}{UP}{LEFT}0\r")
    assert "3  select acme\n* 20;" in terminal.type("history\r")


def test_tab_completes_keywords_symbols_properties_and_portfolios(start):
    terminal = start()
    terminal.type("create savings (acme 1 1);\r")
    line = 'select close of "BRK-B" , portfolio value of savings , ÉCOLE'
    terminal.type(
        f"sel{TAB}clo{TAB}of brk{TAB}, portf{TAB}val{TAB}of savi{TAB}, ÉC{TAB}", until=line
    )
    assert "(2 rows)" in terminal.type(";\r")
    assert "ACME    ACORN   across" in terminal.type(
        f"select ac{TAB}", until="across\nmimsy> select ac"
    )


def test_load_rereads_the_names(start, db):
    terminal = start()
    terminal.type(f"sel{TAB}", until="select")
    terminal.type(CONTROL_C, until="\nmimsy>")
    load(db, "date,close\n2024-01-02,1", "NEWCOMER")
    terminal.type("load\r", until="names.\nmimsy>")
    terminal.type(f"select newc{TAB}", until="select NEWCOMER")


def test_control_c_cancels_a_statement_and_discards_one_half_typed(start, db):
    terminal = start()
    terminal.child.send("send SELECT pg_sleep(600);\r")
    wait_until(lambda: one(db, WAITING, "PgSleep", db.info.dbname) == 1)
    terminal.type(CONTROL_C, until="due to user request\nmimsy>")
    terminal.type("select nonsense\r", until="...")
    terminal.type(CONTROL_C)
    assert terminal.type("select acorn;\r").endswith("(1 row)\nmimsy>")


def test_control_c_is_not_lost_while_a_word_is_being_completed(start, db, connect):
    terminal = start()
    other = connect()
    with other.transaction():
        other.execute("LOCK prices")
        terminal.child.send(f"select acm{TAB}")
        wait_until(lambda: one(db, WAITING, "relation", db.info.dbname) == 1)
        terminal.child.send(CONTROL_C)
    terminal.wait_for(lambda text: text.endswith("\nmimsy>"))
    terminal.type("select acorn;\r", until="(1 row)\nmimsy>")


def test_a_long_answer_goes_through_the_pager_which_may_stop_it(start):
    terminal = start(lines=12, PAGER="head -n 3 | sed s/^/paged:/")
    assert "paged" not in terminal.type("select acme;\r")
    endless = "send SELECT generate_series(1, 1000000000) AS n;\r"
    terminal.type(endless, until="paged:    1\nmimsy>")
    terminal.type("select acorn;\r", until="(1 row)\nmimsy>")


def test_leaving_the_pager_spares_an_open_transaction(start):
    terminal = start(lines=12, PAGER="head -n 1")
    terminal.type("send BEGIN; send SELECT generate_series(1, 200000) AS n;\r", until=" n\nmimsy>")
    terminal.type("send COMMIT;\r", until="COMMIT\nmimsy>")


def test_control_c_leaves_a_search_and_not_the_prompt(start):
    terminal = start()
    terminal.type("\x12", until="bck:")
    terminal.type(CONTROL_C)
    terminal.type("select acorn;\r", until="(1 row)\nmimsy>")


def test_a_file_that_is_no_history_is_not_overwritten(start, tmp_path):
    (tmp_path / "notes").write_text("mine")
    start(MIMSY_HISTORY=str(tmp_path / "notes")).type("select acorn;\r")
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_lost_connection_is_made_again(start, db):
    terminal = start()
    db.execute(
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
        " WHERE application_name = 'mimsy' AND datname = current_database()"
    )
    assert "connection" in terminal.type("select acorn;\r")
    terminal.type("select acorn;\r", until="(1 row)\nmimsy>")


def test_a_graph_is_drawn_to_fit_and_in_colour(start):
    terminal = start(lines=24)
    screen = terminal.type("graph acme;\r")
    assert "─ acme" in screen
    assert "2 Jan 2024" in screen
    assert any(letter.fg == "blue" for letter in terminal.screen.buffer[10].values())


def test_a_password_is_asked_for_and_not_shown(new_cluster, tmp_path):
    cluster = new_cluster()
    cluster.start()
    with cluster.connect() as admin:
        admin.execute("CREATE ROLE guest LOGIN PASSWORD 'sesame'")
        rules = cluster.folder / "pg_hba.conf"
        rules.write_text("local all guest scram-sha-256\n" + rules.read_text())
        admin.execute("SELECT pg_reload_conf()")
        wait_until(lambda: one(admin, "SELECT pg_conf_load_time() > pg_postmaster_start_time()"))
        terminal = Terminal(
            admin, tmp_path, "-h", admin.info.host, "-p", str(admin.info.port), "-U", "guest"
        )
    terminal.wait_for(lambda text: text.endswith("Password:"))
    assert "sesame" not in terminal.type("sesame\r")
    assert " guest" in terminal.type("send SELECT current_user;\r")
