"""A PEP 517 back end that puts the gfxcheck command into a wheel. It needs no Python package, only CMake.

The binary is installed as the script itself, so no interpreter starts when it runs.

The config setting `build-dir`, or the variable GFXCHECK_BUILD_DIR, names a CMake build folder to use and keep. One that
is configured already is only brought up to date.
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import platform
import re
import shutil
import stat
import subprocess
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Mapping
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
SDIST_CONTENTS = (
    "CMakeLists.txt",
    "LICENSE",
    "README.md",
    "pyproject.toml",
    "cmake",
    "docs",
    "include",
    "packaging",
    "src",
)
GLIBC_PARTS = re.compile(r"lib(c|m|dl|rt|pthread)\.so\.\d+|ld-linux.*")
# The oldest glibc that the programs are tried with.
OLDEST_GLIBC_MINOR = 28
# Zip has no earlier date. A fixed one makes the same files give the same archive.
YEAR_1980 = 315532800


def run(*command: str | Path, advice: str = "") -> None:
    if subprocess.run(command, check=False).returncode != 0:
        raise SystemExit(f"gfxcheck: `{' '.join(map(str, command))}` failed, as shown above. {advice}")


def project_field(pattern: str) -> str:
    found = re.search(r"project\(gfxcheck[^)]*" + pattern, (SOURCE / "CMakeLists.txt").read_text(encoding="utf-8"))
    if found is None:
        raise SystemExit(f"gfxcheck: project() in CMakeLists.txt has nothing like {pattern}")
    return found[1]


def version() -> str:
    return project_field(r"VERSION (\S+)")


def metadata() -> bytes:
    summary = project_field(r'DESCRIPTION "([^"]+)"')
    readme = SOURCE / "README.md"
    return (
        f"Metadata-Version: 2.1\nName: gfxcheck\nVersion: {version()}\nSummary: {summary}\n"
        "License: MIT; share/doc/gfxcheck/copyright has the licences of the linked libraries\n"
        "Classifier: Operating System :: POSIX :: Linux\nDescription-Content-Type: text/markdown\n\n"
    ).encode() + (readme.read_bytes() if readme.exists() else b"")


def timestamp() -> int:
    return max(int(os.environ.get("SOURCE_DATE_EPOCH") or 0), YEAR_1980)


def install_command(build: Path, prefix: Path) -> None:
    """Builds the command, without the library, and installs it under `prefix`."""
    advice = "Building needs a C++20 compiler and the libraries that docs/installing.md lists; a built wheel does not."
    for tool in ("cmake", "readelf"):
        if shutil.which(tool) is None:
            raise SystemExit(f"gfxcheck: {tool} is not on PATH. {advice}")
    # CMake writes this file last, so a folder whose configuration failed is configured again.
    if not (build / "cmake_install.cmake").exists():
        generator = ["-G", "Ninja"] if shutil.which("ninja") and not (build / "CMakeCache.txt").exists() else []
        run("cmake", "-S", SOURCE, "-B", build, *generator, advice=advice)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    run("cmake", "--build", build, "--parallel", jobs, "--target", "gfxcheck", "gfxcheck_man_page")
    run("cmake", "-E", "env", "--unset=DESTDIR",
        "cmake", "--install", build, "--prefix", prefix, "--component", "Unspecified", "--strip")  # fmt: skip

    program = prefix / "bin/gfxcheck"
    if not program.exists():
        raise SystemExit(f"gfxcheck: {build} installs no bin/gfxcheck; a wheel needs the default install folders")
    built = subprocess.check_output([program, "--version"], text=True).split()[-1]
    if built != version():
        raise SystemExit(f"gfxcheck: {build} is a build of version {built}, and this source is {version()}")


def platform_tag(dynamic_sections: str, machine: str) -> str:
    """manylinux only if the binaries need nothing but glibc, and then for the newest version that they ask of it."""
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic_sections)
    minors = [int(minor) for minor in re.findall(r"Name: GLIBC_2\.(\d+)", dynamic_sections)]
    if not minors or not all(GLIBC_PARTS.fullmatch(name) for name in needed):
        return f"linux_{machine}"
    if "Name: GLIBC_ABI_" in dynamic_sections:
        # Such a marker has no number, so only the builder's own glibc is known to have it.
        minors.append(int(platform.libc_ver()[1].split(".")[1]))
    return f"manylinux_2_{max(OLDEST_GLIBC_MINOR, *minors)}_{machine}"


def write_wheel(prefix: Path, folder: Path) -> str:
    files = {path: path.read_bytes() for path in sorted(prefix.rglob("*")) if path.is_file()}
    binaries = [path for path, content in files.items() if content.startswith(b"\x7fELF")]
    sections = subprocess.check_output(["readelf", "-dVW", *binaries], text=True, env={**os.environ, "LC_ALL": "C"})
    tag = f"py3-none-{platform_tag(sections, platform.machine())}"
    stem = f"gfxcheck-{version()}"

    # Installers put "scripts" in bin/ and "data" in the folder above it, so the command finds its helpers as usual.
    members: dict[str, bytes] = {}
    for path, content in files.items():
        place = f"scripts/{path.name}" if path.parent == prefix / "bin" else f"data/{path.relative_to(prefix)}"
        members[f"{stem}.data/{place}"] = content
    members[f"{stem}.dist-info/METADATA"] = metadata()
    members[f"{stem}.dist-info/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: gfxcheck_wheel\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    record = f"{stem}.dist-info/RECORD"
    members[record] = "".join([*(record_line(*member) for member in members.items()), f"{record},,\n"]).encode()

    wheel = folder / f"{stem}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in members.items():
            entry = zipfile.ZipInfo(name, time.gmtime(timestamp())[:6])
            entry.external_attr = (stat.S_IFREG | (0o755 if content.startswith(b"\x7fELF") else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel.name


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    if platform.system() != "Linux":
        raise SystemExit("gfxcheck: runs on Linux only")
    named = (config_settings or {}).get("build-dir") or os.environ.get("GFXCHECK_BUILD_DIR")
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "install")
        install_command(Path(named).resolve() if named else Path(scratch, "build"), prefix)
        return write_wheel(prefix, Path(wheel_directory))


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Mapping[str, str] | None = None) -> str:
    """Lets an installer learn the name and version without compiling."""
    folder = Path(metadata_directory, f"gfxcheck-{version()}.dist-info")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "METADATA").write_bytes(metadata())
    return folder.name


def build_sdist(sdist_directory: str, config_settings: Mapping[str, str] | None = None) -> str:
    stem = f"gfxcheck-{version()}"
    paths = [path for name in SDIST_CONTENTS for path in (SOURCE / name, *sorted((SOURCE / name).rglob("*")))]
    members = {"PKG-INFO": metadata()}
    for path in paths:
        name = path.relative_to(SOURCE)
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            members[str(name)] = path.read_bytes()

    sdist = Path(sdist_directory, f"{stem}.tar.gz")
    with tarfile.open(sdist, "w:gz") as archive:
        for member, content in members.items():
            entry = tarfile.TarInfo(f"{stem}/{member}")
            entry.size, entry.mtime = len(content), timestamp()
            entry.mode = 0o755 if content.startswith(b"#!") else 0o644
            archive.addfile(entry, io.BytesIO(content))
    return sdist.name
