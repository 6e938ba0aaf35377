"""Runs fuzz targets: briefly from a fixed seed, or for a time, keeping what they learn."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
# The folders whose string literals are a target's words.
WORDS = {"query": ["language", "english"], "dates": ["language"], "file": ["feed"]}


def seeds_of(name):
    """Those in seeds/ are parted by lines of %%. The manual's queries are seeds too."""
    listed = HERE / "seeds" / f"{name}.txt"
    seeds = listed.read_text().removesuffix("\n").split("\n%%\n") if listed.exists() else []
    if name == "query":
        for page in sorted(ROOT.glob("doc/*.md")):
            for code in re.findall(r"^```mimsy\n(.*?)^```", page.read_text(), re.M | re.S):
                seeds += re.findall(r"(\S.*?);$", code, re.M | re.S)
    return seeds


def words_of(name):
    sources = [path for folder in WORDS.get(name, []) for path in ROOT.glob(f"src/{folder}/*.cpp")]
    text = "".join(source.read_text() for source in sources)
    words = set(re.findall(r'"[a-z][a-z_ ]{1,20}"', text))
    # Lists of words, and patterns such as "upper/top bollinger? band|upper bb".
    for pattern in re.findall(r'"([a-z][a-z ]*[/|?][a-z/|? -]*|[a-z ]{22,})"', text):
        words.update(f'" {word} "' for word in re.findall("[a-z]{2,20}", pattern))
    return sorted(words)


def run(program, seconds):
    name = program.name
    with tempfile.TemporaryDirectory() as scratch:
        corpus = program.with_name(f"{name}-corpus") if seconds else Path(scratch, "corpus")
        corpus.mkdir(exist_ok=True)
        for number, seed in enumerate(seeds_of(name)):
            (corpus / f"seed{number}").write_text(seed)
        words = Path(scratch, "words")
        words.write_text("".join(f"{word}\n" for word in ['" "', *words_of(name)]))
        length = [f"-max_total_time={seconds}"] if seconds else ["-seed=1993", "-runs=20000"]
        options = [f"-dict={words}", f"-artifact_prefix={program}-", "-max_len=4096", "-timeout=60"]
        result = subprocess.run(
            [program, *length, *options, corpus], stderr=subprocess.PIPE, check=False
        )
    lines = result.stderr.decode(errors="replace").splitlines()
    report = lines[-80:] if result.returncode else lines[-1:]
    print(f"{name}:", "\n".join(report), flush=True)
    return result.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, help="for each target")
    parser.add_argument("programs", nargs="+", type=Path)
    arguments = parser.parse_args()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda program: run(program, arguments.seconds), arguments.programs))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
