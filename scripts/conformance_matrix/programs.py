"""Holds `check`'s verdict on whole programs against what they do on a virtual GPU.

What happened is the program's own exit status, so that neither verdict is compared with our own rules.
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import machines
from .compare import errors_in
from .program_root import LIBRARIES, PROGRAMS, Program, working_folder

# Each GPU with the override to set, if any.
SETTINGS = [
    ("gfx1030", ""),
    ("gfx1100", ""),
    ("gfx90a", ""),
    ("gfx1031", ""),
    ("gfx1201", ""),
    ("gfx1031", "10.3.0"),
    ("gfx1103", "11.0.0"),
]
SIDE_FOLDERS = ("rocblas", "hipblaslt")
# For a GPU on which the program works: all of its side files, the index, the helper kernels, the code and the table for
# the caller's type of matrix, and another GPU's files.
DELETIONS = {
    ("llama-bench", "gfx1030"): ["*gfx1030*", "*gfx908*"],
    ("rocblas", "gfx1030"): [
        *("*gfx1030*", "TensileLibrary_lazy_gfx1030.dat", "Kernels.so-000-gfx1030.hsaco"),
        *("*_Type_SS_*gfx1030.*co", "*_Type_SS_*.dat", "*gfx908*"),
    ],
    ("hipblaslt", "gfx1100"): [
        *("*gfx1100*", "TensileLibrary_lazy_gfx1100.dat", "Kernels.so-000-gfx1100.hsaco"),
        *("*_Type_HH_*gfx1100.co", "*_Type_HH_*gfx1100.dat", "*gfx908*"),
        *("*_Mapping.dat", "extop_gfx1100.co", "hipblasltTransform.hsaco"),
    ],
}


@dataclass(frozen=True)
class Case:
    program: Program
    gpu: str
    override: str = ""
    # A pattern of the side files that are taken away.
    without: str = ""

    def __str__(self) -> str:
        override = f" as {self.override}" if self.override else ""
        return f"{self.program.name} on {self.gpu}{override}" + (f" without {self.without}" if self.without else "")


@dataclass
class ProgramTally:
    worked: int = 0
    failed: int = 0
    disagreements: list[str] = field(default_factory=list)


def cases_of(program: Program) -> Iterator[Case]:
    for gpu, override in SETTINGS:
        yield Case(program, gpu, override)
    for (name, gpu), patterns in DELETIONS.items():
        if name == program.name:
            yield from (Case(program, gpu, without=pattern) for pattern in patterns)


def summary_of(report: Any) -> str:
    return " ".join([report["verdict"], *(error["message"] for error in errors_in(report)[:1])])


class Comparison:
    def __init__(self, gfxcheck: Path, root: Path, folder: Path) -> None:
        """Files are deleted from a copy of `root` in `folder`, which is made of hard links."""
        self.gfxcheck, self.folder, self.root = gfxcheck, folder, folder / "root"
        subprocess.run(["cp", "--archive", "--link", root, self.root], check=True)

    def side_files(self, pattern: str) -> list[Path]:
        return [path for name in SIDE_FOLDERS for path in (self.root / LIBRARIES / name).rglob(pattern)]

    @contextmanager
    def lacking(self, pattern: str) -> Iterator[None]:
        paths = self.side_files(pattern) if pattern else []
        if pattern and not paths:
            raise RuntimeError(f"no side file is called {pattern}")
        for number, path in enumerate(paths):
            path.rename(self.folder / f"away{number}")
        yield
        for number, path in enumerate(paths):
            (self.folder / f"away{number}").rename(path)

    def ask(self, case: Case, command: str, words: Sequence[str]) -> Any:
        topology = self.folder / case.gpu
        if not topology.exists():
            machines.write_topology(topology, [case.gpu])
        variables = {"PATH": os.environ["PATH"], "HOME": str(self.folder / "home")}
        # rocFFT's compiler would be started under this machine's loader, not the root's.
        variables["ROCFFT_RTC_PROCESS"] = "0"
        if case.override:
            variables["HSA_OVERRIDE_GFX_VERSION"] = case.override
        call = [str(self.gfxcheck), command, "--format=json", f"--machine={topology}", *words]
        done = subprocess.run(call, env=variables, cwd=working_folder(self.root), capture_output=True, check=False)
        return json.loads(done.stdout)

    def compare(self, case: Case, tally: ProgramTally) -> None:
        with self.lacking(case.without):
            watched = self.ask(case, "run", ["--virtual", "--timeout=600", "--", *case.program.command(self.root)])
            predicted = self.ask(case, "check", [f"--root={self.root}", case.program.path])
        worked = watched["command"] == {"exit": 0}
        tally.worked += worked
        tally.failed += not worked
        truth = "pass" if worked else "fail"
        print(f"{case}: {watched['command']}, run {watched['verdict']}, check {predicted['verdict']}", flush=True)
        for command, report in (("run", watched), ("check", predicted)):
            if report["verdict"] != truth:
                tally.disagreements.append(f"{case}: {command} says {summary_of(report)}")
                print(f"  DISAGREEMENT: {tally.disagreements[-1]}", flush=True)

    def compare_program(self, program: Program) -> ProgramTally:
        tally = ProgramTally()
        for case in cases_of(program):
            self.compare(case, tally)
        return tally


def compare_programs(gfxcheck: Path, root: Path, names: Sequence[str]) -> dict[str, ProgramTally]:
    """Of those programs, or of all."""
    with tempfile.TemporaryDirectory(dir=root.parent) as folder:
        comparison = Comparison(gfxcheck, root, Path(folder))
        return {each.name: comparison.compare_program(each) for each in PROGRAMS if not names or each.name in names}
