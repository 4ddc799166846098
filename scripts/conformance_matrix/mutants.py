"""Sound code objects, each with one bit flipped at random outside its instructions, which no runtime looks at."""

import random
from collections.abc import Iterator

from .formats import Elf
from .suite import Suite
from .toolchain import compiled

MUTANTS_OF_EACH = 250

WITH_VARIABLES = """
global int counter = 1;
global int *global slot = &counter;
global int totals[64];
constant float weights[] = {1, 2, 3, 4};
__attribute__((noinline)) float weigh(float x, int at) { return x * weights[at & 3]; }
kernel void scale(global float *x, int at) { x[at] = weigh(x[at], at); }
kernel void count(global int *x) { totals[*x & 63] += *slot; }
"""


def flipped(content: bytes, bit: int) -> Elf:
    return Elf(content).put(bit // 8, "B", content[bit // 8] ^ 1 << bit % 8)


def bits_outside_instructions(elf: Elf) -> list[int]:
    text = elf.section(".text")
    start = elf.get(text + 24, "Q")
    instructions = range(start, start + elf.get(text + 32, "Q"))
    return [bit for bit in range(len(elf.content) * 8) if bit // 8 not in instructions]


def suites(seed: int) -> Iterator[Suite]:
    dice = random.Random(seed)
    # Every runtime knows these processors, and takes version 4.
    originals = [
        ("plain", "gfx1030", compiled("gfx1030")),
        ("plain", "gfx906", compiled("gfx906", 4, "-g")),
        ("with variables", "gfx1030", compiled("gfx1030", 4, "-cl-std=CL2.0", source=WITH_VARIABLES)),
        ("with variables", "gfx90a", compiled("gfx90a", 4, "-cl-std=CL2.0", "-O0", source=WITH_VARIABLES)),
    ]
    for name, target, content in originals:
        suite = Suite(f"mutants, {name}, {target}", [target])
        for bit in dice.sample(bits_outside_instructions(Elf(content)), MUTANTS_OF_EACH):
            suite.add(f"bit {bit % 8} of byte {bit // 8:#x}", flipped, content, bit)
        yield suite
