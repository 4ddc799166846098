"""Runs commands in turns, and prints the rows of the table."""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

Command = Sequence[str | Path]
HEADING = "| Work | gfxcheck | Beside | Ratio | Cores busy | Peak memory | Note |\n|---|---|---|---|---|---|---|"
# No variable of the caller's may change what a program does.
ENVIRONMENT = {"PATH": os.environ["PATH"]}


@dataclass(order=True)
class Cost:
    seconds: float
    processor_seconds: float
    peak_mib: float = field(default=0, compare=False)


def run(command: Command, exit_codes: Sequence[int]) -> Cost:
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    words = [str(word) for word in command]
    program = shutil.which(words[0]) or words[0]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(program, words, ENVIRONMENT, file_actions=quiet), 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in exit_codes:
        raise SystemExit(f"exit code {os.waitstatus_to_exitcode(status)}: {' '.join(words[:8])}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime)


def run_counting(command: Command, exit_codes: Sequence[int], counter: str) -> tuple[Cost, int]:
    """Through GNU time, since a child of this process would inherit its peak memory."""
    with open(os.memfd_create("count", 0)) as count:
        wrapper = ["time", "--quiet", "--format", counter, "--output", f"/dev/fd/{count.fileno()}"]
        cost = run([*wrapper, *command], exit_codes)
        return cost, int(count.read())


def measure(
    ours: Sequence[Command], peers: Sequence[Command], turns: int, verdicts: Sequence[int] = (0, 1)
) -> list[Cost]:
    """The best turn of each, ours first. Ours must end with one of `verdicts`, and a peer with 0."""
    commands = [(command, verdicts) for command in ours] + [(command, (0,)) for command in peers]
    first = [run_counting(command, exit_codes, "%M") for command, exit_codes in commands]
    best = [cost for cost, _ in first]
    for _ in range(turns - 1):
        for index, (command, exit_codes) in enumerate(commands):
            best[index] = min(best[index], run(command, exit_codes))
    for cost, (_, peak_kib) in zip(best, first, strict=True):
        cost.peak_mib = peak_kib / 1024
    return best


def mib_read_when_cold(command: Command, file: Path) -> float:
    with file.open("rb") as handle:
        os.fsync(handle.fileno())
        os.posix_fadvise(handle.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    _, blocks = run_counting(command, (0, 1), "%I")
    return blocks * 512 / 2**20


def output_of(command: Command) -> str:
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=False).stdout


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def print_row(work: str, ours: Cost, peer: tuple[str, Cost] | None = None, note: str = "") -> None:
    beside = compared = ""
    if peer:
        name, theirs = peer
        ratio = ours.seconds / theirs.seconds
        beside = f"{name}: {duration(theirs.seconds)}"
        compared = f"{1 / ratio:.0f} times as fast" if ratio < 0.2 else f"{ratio:.2f} times the time"
    cores = f"{ours.processor_seconds / ours.seconds:.1f}"
    cells = [work, duration(ours.seconds), beside, compared, cores, f"{ours.peak_mib:.0f} MiB", note]
    print("|", " | ".join(cells), "|", flush=True)
