"""Runs each `$ ` line of the manual's console blocks from the repository's root.

Usage: examples.py PROGRAM [--rewrite]

It prints how the pages differ from the real output, and exits with 1 if they do.
With --rewrite it puts the real output in the pages instead.
"""

import difflib
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONSOLE_BLOCK = re.compile(r"^(`{3,})console\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
FEWEST_EXAMPLES = 10


def output_of(command: str, program: Path) -> str:
    unset = {"CI", "GITHUB_ACTIONS", "COLUMNS"}
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment["PATH"] = f"{program.parent}:{environment['PATH']}"
    done = subprocess.run(
        ["sh", "-c", command],
        cwd=ROOT,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    return done.stdout.decode()


def real_example(example: str, program: Path) -> str:
    """An example is a command's line and what follows it, down to the next command."""
    command, _, shown = example.partition("\n")
    real = output_of(command.removeprefix("$ "), program).strip("\n")
    if real.strip() == shown.strip():
        return example
    gap = "\n" if example.endswith("\n\n") else ""
    return f"{command}\n{real}\n{gap}" if real else f"{command}\n{gap}"


def real_page(page: str, program: Path) -> str:
    def real_block(block: re.Match[str]) -> str:
        fence, body = block.groups()
        before, *examples = re.split(r"^(?=\$ )", body, flags=re.MULTILINE)
        real = "".join(real_example(example, program) for example in examples)
        return f"{fence}console\n{before}{real}{fence}"

    return CONSOLE_BLOCK.sub(real_block, page)


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--rewrite"]):
        sys.exit(__doc__)
    program = Path(sys.argv[1]).absolute()
    rewrite = "--rewrite" in sys.argv
    examples = 0
    stale = False
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        page = path.read_text(encoding="utf-8")
        examples += len(CONSOLE_BLOCK.findall(page))
        real = real_page(page, program)
        if real == page:
            continue
        stale = True
        lines = (page.splitlines(keepends=True), real.splitlines(keepends=True))
        sys.stdout.writelines(difflib.unified_diff(*lines, str(path), "real output", n=1))
        if rewrite:
            path.write_text(real, encoding="utf-8")
    if examples < FEWEST_EXAMPLES:
        sys.exit(f"only {examples} examples were found")
    return int(stale and not rewrite)


if __name__ == "__main__":
    sys.exit(main())
