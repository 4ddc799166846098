"""Gets real HIP runtimes into a folder, without installing anything."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

DEBIAN = {
    "5.2-debian": ("bookworm", "libamdhip64-5"),
    "5.7-debian": ("trixie", "libamdhip64-5"),
    "6.4-debian": ("sid", "libamdhip64-6"),
    "7.2-debian": ("experimental", "libamdhip64-7"),
}
CONDA_FORGE = {"6.0": "6.0.2", "6.1": "6.1.0", "6.3": "6.3.3"}
RELEASES = sorted(DEBIAN | CONDA_FORGE)


def library_in(prefix: Path) -> Path | None:
    found = [*prefix.glob("lib/libamdhip64.so.?"), *prefix.glob("usr/lib/*/libamdhip64.so.?")]
    return found[0] if found else None


def debian_mirror() -> str:
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    mirrors = subprocess.run(query, capture_output=True, text=True, check=True).stdout.split()
    mirror = next((uri for uri in mirrors if uri.rstrip("/").endswith("/debian")), None)
    if mirror is None:
        raise OSError("apt has no Debian mirror among its sources")
    return mirror


def unpack_debian(suite: str, packages: Sequence[str], prefix: Path) -> None:
    """With all that it depends on, the C library included: apt is given an empty system of its own."""
    with tempfile.TemporaryDirectory() as folder:
        state = Path(folder)
        for name in ("lists/partial", "archives/partial", "parts"):
            (state / name).mkdir(parents=True)
        (state / "status").touch()
        keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
        # experimental holds only what differs from sid.
        suites = [suite, "sid"] if suite == "experimental" else [suite]
        sources = (f"deb [signed-by={keyring}] {debian_mirror()} {name} main\n" for name in suites)
        (state / "sources.list").write_text("".join(sources))
        settings = {
            "Dir::Cache": state,
            "Dir::Etc::SourceList": state / "sources.list",
            "Dir::Etc::SourceParts": state / "parts",
            "Dir::State::Lists": state / "lists",
            "Dir::State::status": state / "status",
        }
        state.chmod(0o755)
        apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
        subprocess.run([*apt, "update"], check=True)
        download = ["install", "--download-only", "--no-install-recommends", f"--target-release={suite}", *packages]
        subprocess.run([*apt, *download], check=True)
        prefix.mkdir(parents=True, exist_ok=True)
        for archive in (state / "archives").glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", archive, prefix], check=True)


def obtain(release: str, folder: Path) -> Path | None:
    """The release's libamdhip64 under `folder`/`release`, fetched first if nothing is there."""
    prefix = folder / release
    if not prefix.exists():
        print(f"fetching {release} into {prefix}", file=sys.stderr)
        try:
            if release in DEBIAN:
                suite, package = DEBIAN[release]
                unpack_debian(suite, [package], prefix)
            else:
                create = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel=conda-forge"]
                subprocess.run([*create, "--prefix", prefix, f"hip-runtime-amd={CONDA_FORGE[release]}"], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"cannot fetch {release}: {error}", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
    return library_in(prefix)
