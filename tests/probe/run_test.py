"""Tests `gfxcheck run` with a real HIP runtime on virtual GPUs. Usage: run_test.py PROGRAM LIBAMDHIP64 [TEST...]

Any of the runtimes that scripts/conformance fetches will do. What HIP itself answers is taken from the recorded answers.
"""

import csv
import json
import os
import pty
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
FIXTURES = HERE.parents[1] / "fixtures"
ORACLE = FIXTURES / "oracle"
PROGRAM, HIP = os.path.abspath(sys.argv[1]), Path(sys.argv[2]).absolute()

SOUND = ORACLE / "gfx1030_v4.co"
FOR_GFX1030_AND_GFX90A = ORACLE / "libtwo_targets.so"
FOR_GFX90A = ORACLE / "libxnack_off.so"
FOR_ANOTHER_GPU = ORACLE / "gfx900_v4.co"


def python_for_hip() -> list[str]:
    """A runtime that was unpacked with its own C library needs that library's loader."""
    folders = [HIP.parent, Path(str(HIP.parent).replace("/usr/lib", "/lib"))]
    loaders = [path for folder in folders for path in folder.glob("ld-linux-x86-64.so.2")]
    if not loaders or loaders[0].samefile("/lib64/ld-linux-x86-64.so.2"):
        return [sys.executable]
    return [str(loaders[0]), "--library-path", ":".join(map(str, folders)), sys.executable]


def using_hip(*steps: str) -> list[str]:
    return [*python_for_hip(), "-S", str(HERE / "hip_user.py"), str(HIP), *steps]


def installed_release() -> str:
    words = [PROGRAM, str(SOUND), "--gpu=gfx1030", f"--hip-library={HIP}", "--format=json"]
    return str(json.loads(subprocess.run(words, capture_output=True, check=False).stdout)["results"][0]["rocm"])


RELEASE = installed_release()


def recorded(file: str, gpu: str) -> str:
    with (ORACLE / "measured.tsv").open() as table:
        rows = csv.DictReader(table, delimiter="\t")
        return next(row[RELEASE] for row in rows if row["file"] == file and row["gpu"].startswith(gpu))


def findings(report: Any, severity: str = "error") -> list[Any]:
    every = [finding for holder in (report, *report["results"]) for finding in holder["findings"]]
    return [finding for finding in every if finding["severity"] == severity]


def answer_in(finding: Any) -> str:
    """As the recorded answers spell it, but with any signal."""
    symptom = finding["symptom"]
    return "signal" if symptom.get("crash") else f"{symptom['stage']}:{symptom['hip_error']}"


class RunTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.variables = {"PATH": os.environ["PATH"], "TMPDIR": str(self.temporary), "HOME": str(self.folder / "home")}

    def tearDown(self) -> None:
        self.wait_until(lambda: not list(self.temporary.glob("gfxcheck-*")))

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def start(self, words: Sequence[str], variables: Mapping[str, str] | None = None) -> subprocess.Popen[str]:
        environment = self.variables | dict(variables or {})
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [PROGRAM, "run", *words], env=environment, cwd=self.folder, stdin=pipe, stdout=pipe, stderr=pipe, text=True
        )

    def watch(
        self, command: Sequence[str], gpu: str = "gfx1030", *options: str, variables: Mapping[str, str] | None = None
    ) -> Any:
        machines = ["--virtual", f"--machine={gpu}" if "/" in gpu else f"--gpu={gpu}"]
        process = self.start([*machines, *options, "--format=json", "--", *command], variables)
        report = json.loads(process.communicate()[0])
        self.assertEqual(process.returncode, {"pass": 0, "fail": 1, "unknown": 2}[report["verdict"]])
        return report

    def assert_passes(self, report: Any) -> None:
        self.assertEqual((report["verdict"], report["command"]), ("pass", {"exit": 0}), report)

    def assert_unknown(self, report: Any, words: str) -> None:
        self.assertEqual(report["verdict"], "unknown", report)
        self.assertEqual([finding["code"] for finding in findings(report)], ["not-checked"], report)
        self.assertIn(words, findings(report)[0]["message"])

    def seen_failure(self, report: Any, code: str, path: Path | str) -> Any:
        self.assertEqual(report["verdict"], "fail", report)
        first = findings(report)[0]
        self.assertEqual((first["code"], first["path"], first["symptom"].get("seen")), (code, str(path), True), report)
        return first

    def copy(self, source: Path, name: str) -> Path:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(source, self.folder / name))

    def machine(self, *versions: int) -> str:
        nodes = ["cpu_cores_count 1\nsimd_count 0\n", *(f"simd_count 8\ngfx_target_version {v}\n" for v in versions)]
        for number, properties in enumerate(nodes):
            (self.folder / f"kfd/nodes/{number}").mkdir(parents=True)
            (self.folder / f"kfd/nodes/{number}/properties").write_text(properties)
        return str(self.folder / "kfd")


