"""The client from start to exit, beside psql asking the same."""

import json
import shutil
import subprocess

from timing import compare


def measure_client(database, query, symbol):
    def command(program, *arguments):
        # Debian's psql on the PATH is a Perl wrapper, but here the server's own comes first.
        line = [shutil.which(program), "-d", database, *arguments]
        return lambda: subprocess.run(line, capture_output=True, text=True, check=True).stdout

    def dates_in(text):
        return {
            (symbol, line[1:11])
            for line in text.splitlines()
            if line[5:6] == "-" and line[1].isdigit()
        }

    statement = f"SELECT date, value FROM mimsy($${query}$$)"
    ours = {
        "mimsy -c": (command("mimsy", "-c", query), dates_in),
        "mimsy --json -c": (
            command("mimsy", "--json", "-c", query),
            lambda text: {(symbol, row["date"]) for row in json.loads(text)},
        ),
    }
    compare(
        "One symbol, from a shell", ours, {"psql": (command("psql", "-Xc", statement), dates_in)}
    )
