"""Fetches and unpacks Debian's packages, with apt state of its own so that nothing is installed."""

import os
import subprocess
from pathlib import Path

from .inputs import kept

SUITES = {"librocsparse0": "bookworm"}


def apt_get(suite: str, data: Path) -> list[str]:
    targets = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"]
    subprocess.run(["apt-get", "-qq", "update"], check=False, capture_output=True)
    mirror = subprocess.check_output(targets, text=True).split()[0]
    state = data / f"apt-{suite}"
    (state / "lists/partial").mkdir(parents=True, exist_ok=True)
    keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
    (state / "sources.list").write_text(f"deb [signed-by={keyring}] {mirror} {suite} main\n")
    settings = {
        "Dir::State::Lists": state / "lists",
        "Dir::Cache": state,
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": os.devnull,
        "Dir::State::status": os.devnull,
        "APT::Sandbox::User": os.environ.get("USER", "root"),
    }
    command = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items())]
    subprocess.run([*command, "update"], check=True)
    return command


def deb(package: str, data: Path) -> Path:
    debs = data / "debs"
    debs.mkdir(exist_ok=True)
    if not any(debs.glob(f"{package}_*.deb")):
        subprocess.run([*apt_get(SUITES.get(package, "sid"), data), "download", package], cwd=debs, check=True)
    return next(debs.glob(f"{package}_*.deb"))


def unpacked(package: str, data: Path) -> Path:
    return kept(
        data / package, lambda folder: subprocess.run(["dpkg-deb", "-x", deb(package, data), folder], check=True)
    )


def llama_root(data: Path) -> Path:
    """llama.cpp with its HIP back end and all that they need."""

    def unpack(root: Path) -> None:
        debs = data / "llama-debs"
        (debs / "partial").mkdir(parents=True, exist_ok=True)
        download = ["install", "-y", "--download-only", "--no-install-recommends", f"-oDir::Cache::archives={debs}"]
        packages = ["llama.cpp-tools", "libggml0-backend-hip"]
        subprocess.run([*apt_get("sid", data), *download, *packages], check=True, stdout=subprocess.DEVNULL)
        for file in debs.glob("*.deb"):
            subprocess.run(["dpkg-deb", "-x", file, root], check=True)

    return kept(data / "llama-root", unpack)
