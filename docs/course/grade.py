#!/usr/bin/env python3
"""Checks each .cu file of a folder against a specification, and writes one result for each. See docs/grading.md."""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

MAX_BYTES = 1 << 20

TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/)
      | (?P<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
      | (?P<number>\d(?:[eEpP][+-]|'\w|[\w.])*)
      | (?P<name>[\w$]+)
      | (?P<other>\#\#|%:|\S|\n)""",
    re.DOTALL | re.VERBOSE,
)
HEADERS = re.compile(
    r"<(cuda_(runtime|pipeline|fp16)\.h|cooperative_groups(/\w+)?\.h|cuda/(atomic|barrier|pipeline)"
    r"|c(assert|math|stddef|stdint|stdio)|(assert|math|stddef|stdint|stdio)\.h)>"
)
# The checker's own functions, such as the one that drops inputs, all have reserved names. These others are CUDA's.
RESERVED_NAMES = re.compile(
    r"__(global|device|host|shared|constant|managed|restrict|forceinline|align)__"
    r"|__(syncthreads|syncwarp|threadfence|activemask|shfl|ballot|any|all|match|reduce)\w*"
    r"|__(pipeline|popc|ffs|clz|ldg|half)\w*"
)
# With these, a submission could end the program before the specification has looked at its results.
EXITS = re.compile(r"(quick_|pthread_|thrd_)?exit|(sig)?longjmp|main|asm|(?i:turnstile)\w*")


def directive_of(specification: str, keyword: str) -> list[str]:
    """The words of the specification's `// KEYWORD:` lines."""
    return shlex.split(" ".join(re.findall(rf"^// {keyword}:(.*)$", specification, re.MULTILINE)))


def lines_of(source: str) -> list[list[str]]:
    """The tokens of each line, as the preprocessor sees them, without comments."""
    source = re.sub(r"\\[ \t\f\v]*\n", "", re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff")))
    lines: list[list[str]] = [[]]
    for token in TOKEN.finditer(source):
        if token.group() == "\n":
            lines.append([])
        elif token.lastgroup != "comment":
            lines[-1].append(token.group())
    return lines


def refusal_of(source: str, forbidden: list[str]) -> str | None:
    """Why the submission is not checked at all, if it has anything that could change what the check means."""
    has_macros = False
    for words in lines_of(source):
        if words[:2] == ["#", "include"]:
            if has_macros or not HEADERS.fullmatch("".join(words[2:])):
                return f"`#include {''.join(words[2:])}` is not allowed" + (" after a #define" if has_macros else "")
            continue
        has_macros |= words[:2] == ["#", "define"]
        if words[:2] == ["#", "define"] or words[:3] == ["#", "pragma", "unroll"]:
            words = words[2:]
        for word, following in zip(words, [*words[1:], ""]):
            is_reserved = word.startswith("_") and not RESERVED_NAMES.fullmatch(word)
            is_raw_string = word.endswith("R") and following.startswith('"')
            # A quote that is left over, or a character that is not ASCII, may be read otherwise by the compiler.
            is_unclear = word in ("##", "%:", "\\", '"', "'") or not (word[0] in "\"'" or word.isascii())
            if word == "#":
                return f"`#{following}` is not allowed"
            if is_reserved or is_raw_string or is_unclear or EXITS.fullmatch(word) or word in forbidden:
                return f"`{word}` is not allowed"
    return None


def grade(verify: str, specification: Path, submission: Path, seconds: float) -> tuple[str, str]:
    """The result in one line, and the report."""
    if submission.is_symlink() or not submission.is_file() or submission.stat().st_size > MAX_BYTES:
        return "fail: it is not a regular file of at most 1 MiB", ""
    source = submission.read_bytes()
    demands = specification.read_text()
    if refusal := refusal_of(source.decode(errors="replace"), directive_of(demands, "forbids")):
        return f"fail: {refusal}", ""
    options = directive_of(demands, "args")
    command = [options.pop(0)] if options[:1] == ["compare"] else []
    # In a folder of their own and under these names, the files have no neighbours and cannot pass for options.
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(specification, Path(folder, "specification.cu"))
        Path(folder, "submission.cu").write_bytes(source)
        limits = ["--no-suppressions", f"--timeout={seconds}", "--max-memory=2G", "--jobs=1"]
        check = subprocess.run(
            [verify, *command, "specification.cu", "submission.cu", *limits, *options],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    results = {0: "pass", 1: "fail: violation", 2: "fail: it does not compile, or does not fit the specification"}
    return results.get(check.returncode, "undecided: the check did not finish"), check.stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specification", type=Path)
    parser.add_argument("submissions", type=Path, help="a folder with a .cu file for each")
    parser.add_argument("results", type=Path, help="a folder that gets NAME.txt for each NAME.cu")
    parser.add_argument("--verify", default="verify", help="the checker (default: the one on PATH)")
    parser.add_argument("--timeout", type=float, default=60, help="in seconds, for each (default: 60)")
    arguments = parser.parse_args()
    verify = shutil.which(arguments.verify)
    submissions = sorted(arguments.submissions.glob("*.cu"))
    if verify is None:
        parser.error(f"cannot find {arguments.verify}; put it on PATH, or give --verify")
    if not arguments.specification.is_file():
        parser.error(f"cannot read {arguments.specification}")
    if not submissions:
        parser.error(f"{arguments.submissions} has no .cu file")
    arguments.results.mkdir(parents=True, exist_ok=True)
    for submission in submissions:
        result, report = grade(str(Path(verify).absolute()), arguments.specification, submission, arguments.timeout)
        (arguments.results / f"{submission.stem}.txt").write_text(f"{result}\n\n{report}", encoding="utf-8")
        print(ascii(f"{submission.name}: {result}")[1:-1])
    return 0


if __name__ == "__main__":
    sys.exit(main())
