"""Makes the inputs. Each maker is given the path to write."""

import hashlib
import io
import json
import shutil
import struct
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
FIXTURES = REPOSITORY / "fixtures"
Maker = Callable[[Path], object]


def kept(path: Path, make: Maker) -> Path:
    """Makes the file or folder unless an earlier run finished it."""
    if not path.exists():
        print(f"Preparing {path}", file=sys.stderr)
        workshop = path.parent / "unfinished" / path.name
        shutil.rmtree(workshop, ignore_errors=True)
        workshop.mkdir(parents=True)
        make(workshop / path.name)
        (workshop / path.name).rename(path)
    return path.resolve()


def wheel_of(path: Path, libraries: Sequence[Path]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for library in libraries:
            wheel.write(library, f"demo/lib/{library.name}")


def image_of(path: Path, roots: Sequence[Path]) -> None:
    """An OCI layout with a gzip layer for each root."""
    blobs = path / "blobs/sha256"
    blobs.mkdir(parents=True)

    def add_blob(content: bytes) -> dict[str, object]:
        digest = hashlib.sha256(content).hexdigest()
        (blobs / digest).write_bytes(content)
        return {"digest": f"sha256:{digest}", "size": len(content)}

    layers = [add_blob(subprocess.check_output(["tar", "-I", "gzip -1", "-cC", root, "."])) for root in roots]
    manifest = add_blob(json.dumps({"layers": layers}).encode())
    (path / "index.json").write_text(json.dumps({"manifests": [manifest]}))
    (path / "oci-layout").write_text("{}")


def zstd_payloads(path: Path, folder: Path) -> None:
    """What is inside each compressed bundle of the folder, for zstd to read."""
    path.mkdir()
    for file in folder.rglob("*.co"):
        content = file.read_bytes()
        if content.startswith(b"CCOB"):
            header_size = {2: 24, 3: 32}[struct.unpack_from("<H", content, 4)[0]]
            (path / f"{file.name}.zst").write_bytes(content[header_size:])


def small_wheels(path: Path, count: int) -> None:
    path.mkdir()
    for index in range(count):
        name = f"demo{index}"
        with zipfile.ZipFile(path / f"{name}-1.0-py3-none-any.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
            wheel.write(FIXTURES / "libvector.so", f"{name}/libvector.so")
            wheel.writestr(f"{name}/__init__.py", "")
            for record in ("METADATA", "WHEEL", "RECORD"):
                wheel.writestr(f"{name}-1.0.dist-info/{record}", f"Name: {name}\n")


def small_libraries(path: Path, count: int) -> None:
    path.mkdir()
    for index in range(count):
        shutil.copy(FIXTURES / "libvector.so", path / f"lib{index}.so")


def model(path: Path, weights_size: int) -> None:
    """A model's library beside weights that are one hole."""
    path.mkdir()
    shutil.copy(FIXTURES / "tvm_gfx1100.so", path / "model.so")
    with (path / "weights.bin").open("wb") as weights:
        weights.truncate(weights_size)


def many_bundles(path: Path, count: int) -> None:
    path.write_bytes((FIXTURES / "oracle/two_targets.hipfb").read_bytes() * count)


def many_files(path: Path, count: int) -> None:
    content = (FIXTURES / "libvector.so").read_bytes()
    with tarfile.open(path, "w") as archive:
        for index in range(count):
            member = tarfile.TarInfo(f"lib/{index}.so")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def many_kernels(path: Path, count: int) -> None:
    source = "".join(f"define amdgpu_kernel void @k{index}() {{ ret void }}\n" for index in range(count))
    compiler = ["llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-O0", "-filetype=obj", "-o", f"{path}.o"]
    subprocess.run(compiler, input=source, text=True, check=True)
    subprocess.run(["ld.lld-22", "-shared", f"{path}.o", "-o", path], check=True)


def many_lines(path: Path, count: int) -> None:
    lines = [line for report in sorted(FIXTURES.glob("reports/*/*.txt")) for line in report.read_text().splitlines()]
    path.write_text("".join(f"{index} {lines[index % len(lines)]}\n" for index in range(count)))


# Past the default of --max-members.
CROWD_FOLDERS = 2100
CROWD_FILES_EACH = 1000


def crowded_folder(path: Path) -> None:
    for number in range(CROWD_FOLDERS):
        folder = path / str(number)
        folder.mkdir(parents=True)
        (folder / "0").touch()
        # Links, to spare the disk's inodes.
        for index in range(1, CROWD_FILES_EACH):
            (folder / str(index)).hardlink_to(folder / "0")


def crowded_tar(path: Path) -> None:
    # tarfile is slow, so one header is patched instead. Each digit of a name comes with its complement, which keeps the
    # header's checksum the same.
    complements = bytes.maketrans(b"0123456789", b"9876543210")
    after_name = tarfile.TarInfo("0000000-9999999").tobuf(tarfile.USTAR_FORMAT)[15:]
    with path.open("wb") as archive:
        for index in range(CROWD_FOLDERS * CROWD_FILES_EACH):
            digits = b"%07d" % index
            archive.write(digits + b"-" + digits.translate(complements) + after_name)
        archive.write(bytes(1024))


def gzip_of(path: Path, file: Path) -> None:
    path.write_bytes(subprocess.check_output(["gzip", "-1c", file]))


ZEROS = bytes(2**24)


def compressed_zeros(tool: str, size: int) -> bytes:
    return subprocess.check_output([tool, "-qc"], input=ZEROS) * (size // len(ZEROS))


def zip_of_zeros(path: Path, members: int, size: int) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for index in range(members):
            with archive.open(str(index), "w", force_zip64=True) as member:
                member.writelines(ZEROS for _ in range(size // len(ZEROS)))


def bundle_that_claims_entries(path: Path, count: int) -> None:
    bundle = (FIXTURES / "oracle/two_targets.hipfb").read_bytes()
    path.write_bytes(bundle[:24] + struct.pack("<Q", count) + bundle[32:])


def bundle_that_claims_size(path: Path, size: int) -> None:
    payload = compressed_zeros("zstd", len(ZEROS))
    path.write_bytes(b"CCOB" + struct.pack("<HHQQQ", 3, 1, 32 + len(payload), size, 0) + payload)


def nested_zips(path: Path, depth: int) -> None:
    def zipped(content: bytes, _level: int) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a", content)
        return buffer.getvalue()

    path.write_bytes(reduce(zipped, range(depth), (FIXTURES / "oracle/two_targets.hipfb").read_bytes()))
