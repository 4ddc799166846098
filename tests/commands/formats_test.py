"""Reads gfxcheck's output with real parsers. Usage: formats_test.py PROGRAM.

Needs Debian's python3-jsonschema and python3-markdown-it.
"""

import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

# By name, since type checkers are run where these are not installed.
jsonschema = importlib.import_module("jsonschema")
markdown_it = importlib.import_module("markdown_it")

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(sys.argv[1])
FIXTURES = ROOT / "fixtures"
BOTH = FIXTURES / "oracle/libtwo_targets.so"
INSTINCT = FIXTURES / "oracle/libxnack_off.so"
HOSTILE = [
    "::error::x",
    "\u00a0::warning::x",
    "a##[error]x",
    "a\n::stop-commands::x\r::error::y",
    "%0A::error::x,line=1",
    "\x1b[31m\x07\u009b\u202e",
    "a|b\\|c`d``e```",
    "<img src=x onerror=y>[a](b)@someone",
    "]]>&amp;\"'<!--\uffff",
    "a[[ATTACHMENT|x]]",
    os.fsdecode(b"\xff\xc0\xaf"),
]


def closed(schema: Any) -> Any:
    """The schema allows keys that later versions add; today's output must have none."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if "properties" in schema else {}
    return {key: closed(value) for key, value in schema.items()} | extra


class Case(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def output(self, form: str, *words: str | Path, status: int | None = None) -> str:
        command = [PROGRAM, "--format", form, *words]
        result = subprocess.run(command, cwd=self.folder, env={}, capture_output=True, check=False)
        self.assertIn(result.returncode, (0, 1, 2) if status is None else (status,))
        return result.stdout.decode()

    def wheel(self, name: str, members: dict[str, Path]) -> str:
        with zipfile.ZipFile(self.folder / name, "w", zipfile.ZIP_DEFLATED) as wheel:
            for member, source in members.items():
                wheel.write(source, member)
        return name

    def table(self, markdown: str) -> list[list[str]]:
        """The rows of all tables, once it is known that no other markup came alive."""
        html = markdown_it.MarkdownIt().enable("table").render(markdown)
        page = ElementTree.fromstring(f"<p>{html}</p>")
        allowed = {"p", "h3", "pre", "code", "strong"}
        allowed |= {"table", "thead", "tbody", "tr", "th", "td"}
        self.assertLessEqual({node.tag for node in page.iter()}, allowed)
        return [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]


class Schema(Case):
    schema = json.loads((ROOT / "docs/schema.json").read_text())
    released = json.loads((FIXTURES / "gate/schema_v1.json").read_text())

    def test_every_command(self) -> None:
        jsonschema.Draft202012Validator.check_schema(self.schema)
        oracle, machines = FIXTURES / "oracle", FIXTURES / "machines"
        (self.folder / "cut.so").write_bytes(BOTH.read_bytes()[:9000])
        (self.folder / "log").write_text("gfx1031\nhipErrorNoBinaryForGpu\n")
        config = f"--config={FIXTURES}/gate/config_v1.toml"
        calls: list[list[str | Path]] = [
            ["check", oracle, "cut.so", "--gpu", "gfx1031,RX 7600", "--rocm", "5.7"],
            ["check", oracle, config],
            ["check", BOTH, "--machine", machines / "fleet"],
            ["check", BOTH, "--gpu", "gfx90a", "--probe", "--hip-library", "absent"],
            ["check", BOTH],
            ["check", BOTH, "--gpu", "gfx90a", "--rocm", "6.4-debian,7.0,7.1,7.2,7.10"],
            ["list", oracle, "cut.so", "--kernels", config],
            ["list", oracle, self.wheel("p-1-any.whl", {"a.so": BOTH, "b.so": BOTH}), "--summary"],
            ["supports", BOTH, "p-1-any.whl", "--by-package", config],
            ["supports", FIXTURES / "liboptional_part_lacks_gfx1030.so", "cut.so"],
            ["check", FIXTURES / "liboptional_part_lacks_gfx1030.so", "--gpu", "gfx1030"],
            ["run", "--", "/bin/true"],
            ["extract", BOTH, "--output", "out"],
            ["doctor"],
            ["doctor", "--machine", machines / "snapshot_v1.json"],
            ["doctor", "--machine", machines / "rocminfo_override.txt"],
            ["triage", "log"],
            ["triage", "log", "--artifact", BOTH],
            ["diff", BOTH, INSTINCT, config],
            ["diff", BOTH, "cut.so"],
        ]
        topics = ["findings", "gpus", "releases", "303", "rdna3", "gfx11-generic"]
        calls += [["explain", topic] for topic in [*topics, "10.3.0"]]
        strict = closed(self.schema)
        for words in calls:
            with self.subTest(words):
                own = strict | {"anyOf": [{"$ref": f"#/$defs/{words[0]}"}]}
                document = json.loads(self.output("json", *words))
                jsonschema.Draft202012Validator(own).validate(document)
                if words[0] in self.released["$defs"]:
                    own = self.released | {"anyOf": own["anyOf"]}
                    jsonschema.Draft202012Validator(own).validate(document)
        for command in {words[0] for words in calls}:
            with self.subTest(command):
                refusal = json.loads(self.output("json", command, "--wrong", status=2))
                jsonschema.Draft202012Validator(strict).validate(refusal)

    def test_wrong_documents(self) -> None:
        validator = jsonschema.Draft202012Validator(self.schema)
        good = self.output("json", BOTH, "--gpu", "gfx1100", "--rocm", "6.4")
        self.assertTrue(validator.is_valid(json.loads(good)))
        for old, new in [
            ('"schema": 1', '"schema": 2'),
            ('"verdict": "fail"', '"verdict": "bad"'),
            ('"results"', '"answers"'),
            ('"severity": "error"', '"severity": "fatal"'),
            ('"rocm": "6.4"', '"rocm": 6.4'),
            ('"hip_error": 98', '"hip_error": "98"'),
            ('"action"', '"deed"'),
        ]:
            self.assertFalse(validator.is_valid(json.loads(good.replace(old, new))), new)


class Formats(Case):
    def test_a_wheel_in_which_one_library_lost_a_gpu(self) -> None:
        old = self.wheel("p-1.0-any.whl", {"p/a.so": BOTH, "p/b.so": BOTH})
        new = self.wheel("p-1.1-any.whl", {"p/a.so": BOTH, "p/b.so": INSTINCT})
        call = [new, "--gpu", "gfx90a,gfx1030", "--rocm", "6.0,6.4"]
        self.assertEqual(
            self.table(self.output("markdown", *call, status=1)),
            [
                ["File", "gfx90a", "gfx1030"],
                [f"{new}!p/b.so", "pass", "fail"],
                [f"{new}!p/a.so", "pass", "pass"],
            ],
        )
        junit = ElementTree.fromstring(self.output("junit", *call, status=1))
        self.assertEqual((junit.get("tests"), junit.get("failures")), ("8", "2"))
        self.assertEqual(
            [case.get("classname") for case in junit.iterfind(".//testcase[failure]")],
            ["gfx1030 with ROCm 6.0", "gfx1030 with ROCm 6.4"],
        )
        annotation, _verdict = self.output("github", *call, status=1).splitlines()
        self.assertRegex(annotation, f"^::error file={new},.*ROCm 6.0, 6.4")
        self.assertRegex(annotation, "for ROCm 6.0: [^%]*error 303.*for ROCm 6.4: [^%]*error 98")
        rows = self.table(self.output("markdown", "diff", old, new, status=1))
        self.assertIn(["gfx1030", "none", "lost"], [[row[0], *row[2:]] for row in rows])

    def test_junit_is_green_only_on_a_pass(self) -> None:
        (self.folder / "text").write_text("no code")
        cases: list[tuple[list[str | Path], int, str]] = [
            ([BOTH, "absent.so", "--gpu", "gfx90a"], 2, "error"),
            ([BOTH, "--gpu", "nonsense"], 2, "error"),
            (["text", "--gpu", "gfx90a"], 1, "failure"),
            (
                [FIXTURES / "oracle/gfx942_v4.co", "--gpu=gfx942", "--rocm=5.2"],
                1,
                "failure",
            ),
            ([BOTH, INSTINCT, f"--config={FIXTURES}/gate/example.toml"], 0, "skipped"),
            (
                [BOTH, f"--config={FIXTURES}/gate/example.toml", "--fail-on-warnings"],
                1,
                "failure",
            ),
        ]
        for words, status, outcome in cases:
            junit = ElementTree.fromstring(self.output("junit", *words, status=status))
            tags = {node.tag for node in junit.iterfind(".//testcase/*")}
            self.assertEqual(tags - {"system-out"}, {outcome}, words)

    def test_markdown_is_bounded_and_keeps_the_failure(self) -> None:
        members = {f"p/{index:03}{'x' * 200}.so": BOTH for index in range(150)}
        wheel = self.wheel("p-1-any.whl", members | {"p/z.so": INSTINCT})
        self.assertEqual(
            self.table(self.output("markdown", wheel, "--gpu=gfx1030"))[1],
            [f"{wheel}!p/z.so", "fail"],
        )
        page = self.output("markdown", wheel, "--gpu=gcn5,rdna1,rdna2,rdna3,rdna4")
        self.assertLess(len(page.encode()), 65536)
        self.assertIn("Not shown", page)

    def test_hostile_names_stay_text(self) -> None:
        for name in HOSTILE:
            kernel = INSTINCT.read_bytes().replace(b"scale", b"##[a]")
            (self.folder / name).write_bytes(kernel)
        calls = [[*HOSTILE, "--gpu=gfx1030"], ["list", "--kernels", *HOSTILE]]
        calls += [["list", "--summary", *HOSTILE], ["supports", "--gpu=gfx1030", "--verbose", *HOSTILE]]
        calls += [["diff", name, str(BOTH)] for name in HOSTILE[:4]]
        calls += [[name, "--gpu=gfx90a"] for name in HOSTILE]
        texts = [self.output("text", *words) for words in calls]
        texts += [self.output(form, *calls[0]) for form in ("json", "junit", "markdown")]
        document, junit, page = texts[-3:]
        self.assertIn("a##[error]x", json.loads(document)["results"][0]["findings"][0]["paths"])
        self.assertEqual(len(ElementTree.fromstring(junit).findall(".//failure")), len(HOSTILE))
        self.assertNotIn("[[ATTACHMENT", junit)
        self.assertEqual([row[1:] for row in self.table(page)[1:]], [["fail"]] * len(HOSTILE))

        for name in HOSTILE:
            for words in ([name, "--gpu=gfx90a"], ["diff", str(BOTH), name], ["supports", name]):
                texts.append(self.output("markdown", *words))
                self.table(texts[-1])
            first, *rest = self.output("github", name, "--gpu=gfx1030").split("\n")
            self.assertRegex(first, r"^::error file=[^:,]+,title=[^:,]+::")
            self.assertNotIn("%0A::", first)
            texts += [first[2:], *rest]
        for text in texts:
            self.assertNotRegex(text, re.compile(r"^\s*::|##\[", re.MULTILINE))
            self.assertNotRegex(text, "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