class WhatItSays(RunTest):
    def test_a_pass_lists_what_was_loaded(self) -> None:
        steps = [f"open={FOR_GFX1030_AND_GFX90A}", "start", f"launch={FOR_GFX1030_AND_GFX90A}", f"file={SOUND}"]
        report = self.watch(using_hip(*steps, f"image={SOUND}", "kernel=scale"))
        self.assert_passes(report)
        self.assertEqual(
            [(load["path"], load["call"], load["hip_error"]) for load in report["loads"]],
            [
                (str(FOR_GFX1030_AND_GFX90A), "hipLaunchKernel", 0),
                (str(SOUND), "hipModuleLoad", 0),
                ("code in memory", "hipModuleLoadData", 0),
            ],
        )
        (run,) = report["runs"]
        self.assertEqual(run["devices"], ["gfx1030"])
        self.assertEqual(run["libraries"], [{"path": str(FOR_GFX1030_AND_GFX90A), "late": False}])
        self.assertEqual(
            [Path(path).name.split(".")[0] for path in run["runtimes"]], ["libamdhip64", "libhsa-runtime64"]
        )
        self.assertEqual(report["results"][0]["rocm"], RELEASE)
        self.assertIn("kernels don't execute", findings(report, "note")[0]["message"])

    def test_a_failed_launch_has_the_recorded_symptom_and_our_cause(self) -> None:
        for file, gpu, code in [
            ("libgfx1100_only.so", "gfx1030", "target-missing"),
            ("libxnack_off.so", "gfx90a:sramecc+:xnack+", "feature-mismatch"),
            ("libundefined_in_one.so", "gfx90a", "undefined-symbol"),
        ]:
            with self.subTest(file):
                failure = self.seen_failure(self.watch(using_hip(f"launch={ORACLE / file}"), gpu), code, ORACLE / file)
                self.assertTrue(recorded(file, gpu).startswith(answer_in(failure)), failure)
                self.assertIn({"label": "failed on", "text": "scale"}, failure["details"])

    def test_the_override_that_is_offered_works(self) -> None:
        # Debian's 5.7 needs no override among the gfx10 processors.
        gpu, file, value = ("gfx1102", "libgfx1100_only.so", "11.0.0")
        if RELEASE != "5.7-debian":
            gpu, file, value = ("RX 6700 XT", "libtwo_targets.so", "10.3.0")
        launch = f"launch={ORACLE / file}"
        failure = self.seen_failure(self.watch(using_hip(launch), gpu), "target-missing", ORACLE / file)
        self.assertEqual([fix["value"] for fix in failure["fixes"] if fix["action"] == "override"], [value])
        self.assert_passes(self.watch(using_hip(launch), gpu, variables={"HSA_OVERRIDE_GFX_VERSION": value}))
        self.assert_passes(self.watch(using_hip(f"set=HSA_OVERRIDE_GFX_VERSION={value}", launch), gpu))

    def test_an_image_from_memory_gets_its_symbol_and_library_and_is_kept(self) -> None:
        image = ORACLE / "undefined_function.co"
        report = self.watch(using_hip(f"image={image}"), "gfx90a", "--keep=kept")
        failure = self.seen_failure(report, "undefined-symbol", "code in memory")
        self.assertEqual(answer_in(failure), recorded(image.name, "gfx90a"))
        for words in ("__ocml_cos_f64", "ocml.bc", "compiled at run time"):
            self.assertIn(words, json.dumps(failure))
        self.assertEqual([path.read_bytes() for path in (self.folder / "kept").iterdir()], [image.read_bytes()])

    def test_a_library_opened_late_is_named(self) -> None:
        report = self.watch(using_hip("start", f"launch={FOR_GFX90A}"))
        failure = self.seen_failure(report, "target-missing", FOR_GFX90A)
        self.assertIn({"label": "opened", "text": "late, after HIP had started"}, failure["details"])

    def test_an_object_that_crashes_hip_is_named(self) -> None:
        stripped = ORACLE / "stripped.co"
        for step, path in (("file", str(stripped)), ("image", "code in memory")):
            failure = self.seen_failure(self.watch(using_hip(f"{step}={stripped}")), "invalid-code-object", path)
            self.assertIn("strip", failure["message"])
            if step == "image":
                self.assertTrue(recorded(stripped.name, "gfx1030").startswith(answer_in(failure)), failure)

    def test_a_swallowed_error_fails_also_in_a_child(self) -> None:
        for steps in ([f"try-file={FOR_ANOTHER_GPU}"], ["fork", f"file={FOR_ANOTHER_GPU}"]):
            report = self.watch(["sh", "-c", shlex.join(using_hip(*steps)) + "; true"])
            self.seen_failure(report, "target-missing", FOR_ANOTHER_GPU)
            self.assertEqual(report["command"], {"exit": 0})

    def test_the_tries_of_a_search_that_succeeds_are_no_error(self) -> None:
        found = self.copy(SOUND, "Kernels_gfx1030.hsaco")
        tries = [f"try-file={self.folder}/Kernels_gfx1030-xnack-.hsaco", f"try-image={FOR_ANOTHER_GPU}"]
        report = self.watch(using_hip(*tries, f"file={found}", "kernel=scale"))
        self.assert_passes(report)
        self.assertEqual(findings(report, "warning"), [])

    def test_a_file_that_is_not_there_is_named(self) -> None:
        absent = self.folder / "Kernels_gfx1030.hsaco"
        self.seen_failure(self.watch(using_hip(f"file={absent}")), "kernel-library-missing", absent)

    def test_a_side_file_that_a_library_fails_to_read_is_named(self) -> None:
        library = self.copy(FOR_GFX1030_AND_GFX90A, "librocblas.so.4")
        index = self.copy(SOUND, "rocblas/library/Kernels.so-000-gfx906.hsaco").with_name(
            "TensileLibrary_lazy_gfx1030.dat"
        )
        steps = [f"launch={library}", f"try-read={self.folder}/settings.dat"]
        self.assert_passes(self.watch(using_hip(*steps)))
        failure = self.seen_failure(
            self.watch(using_hip(*steps, f"try-read={index}")), "kernel-library-missing", library
        )
        self.assertIn(index.name, failure["symptom"]["text"])

    def test_a_gap_that_is_never_launched_is_a_warning(self) -> None:
        report = self.watch(using_hip("start", f"file={SOUND}", "kernel=scale", f"open={FOR_GFX90A}"))
        if report["command"] != {"exit": 0}:
            # Some releases select as soon as a library registers its code.
            self.seen_failure(report, "target-missing", FOR_GFX90A)
            return
        self.assert_passes(report)
        self.assertEqual(
            [(w["code"], w["path"]) for w in findings(report, "warning")], [("target-missing", str(FOR_GFX90A))]
        )

    def test_a_gpu_without_code_breaks_the_one_beside_it(self) -> None:
        steps = [f"open={FOR_GFX1030_AND_GFX90A}", "device=1", f"launch={FOR_GFX1030_AND_GFX90A}"]
        machine = self.machine(90000, 100300)
        report = self.watch(using_hip(*steps), machine)
        seen = [finding for finding in findings(report) if finding["symptom"].get("seen")]
        self.assertEqual(report["verdict"], "fail")
        self.assertIn("HIP_VISIBLE_DEVICES=1", json.dumps(seen[0]["fixes"]), report)
        self.assert_passes(self.watch(using_hip(steps[2]), machine, variables={"HIP_VISIBLE_DEVICES": "1"}))

    def test_a_quiet_fall_back_to_the_cpu_fails(self) -> None:
        report = self.watch(using_hip("try-start"), variables={"HIP_VISIBLE_DEVICES": "5"})
        self.assertEqual((report["verdict"], report["command"]), ("fail", {"exit": 0}))
        self.assertEqual([(e["code"], answer_in(e)) for e in findings(report)], [("no-device-access", "init:100")])

    def test_a_library_that_the_loader_lacks_is_named(self) -> None:
        needer = FIXTURES / ("gate/libneeds_hip6.so" if RELEASE.startswith("7") else "gate/libneeds_hip7.so")
        report = self.watch(using_hip(f"open={needer}"))
        self.assertIn("libamdhip64.so.", self.seen_failure(report, "host-library-missing", needer)["message"])

    def test_a_library_that_is_refused_for_its_executable_stack_is_named(self) -> None:
        library = self.copy(FOR_GFX1030_AND_GFX90A, "libkernels.so")
        content = library.read_bytes()
        # The program header's type, PT_GNU_STACK, is followed by its flags.
        library.write_bytes(content.replace(b"Q\xe5td\x06", b"Q\xe5td\x07"))
        # With PR_SET_MDWE any glibc refuses what 2.41 does. HIP stays out, since its 5.2 makes the stack executable.
        script = "from ctypes import *; CDLL(None).prctl(65, *map(c_ulong, (1, 0, 0, 0))) and exit(3)"
        report = self.watch([sys.executable, "-c", f"{script}; CDLL('{library}')"])
        if report["command"] == {"exit": 3}:
            self.skipTest("Linux before 6.3 can't deny executable memory")
        failure = self.seen_failure(report, "host-library-missing", library)
        self.assertIn("patchelf --clear-execstack libkernels.so", [fix["text"] for fix in failure["fixes"]])

    def test_a_library_that_is_refused_for_damage_is_named_unless_it_is_not_missed(self) -> None:
        library = self.folder / "libkernels.so"
        library.write_bytes(FOR_GFX1030_AND_GFX90A.read_bytes()[:100])
        first = findings(self.watch(using_hip(f"open={library}")))[0]
        self.assertEqual(
            (first["code"], first["path"], first["symptom"]["seen"]), ("corrupt-input", str(library), True)
        )
        self.assert_passes(self.watch(using_hip(f"attempt={library}", f"file={SOUND}")))

    def test_what_lies_in_a_folder_that_was_opened_as_a_library_is_not_blamed(self) -> None:
        library = self.copy(FOR_GFX90A, "plugins/libkernels.so")
        library.write_bytes(library.read_bytes()[:100])
        self.assert_unknown(self.watch(using_hip(f"open={library.parent}")), "exit status 1")

    def test_each_gpu_gets_a_run_of_its_own(self) -> None:
        report = self.watch(using_hip(f"file={SOUND}"), "gfx1030,gfx906")
        self.assertEqual(
            [(run["machine"], run["verdict"]) for run in report["runs"]], [("gfx1030", "pass"), ("gfx906", "fail")]
        )
        self.assertEqual(report["command"], {"exit": 3})

    def test_no_cause_is_invented(self) -> None:
        self.assert_unknown(self.watch(using_hip(f"file={SOUND}", "exit=7")), "exit status 7")
        self.assert_unknown(self.watch(using_hip(f"file={SOUND}", "abort")), "signal 6")
        self.assert_unknown(self.watch(using_hip("start")), "loaded no GPU code")
        self.assert_unknown(self.watch(["true"]), "never used the GPU")
        self.assert_unknown(self.watch(["no-such-program"]), "could not be started")
        self.assert_unknown(self.watch(["/sbin/ldconfig", "--version"]), "could not be watched")

    def test_a_start_that_fails_is_not_put_down_to_the_first_code(self) -> None:
        # No release knows this processor.
        report = self.watch(using_hip(f"file={SOUND}"), variables={"HSA_OVERRIDE_GFX_VERSION": "10.9.0"})
        self.assertEqual([(e["code"], e["symptom"].get("seen")) for e in findings(report)], [("bad-override", True)])

    def test_a_lack_of_memory_is_not_put_down_to_the_code(self) -> None:
        words = [PROGRAM, "run", "--virtual", "--gpu=gfx1030", "--format=json", "--", *using_hip(f"file={SOUND}")]
        limited = ["sh", "-c", 'ulimit -v 1000000 && exec "$@"', "sh", *words]
        done = subprocess.run(limited, env=self.variables, capture_output=True, text=True, check=False)
        if "Sanitizer" in done.stderr:
            self.skipTest("a sanitizer needs more address space than this")
        report = json.loads(done.stdout)
        self.assertEqual(report["verdict"], "unknown", report)
        self.assertIn("ulimit -v unlimited", findings(report)[0]["fixes"][0]["text"])

    def test_what_several_runs_share_is_said_once(self) -> None:
        (error,) = findings(self.watch(["true"], "gfx1030,gfx906"))
        self.assertEqual(error["details"], [{"label": "on", "text": "gfx1030, gfx906"}])

    def test_a_launch_that_is_wrongly_called_is_not_put_down_to_the_code(self) -> None:
        self.assert_unknown(self.watch(using_hip(f"file={SOUND}", "try-kernel=scale,4096")), "not for a fault")

    def test_the_report_is_safe_to_paste(self) -> None:
        private = self.copy(FOR_ANOTHER_GPU, "home/model.co")
        report = self.watch(using_hip(f"try-file={private}", "say=hf_secret"))
        self.seen_failure(report, "target-missing", "~/model.co")
        for secret in (self.variables["HOME"], "hf_secret"):
            self.assertNotIn(secret, json.dumps(report))


