"""Debian's clang, lld and bundler as functions from text to bytes."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

SOURCE = """
kernel void scale(global float *x) { x[__builtin_amdgcn_workitem_id_x()] *= 2; }
kernel void clear(global int *x) { *x = 0; }
"""
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gfxcheck"


def run(command: Sequence[str], inputs: Mapping[str, bytes], variables: Mapping[str, str] | None = None) -> bytes:
    """Runs a tool in a folder that holds `inputs`, and returns the file `out` that it writes.

    The result is kept for later runs, until the tool is replaced.
    """
    tool = shutil.which(command[0])
    if tool is None:
        raise RuntimeError(f"{command[0]} is not installed")
    call = (Path(tool).stat().st_mtime_ns, list(command), dict(inputs), dict(variables or {}))
    kept = CACHE / "conformance" / hashlib.sha256(repr(call).encode()).hexdigest()
    if kept.exists():
        return kept.read_bytes()

    kept.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
        for name, content in inputs.items():
            Path(folder, name).write_bytes(content)
        done = subprocess.run(
            command, cwd=folder, env={**os.environ, **(variables or {})}, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr}")
        return Path(folder, "out").replace(kept).read_bytes()


def compiler_for(target: str, version: int) -> str:
    if version < 4:
        # Each Debian has one of the compilers that still write versions 2 and 3.
        names = [f"clang-{number}" for number in range(14, 18)]
        return next(filter(shutil.which, names), " or ".join(names))
    # The last to know these two.
    return "clang-19" if target.startswith(("gfx940", "gfx941")) else "clang-22"


@cache
def unlinked(target: str, version: int = 4, *flags: str, source: str = SOURCE, language: str = "cl") -> bytes:
    compiler = compiler_for(target, version)
    options = ["--target=amdgcn-amd-amdhsa", f"-mcpu={target}", f"-mcode-object-version={version}", "-nogpulib", "-O1"]
    return run([compiler, *options, *flags, "-x", language, "-c", "in", "-o", "out"], {"in": source.encode()})


@cache
def link(*objects: bytes, flags: tuple[str, ...] = ()) -> bytes:
    inputs = {f"{index}.o": content for index, content in enumerate(objects)}
    return run(["ld.lld-22", "-shared", *flags, *inputs, "-o", "out"], inputs)


def compiled(target: str, version: int = 4, *flags: str, source: str = SOURCE) -> bytes:
    return link(unlinked(target, version, *flags, source=source))


def objcopy(content: bytes, *flags: str) -> bytes:
    return run(["llvm-objcopy-22", *flags, "in", "out"], {"in": content})


def clang_bundle(entries: Mapping[str, bytes], compression: int = 0) -> bytes:
    """What the compiler writes for these target ids. `compression` is the CCOB version, or 0."""
    inputs = {f"{index}.co": content for index, content in enumerate(entries.values())}
    ids = ["host-x86_64-unknown-linux-gnu-", *(f"hipv4-amdgcn-amd-amdhsa--{target}" for target in entries)]
    command = ["clang-offload-bundler-22", "--type=o", "--bundle-align=4096", f"--targets={','.join(ids)}"]
    command += [*(f"--input={name}" for name in ("/dev/null", *inputs)), "--output=out"]
    if compression:
        return run([*command, "--compress"], inputs, {"COMPRESSED_BUNDLE_FORMAT_VERSION": str(compression)})
    return run(command, inputs)


def zstd(content: bytes) -> bytes:
    return run(["zstd", "-q", "in", "-o", "out"], {"in": content})
