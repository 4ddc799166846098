"""A Debian sid root with real programs that use the GPU, and how each is started from outside it."""

import math
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .runtimes import unpack_debian
from .toolchain import CACHE

LIBRARIES = "usr/lib/x86_64-linux-gnu"
CALLERS = Path(__file__).parent / "callers"
SONAMES = {
    "rocblas": "librocblas.so.4",
    "hipblaslt": "libhipblaslt.so.1",
    "rocfft": "librocfft.so.0",
    "rocrand": "librocrand.so.1",
    "rocsparse": "librocsparse.so.1",
}
OPENMP_COMPILERS = {
    "openmp-clang": "clang-19 -fopenmp --offload-arch=gfx1030,gfx90a -nogpulib -lomptarget.devicertl",
    "openmp-gcc": "gcc-15 -fopenmp -foffload=amdgcn-amdhsa -foffload-options=-march=gfx1030",
}
PACKAGES = [
    *("base-files", "llama.cpp-tools", "libggml0-backend-hip", "libhsa-runtime-dev"),
    *("librocblas4", "libhipblaslt1", "librocfft0", "librocrand1", "librocsparse1"),
    *("clang-19", "clang-tools-19", "lld-19", "liboffload-19-dev", "gcc-15", "gcc-15-offload-amdgcn"),
]


@dataclass(frozen=True)
class Program:
    name: str
    # Inside the root.
    path: str
    arguments: tuple[str, ...] = ()

    def command(self, root: Path) -> list[str]:
        """sid's programs need sid's C library, and so its loader. Run it in `working_folder`."""
        folder = root / LIBRARIES
        loader = [f"{folder}/ld-linux-x86-64.so.2", "--library-path", f"{folder}:{folder}/llama"]
        return [*loader, f"{root}{self.path}", *(word.format(root=root) for word in self.arguments)]


LLAMA = Program("llama-bench", "/usr/bin/llama-bench", ("-m", "{root}/opt/tiny.gguf", "-p", "64", "-n", "4", "-r", "1"))
PROGRAMS = [LLAMA, *(Program(name, f"/opt/{name}") for name in SONAMES | OPENMP_COMPILERS)]


def working_folder(root: Path) -> Path:
    """ggml looks for its plug-ins there, as well as under /usr."""
    return next((root / LIBRARIES).glob("ggml/backends*"))


def gguf_text(text: str) -> bytes:
    return struct.pack("<Q", len(text)) + text.encode()


def gguf_value(value: str | float) -> bytes:
    if isinstance(value, str):
        return struct.pack("<I", 8) + gguf_text(value)
    return struct.pack("<II", 4, value) if isinstance(value, int) else struct.pack("<If", 6, value)


def zero_model() -> bytes:
    """A llama of one layer in the GGUF format, with 32-bit weights that are all zero."""
    narrow, broad = 256, 512
    settings: dict[str, str | float] = {
        "general.architecture": "llama",
        "tokenizer.ggml.model": "none",
        "llama.block_count": 1,
        "llama.embedding_length": narrow,
        "llama.attention.head_count": 4,
        "llama.attention.layer_norm_rms_epsilon": 1e-5,
    }
    settings |= dict.fromkeys(["llama.vocab_size", "llama.context_length", "llama.feed_forward_length"], broad)
    tensors_by_shape = {
        (narrow,): ["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"],
        (narrow, narrow): ["blk.0.attn_q", "blk.0.attn_k", "blk.0.attn_v", "blk.0.attn_output"],
        (narrow, broad): ["token_embd", "output", "blk.0.ffn_gate", "blk.0.ffn_up"],
        (broad, narrow): ["blk.0.ffn_down"],
    }
    rows, weight_bytes = [], 0
    for shape, names in tensors_by_shape.items():
        for name in names:
            sizes = struct.pack(f"<I{len(shape)}Q", len(shape), *shape)
            rows.append(gguf_text(f"{name}.weight") + sizes + struct.pack("<IQ", 0, weight_bytes))
            weight_bytes += 4 * math.prod(shape)
    header = struct.pack("<4sIQQ", b"GGUF", 3, len(rows), len(settings))
    header += b"".join(gguf_text(key) + gguf_value(value) for key, value in settings.items()) + b"".join(rows)
    padding = -len(header) % 32
    return header + bytes(padding + weight_bytes)


def compile_inside(root: Path, source: str, name: str, compiler: str, *libraries: str) -> None:
    """Does nothing if the program is newer than the sources."""
    program = root / "opt" / name
    if program.exists() and all(program.stat().st_mtime > each.stat().st_mtime for each in CALLERS.iterdir()):
        return
    inside = ["unshare", "--map-root-user", f"--root={root}", "--wd=/opt"]
    words = [*compiler.split(), "-O1", source, "-L.", *libraries, "-o", name]
    subprocess.run([*inside, *words], env={"PATH": "/usr/bin:/usr/lib/llvm-19/bin"}, check=True)


def obtain(root: Path = CACHE / "whole-programs") -> Path:
    """Fetches the packages, about 10 GB when unpacked, if `root` is not there; and builds the callers in it."""
    if not root.exists():
        print(f"fetching the programs into {root}", file=sys.stderr)
        partial = root.with_suffix(".partial")
        unpack_debian("sid", PACKAGES, partial)
        partial.rename(root)
    (root / "opt").mkdir(exist_ok=True)
    (root / "opt/tiny.gguf").write_bytes(zero_model())
    for source in CALLERS.iterdir():
        (root / "opt" / source.name).write_bytes(source.read_bytes())
    # The package that has this name for the linker can't be installed beside liboffload-19-dev.
    (root / "opt/libomp.so").write_text("INPUT(libomp.so.5)")
    for name, soname in SONAMES.items():
        compile_inside(root, f"{name}.c", name, "gcc-15", f"-l:{soname}", "-l:libamdhip64.so.6")
    for name, compiler in OPENMP_COMPILERS.items():
        compile_inside(root, "openmp.c", name, compiler)
    return root
