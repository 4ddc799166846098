"""Runs gfxcheck with the virtual probe, and reads from its JSON where the probe and the rules differ."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

PROBE_CODES = ("probe-failed", "probe-disagrees", "not-checked")
GAP_CODES = ("target-missing", "kernel-library-missing")
UNDECIDED_CODES = ("corrupt-input", "limit-exceeded", "not-checked")


@dataclass
class Tally:
    loaded: int = 0
    refused: int = 0
    # Each counts once, however many files were asked about.
    unknown_gpus: int = 0
    device_lists: int = 0
    disagreements: list[str] = field(default_factory=list)
    # Randomly damaged files are counted apart, since the rules are not meant to foresee every one.
    mutants: int = 0
    mutants_failed: int = 0
    # The rules call them damaged, which is neither a pass nor a failure.
    mutants_undecided: int = 0
    mutants_wrongly_passed: list[str] = field(default_factory=list)
    mutants_wrongly_failed: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.loaded += other.loaded
        self.refused += other.refused
        self.unknown_gpus += other.unknown_gpus
        self.device_lists += other.device_lists
        self.disagreements += other.disagreements
        self.mutants += other.mutants
        self.mutants_failed += other.mutants_failed
        self.mutants_undecided += other.mutants_undecided
        self.mutants_wrongly_passed += other.mutants_wrongly_passed
        self.mutants_wrongly_failed += other.mutants_wrongly_failed

    def passes_too_many_mutants(self) -> bool:
        return self.mutants > 0 and len(self.mutants_wrongly_passed) * 100 >= self.mutants


@dataclass
class Prober:
    program: Path
    library: Path

    def run(self, words: Sequence[str], variables: Mapping[str, str], *, probe: bool = True) -> Any:
        command = [str(self.program), *words, f"--hip-library={self.library}", "--format=json"]
        if probe:
            command += ["--probe", "--virtual"]
        environment = {name: os.environ[name] for name in ("PATH", "TMPDIR") if name in os.environ} | dict(variables)
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1, 2) or done.stderr:
            raise RuntimeError(f"gfxcheck ended with {done.returncode}: {done.stderr}")
        return json.loads(done.stdout)

    def compare_files(self, names: Mapping[str, str], gpus: Sequence[str]) -> Tally:
        """`names` maps each file's path to what it is."""
        document = self.run([*names, "--gpu", ",".join(gpus)], {})
        tally = Tally(disagreements=complaints(document["findings"], names, everything=True))
        if len(document["results"]) != len(gpus):
            tally.disagreements.append(f"{len(document['results'])} results for {len(gpus)} GPUs")
        for result in document["results"]:
            probe = result["probe"]
            found = complaints(result["findings"], names)
            if probe.get("symptom", {}).get("stage") == "init" and probe["verdict"] == "fail":
                tally.unknown_gpus += 1
            else:
                tally.loaded += probe["units"] - probe["units_failed"]
                tally.refused += probe["units_failed"]
                # The counts must bear out that nothing was passed over in silence.
                errors = [finding for finding in result["findings"] if finding["severity"] == "error"]
                failing = len({path for finding in errors for path in paths_of(finding)})
                if not found and (probe["units"], probe["units_failed"]) != (len(names), failing):
                    found.append(
                        f"the rules fail {failing} of {len(names)} files, the probe {probe['units_failed']} of {probe['units']}"
                    )
            tally.disagreements += [f"{result['gpu']}: {text}" for text in found]
        return tally

    def compare_mutants(self, names: Mapping[str, str], gpus: Sequence[str]) -> Tally:
        """Only whether each loads: the rules needn't predict the error."""
        (gpu,) = gpus
        words = [*names, "--gpu", gpu]
        predicted = errors_in(self.run(words, {}, probe=False))
        failed = {path for error in predicted if error["code"] not in UNDECIDED_CODES for path in paths_of(error)}
        undecided = {path for error in predicted for path in paths_of(error)} - failed
        passed = names.keys() - failed - undecided

        (result,) = self.run(words, {})["results"]
        refused = paths_with(result["findings"], "probe-failed", "error")
        disputed = paths_with(result["findings"], "probe-disagrees", "warning")
        unprobed = passed & paths_with(result["findings"], "not-checked", "error")
        tally = Tally(mutants=len(names), mutants_failed=len(failed), mutants_undecided=len(undecided))
        tally.mutants_wrongly_passed = sorted(names[path] for path in passed & refused)
        tally.mutants_wrongly_failed = sorted(names[path] for path in (failed & disputed) - refused)
        if unprobed or result["probe"]["units"] < len(passed):
            tally.disagreements.append(f"{gpu}: not all were probed: {sorted(names[path] for path in unprobed)}")
        return tally

    def compare_real_files(self, folder: Path, gpu: str) -> Tally:
        """They are sound, so the only errors may be that they lack the GPU."""
        report = self.run([str(folder), "--gpu", gpu], {})
        (result,) = report["results"]
        unfounded = [error for error in errors_in(report) if error["code"] not in (*GAP_CODES, *PROBE_CODES)]
        disputes = [finding for finding in result["findings"] if finding["severity"] != "note"]
        found = complaints(unfounded, {}, everything=True) + complaints(disputes, {})
        probe = result["probe"]
        return Tally(probe["units"] - probe["units_failed"], probe["units_failed"], disagreements=found)

    def compare_devices(self, file: str, topology: Path, variables: Mapping[str, str]) -> Tally:
        results = self.run([file, "--machine", str(topology)], variables)["results"]
        found = [text for result in results for text in complaints(result["findings"], {})]
        return Tally(device_lists=1 if results else 0, disagreements=[f"{variables}: {text}" for text in found])


def errors_in(report: Any) -> list[Any]:
    every = [finding for holder in (report, *report["results"]) for finding in holder["findings"]]
    return [finding for finding in every if finding["severity"] == "error"]


def paths_of(finding: Any) -> list[str]:
    return list(finding.get("paths") or filter(None, [finding.get("path")]))


def paths_with(findings: Sequence[Any], code: str, severity: str) -> set[str]:
    chosen = [finding for finding in findings if (finding["code"], finding["severity"]) == (code, severity)]
    return {path for finding in chosen for path in paths_of(finding)}


def complaints(findings: Sequence[Any], names: Mapping[str, str], *, everything: bool = False) -> list[str]:
    found = []
    for finding in findings:
        if everything or finding["code"] in PROBE_CODES:
            paths = paths_of(finding)
            text = finding["message"].removeprefix(paths[0] if paths else "").strip()
            found.append(f"{finding['code']} {text} {[names.get(path, path) for path in paths]}")
    return found
