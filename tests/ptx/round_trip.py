#!/usr/bin/env python3
"""Compiles our own CUDA kernels to PTX with nvcc, and requires of each the verdict that its source is expected to get.

Usage: round_trip.py VERIFY NVCC LIST

Each line of LIST is a pattern of test programs, from the folder of all tests, and then any further flags for nvcc.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

SKIPPED = 77
TESTS = Path(__file__).resolve().parent.parent


def header_line(text: str, name: str) -> str:
    found = re.search(rf"^// {name}:(.*)", text, re.MULTILINE)
    return found[1].strip() if found else ""


def parameter_names(source: Path) -> list[str]:
    """Those of the first kernel, which may be in a file that the source includes."""
    text = source.read_text()
    for name in re.findall(r'#include "(.*)"', text):
        text += (source.parent / name).read_text()
    kernel = re.search(r"__global__[^(]*\(([^)]*)\)", text)
    assert kernel, f"{source} has no kernel"
    return re.findall(r"(\w+)\s*(?:,|$)", kernel[1])


def by_position(word: str, names: list[str]) -> str:
    """PTX does not keep the names of parameters."""
    return re.sub(r"\w+", lambda name: f"param_{names.index(name[0])}" if name[0] in names else name[0], word)


def launches_of(text: str) -> Iterator[list[str]]:
    """The flags for each launch of a program that checks itself, whose arguments are all literals."""
    for name, grid, block, values in re.findall(r"(\w+)<<<(\d+), (?:dim3\()?([\d, ]+)\)?>>>\((.*)\);", text):
        flags = ["--kernel", name, "--grid", grid, "--block", block.replace(" ", "")]
        for position, value in enumerate(re.findall(r"[^, ]+", values)):
            flags += ["--arg", f"{position}={value.removesuffix('f')}"]
        for variable in re.findall(r"^__device__ [\w ]+ (\w+)\[\] =", text, re.MULTILINE):
            flags += ["--arg", f"{variable}=initial"]
        yield flags


def write_ptx(source: Path, nvcc: str, flags: list[str], folder: Path) -> None:
    """The PTX gets the source's expectation and arguments, so that `verify test` can judge it."""
    text = source.read_text()
    words = shlex.split(header_line(text, "args"))
    for_nvcc = [word for word in words if word.startswith(("-D", "-arch="))]
    names = parameter_names(source)
    for_verify = [
        by_position(word, names) if before in ("--arg", "--assume") else word
        for before, word in zip(["", *words], words, strict=False)
        if word not in for_nvcc
    ]
    lines = [] if "-G" in flags else ["-lineinfo"]
    command = [nvcc, "-ptx", "-w", "-include", "cassert", *for_nvcc, *lines, *flags, str(source), "-o", "-"]
    code = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    launches = [[]] if "--grid" in words else list(launches_of(text))
    assert launches, f"{source} has no launch"
    for number, launch in enumerate(launches):
        heading = f"// expect: {header_line(text, 'expect')}\n// args: {shlex.join(for_verify + launch)}\n"
        (folder / f"{source.stem}{''.join(flags)}-{number}.ptx").write_text(heading + code)


def programs(listing: Path) -> Iterator[tuple[Path, list[str]]]:
    for line in listing.read_text().splitlines():
        if words := line.partition("#")[0].split():
            sources = sorted(TESTS.glob(words[0]))
            assert sources, f"{words[0]} names no program"
            yield from ((source, words[1:]) for source in sources)


def main(verify: str, nvcc: str, listing: str) -> int:
    if not Path(nvcc).is_file():
        print("skipped: nvcc is not installed")
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        for source, flags in programs(Path(listing)):
            write_ptx(source, nvcc, flags, Path(folder))
        return subprocess.run([verify, "test", folder], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