class TheProgram(RunTest):
    def test_keeps_its_streams_and_the_report_goes_to_standard_error(self) -> None:
        script = "cat; echo complaint >&2; " + shlex.join(using_hip(f"file={SOUND}"))
        process = self.start(["--virtual", "--gpu=gfx1030", "--report=json=report.json", "--", "sh", "-c", script])
        out, err = process.communicate("typed\n")
        self.assertEqual((process.returncode, out), (0, "typed\n"))
        self.assertRegex(err, r"(?s)^complaint\n.*PASS")
        self.assert_passes(json.loads((self.folder / "report.json").read_text()))

    def test_writes_to_standard_error_beside_a_document(self) -> None:
        out, err = self.start(["--format=json", "--", "echo", "--format=text"]).communicate()
        self.assertEqual((json.loads(out)["command"], err), ({"exit": 0}, "--format=text\n"))

    def test_keeps_the_users_libraries(self) -> None:
        script = 'grep -q libutil /proc/$$/maps && echo "$LD_AUDIT"'
        variables = {"LD_PRELOAD": "libutil.so.1", "LD_AUDIT": "libanl.so.1"}
        out, _ = self.start(["--virtual", "--gpu=gfx1030", "--", "sh", "-c", script], variables).communicate()
        self.assertRegex(out, r"watcher\.so:libanl\.so\.1\n")

    def test_may_use_many_threads_queues_and_much_memory(self) -> None:
        self.assert_passes(self.watch(using_hip(f"file={SOUND}", "threads=12")))

    def test_may_use_memory_pools_and_cooperative_launches(self) -> None:
        self.assert_passes(self.watch(using_hip(f"file={SOUND}", "pool", "cooperate=scale")))

    def test_sees_each_chips_own_kind_of_doorbell(self) -> None:
        reader = ["grep", "capability", "/sys/class/kfd/kfd/topology/nodes/1/properties"]
        out, _ = self.start(["--virtual", "--gpu=gfx701,gfx803,gfx900", "--", *reader]).communicate()
        self.assertEqual([int(line.split()[1]) >> 12 & 3 for line in out.splitlines()], [0, 1, 2])

    def test_is_ended_at_the_time_limit_with_its_children(self) -> None:
        report = self.watch(["sh", "-c", "setsid sleep 600 & echo $! > child; wait"], "gfx1030", "--timeout=2")
        self.assertEqual(report["command"], {"signal": signal.SIGTERM, "stopped": "timeout"})
        self.assertFalse(Path("/proc", (self.folder / "child").read_text().strip()).exists())

    def test_has_the_terminal_and_ctrl_c_still_gives_the_report(self) -> None:
        server = using_hip(f"try-file={FOR_ANOTHER_GPU}", "say=ready", "serve")
        words = [
            PROGRAM,
            "run",
            "--virtual",
            "--gpu=gfx1030",
            "--",
            "sh",
            "-c",
            f"test -t 0 && exec {shlex.join(server)}",
        ]
        process, terminal = pty.fork()
        if process == 0:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            os.execve(PROGRAM, words, self.variables)
        with open(terminal, "r+b", buffering=0) as screen:
            while b"ready" not in screen.readline():
                continue
            screen.write(b"\x03")
            shown = b""
            while b"FAIL" not in shown:
                shown += screen.readline()
            self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]), 1)
        self.assertIn(b"was interrupted", shown)

    def test_does_not_outlast_a_gfxcheck_that_is_killed(self) -> None:
        with self.start(["--", "sh", "-c", "echo $$; exec sleep 600"]) as process:
            assert process.stdout is not None
            child = Path("/proc", process.stdout.readline().strip())
            process.kill()
            self.wait_until(lambda: not child.exists())


class TheCall(RunTest):
    def test_wrong_calls_run_nothing(self) -> None:
        for words, complaint in [
            (["--virtual"], "--virtual needs --gpu"),
            (["--gpu=gfx1030"], "go with --virtual"),
            (["--keep=/dev/null/kept"], "--keep"),
        ]:
            process = self.start([*words, "--", "touch", "ran"])
            self.assertIn(complaint, process.communicate()[1])
            self.assertEqual((process.returncode, (self.folder / "ran").exists()), (2, False))

    def test_a_file_called_run_is_still_checked(self) -> None:
        self.copy(SOUND, "run")
        self.assertIn("PASS", self.start(["--gpu=gfx1030"]).communicate()[0])
        self.assertEqual(self.start(["--", "echo", "ran"]).communicate()[0], "ran\n")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
