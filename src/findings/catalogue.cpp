#include "findings/catalogue.h"

#include <fmt/core.h>

#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr CatalogueEntry kCatalogue[] = {
    {Code::TargetMissing, "target-missing", "No code for this processor",
     R"(GPU code is compiled for one processor, such as gfx1030, and loads on no other. A library holds one bundle
per source file and HIP chooses from each separately, so one file built with other flags is enough. So is one kernel
or variable that an #if leaves out for your processor: the program still registers it, and HIP aborts when it is
used. Put the #if inside the kernel.

Rebuild with your processor among the targets:

    hipcc     --offload-arch=gfx1030
    CMake     -DCMAKE_HIP_ARCHITECTURES=gfx1030 (ROCm's own projects: -DGPU_TARGETS=gfx1030)
    PyTorch   PYTORCH_ROCM_ARCH=gfx1030
    TVM       target {"kind": "rocm", "mcpu": "gfx1030"}
    IREE      --iree-rocm-target=gfx1030 (--iree-hip-target before 3.11)
    Triton    clear its cache (~/.triton/cache) and run on the GPU itself
    OpenMP    clang --offload-arch=gfx1030, or gcc -foffload-options=-march=gfx1030
    SYCL      -fsycl-targets=amd_gpu_gfx1030

llama.cpp, ollama and MLC also have a Vulkan back end, which needs no code for a particular processor.

HSA_OVERRIDE_GFX_VERSION makes the runtime take your GPU for another. That is safe only where the instruction
sets agree: gfx1031 to gfx1036 as 10.3.0, gfx1011 to gfx1013 as 10.1.0, gfx902 and gfx90c as 9.0.0, and gfx1200
and gfx1201 as each other. Among the gfx11 processors it is risky. Any other pair loads and then hangs the machine.
It does nothing on Windows or WSL. If the machine has a second GPU, read gfxcheck explain bad-override first.

The symptom that gfxcheck gives is for a library that is opened before the program's first HIP call. One that is
opened later, as Python opens its extensions, gives error 98 on ROCm 5.6 to 6.3 and from 7.11, and otherwise crashes.
Where HIP was built with assertions, it aborts in addFatBinary. An OpenMP program from clang gives no error, and runs
on the CPU.

It is only a warning where the rest works: for an optional part such as RCCL, and for a kernel or kernel file that
other GPUs have and that may not be meant for this one.)"},
    {Code::FeatureMismatch, "feature-mismatch", "The processor is there, with the wrong xnack or sramecc setting",
     R"(Code can be built for one setting of xnack (page-fault retry, for unified memory) or sramecc (error
correction), as in gfx90a:xnack+. It then loads only on a GPU with that setting.

Rebuild for the bare processor name, which runs with either setting. Or change the GPU's: HSA_XNACK=1 or
HSA_XNACK=0 asks the driver for that mode, if the kernel and the GPU allow it. sramecc follows the card's ECC mode.)"},
    {Code::CodeObjectVersion, "code-object-version", "The code's format is too new, or too old, for the runtime",
     R"(A compiler newer than the runtime writes formats that the runtime can't read:

    code object version 5        needs ROCm 5.3    else build with -mcode-object-version=4
    code object version 6        needs ROCm 6.3    else build with -mcode-object-version=5
    generic targets and SPIR-V   need ROCm 6.4     else name each processor
    compressed bundle, format 2  needs ROCm 6.2    else build with --no-offload-compress
    compressed bundle, format 3  needs ROCm 6.4    else set COMPRESSED_BUNDLE_FORMAT_VERSION=2 when building
    kpack archives               need ROCm 7.13    else use a build that keeps its code in the library

Format 3 is confirmed for Debian's 6.4 and from 7.0 on. No release reads format 1 safely. In the other direction,
ROCm 7.2 no longer loads code object versions 2 and 3.

In a bundle, HIP doesn't find gfx11-generic for gfx1152 and gfx1153 before 7.1, or gfx9-generic for gfx906 from 7.1.
Name those processors too. Where it is not confirmed what a release reads, this is a warning.)"},
    {Code::UndefinedSymbol, "undefined-symbol", "A relocation needs a symbol that nothing defines",
     R"(Each code object is loaded alone, so whatever it uses must be linked into it. The linker doesn't object to a
missing symbol unless given --no-undefined, and lets a weak one through even then; the loader refuses both.

    __ocml_*             link ocml.bc
    __ockl_*             link ockl.bc
    __oclc_ABI_version   link oclc_abi_version_400.bc, _500.bc or _600.bc, to match the code object version
    other __oclc_*       link the oclc_*.bc file of that name
    sin, expf, ...       call __ocml_sin_f64, __ocml_exp_f32, ... and link ocml.bc: a GPU has no libm

The files are in amdgcn/bitcode under the ROCm folder. Undefined symbols that no relocation uses are harmless.
With LOADER_ENABLE_LOGGING=1 the runtime names the symbol itself.)"},
    {Code::InvalidCodeObject, "invalid-code-object", "Whole, but not loadable",
     R"(HIP loads a linked (ld.lld -shared) 64-bit ELF file for the triple amdgcn-amd-amdhsa, with a metadata note, a
symbol table, and a descriptor for each kernel. It refuses an object file or bitcode that was never linked, code
for Mesa or PAL, and a bundle entry whose id names another target than its contents. A code object that was fully
stripped is refused, and before ROCm 7.0 crashes the process: use strip --strip-debug on GPU code, never --strip-all.

Some code loads and then can't launch: a kernel that needs more LDS (shared memory) than the GPU has, or an object
that was linked without -shared or with -pie, in which HIP finds no kernel.)"},
    {Code::KernelLibraryMissing, "kernel-library-missing", "A library lacks its side files for this GPU",
     R"(rocBLAS, hipBLASLt, hipSPARSELt and AOTriton keep their kernels in files beside the library, one set per
processor. In AMD's newer packages every library does, in .kpack archives. The library itself loads; the first call
that needs a kernel fails. rocBLAS says "Cannot read TensileLibrary.dat", which is only the last name that it tried:
the file that it wants has the processor in its name.

Install the package that has your processor's files, or build the library for it. AMD's wheels have one for each:

    pip install "torch[device-gfx1100]"
    pip install rocm-sdk-device-gfx1100

ROCBLAS_TENSILE_LIBPATH and HIPBLASLT_TENSILE_LIBPATH name another folder. Renaming another processor's files doesn't
work.

For a part that programs can do without, such as hipBLASLt under PyTorch, it is a warning that says what is lost,
unless you named that part alone. Without its kernel database MIOpen only starts slowly.)"},
    {Code::BadOverride, "bad-override", "HSA_OVERRIDE_GFX_VERSION is malformed, or names code that the GPU can't run",
     R"(The value is three decimal numbers: 10.3.0 for gfx1030, 9.0.10 for gfx90a. Any other text leaves the runtime with
no GPU, and before ROCm 7.14 so does an empty value.

It applies to every GPU in the machine, the CPU's integrated graphics included. From ROCm 7.14 its first number must
suit them all, or the runtime finds no GPU: 11.0.0 for an RX 7600 fails beside a Ryzen's gfx1036, even if that is
hidden. Set it for the card alone, which works from 6.3: HSA_OVERRIDE_GFX_VERSION_1=11.0.0 is for the GPU that
rocminfo and gfxcheck doctor show as node 1.

Nothing checks that the hardware can run the code. With another generation's number the code loads and then faults
or hangs the machine. Look for a forgotten setting in ~/.bashrc, ~/.profile, /etc/environment and launch scripts.)"},
    {Code::MixedGpus, "mixed-gpus", "Another visible GPU has no code and breaks this one",
     R"(HIP selects code for all visible GPUs at once. If one has no entry, usually the graphics built into a Ryzen CPU,
the others lose theirs too: all of them up to ROCm 6.0, and since then those that come after it. Choosing the
right device in the program doesn't help.

Hide the other GPU with HIP_VISIBLE_DEVICES, set to the numbers of the GPUs to keep; gfxcheck doctor shows them.

Code from a kpack archive is chosen once, for the first GPU that has any, so a launch on another kind crashes.
OpenMP doesn't read HIP's variable: use ROCR_VISIBLE_DEVICES or OMP_DEFAULT_DEVICE.)"},
    {Code::MixedRuntime, "mixed-runtime", "Two ROCm releases meet in one process",
     R"(A wheel brings its own HIP and HSA runtimes, and an extension built against /opt/rocm brings in a second pair, or
expects symbols that the first lacks. Each copy keeps its own devices and kernels, so the failures look random.
A library that meets an older ROCm than it was built with fails sooner, with "undefined symbol" or "version not found".

Build every part against the release that the framework bundles, and keep one ROCm on LD_LIBRARY_PATH.)"},
    {Code::HostLibraryMissing, "host-library-missing", "A needed library is not found",
     R"(The program won't start, or the import fails with "cannot open shared object file". The library isn't installed,
isn't on the search path, is a link to nothing, or belongs to another major release: libamdhip64.so.5 is ROCm 5's,
.so.6 is ROCm 6's and .so.7 is that of ROCm 7 and 10.

Install the release that the file was built for, or rebuild it. Don't link one major version's name to another's
file: their structures differ.

Two warnings share this code. A library may call ROCm without linking to it, and so work only where the program has
loaded that already. And glibc 2.41 and later don't open a library that asks for an executable stack, which
patchelf --clear-execstack mends.)"},
    {Code::NoDeviceAccess, "no-device-access", "No driver, no permission, no device, or all GPUs hidden",
     R"(HIP needs the amdgpu kernel driver, and read and write access to /dev/kfd and /dev/dri/renderD*.

    driver      sudo modprobe amdgpu, then read sudo dmesg. Secure Boot blocks an unsigned DKMS module
    permission  sudo usermod -aG render,video $USER, then log in again
    container   docker run --device /dev/kfd --device /dev/dri
    hidden      ROCR_VISIBLE_DEVICES filters first, and HIP_VISIBLE_DEVICES (or else CUDA_VISIBLE_DEVICES)
                counts within what is left. Set but empty hides every GPU
    WSL         needs /dev/dxg instead. Users report that with librocdxg, ROCm before 7.13 also needs
                HSA_ENABLE_DXG_DETECTION=1

gfxcheck doctor tells which it is.)"},
    {Code::RuntimeTooOld, "runtime-too-old", "The release doesn't know this GPU yet",
     R"(A runtime silently skips a GPU that it doesn't know, and with none left reports that there is no device. A
framework that compiles at run time has the same trouble if its own LLVM is older than the GPU.

Upgrade ROCm, or the wheel that bundles it. gfxcheck explain gfx1201 gives the first release for a GPU.)"},
    {Code::RuntimeTooNew, "runtime-too-new", "The release doesn't know this GPU any more",
     R"(Support for the processor was removed. Stay on the last release that has it, for example in a container, or use a
Vulkan or OpenCL back end if the program has one. gfxcheck explain gfx701 gives the last release for a GPU.

From ROCm 7.0, one gfx7 or gfx8 card stops HIP for every GPU in the machine, and no variable hides it: take the card
out, or keep the amdgpu driver from it.)"},
    {Code::PcieAtomics, "pcie-atomics", "The link to the GPU lacks atomics",
     R"(Kernels that use device printf, malloc or assert call the host through PCIe atomics. Without them such a kernel
loads, and its launch fails with error 401. Slots wired to the chipset, some older CPUs and most virtual machines
lack atomics. The driver refuses some older cards altogether without them.

Move the card to a slot wired to the CPU, or use a build without device printf and assert (-DNDEBUG). Many kernels
declare hostcall and never run, so gfxcheck check only warns.)"},
    {Code::NotALoadFailure, "not-a-load-failure", "The code loaded; the fault is elsewhere",
     R"(A memory access fault, an aperture violation, a GPU reset or running out of memory happens after the code has
loaded and started. The cause is in the program, its input, the driver or the firmware. Neither another target nor
an override helps, though a wrong override can cause just these faults.)"},
    {Code::NoGpuCode, "no-gpu-code", "The input holds no AMD GPU code",
     R"(A named file, folder or package has no AMD GPU code, and neither needs nor is needed by another input that has.
It is usually a CPU or CUDA build installed by mistake. The objects that the HIP and HSA runtimes carry for their
own use don't count.

A program that compiles its kernels at run time ships none: check its cache folder, or watch it with gfxcheck run.)"},
    {Code::ProbeFailed, "probe-failed", "The real runtime refused code that the rules accept",
     R"(With --probe or under gfxcheck run, HIP itself failed, crashed or hung on code in which the rules find no fault.
The runtime's answer is the one that counts. Please report the case, since a rule is missing.)"},
    {Code::ProbeDisagrees, "probe-disagrees", "The probe and the rules differ on whether the code loads",
     R"(One of the two says that the code loads and the other that it doesn't. With --probe that counts as a failure;
under gfxcheck run, what really happened counts. Check that the HIP library is of the release that was judged. If it
is, please report the case. As a note, it only says that both fail the code, with different numbers.)"},
    {Code::UnusedExemption, "unused-exemption", "An exemption in gfxcheck.toml matches nothing",
     R"(The finding that it excused is gone, or its path, code, GPU or kernel is mistyped. Remove or correct it, so that
it can't hide a new failure later.)"},
    {Code::CorruptInput, "corrupt-input", "Damaged or truncated",
     R"(The file is empty, cut short, or contradicts itself at the offset given. Or a failed download or copy left
something else under its name: zeros, a server's error page, or a Git LFS pointer, for which run git lfs pull.
Otherwise download or build the file again. What could not be read never passes.)",
     true},
    {Code::UnreadableInput, "unreadable-input", "Missing, or not readable",
     R"(The path doesn't exist, may not be read, or is a pipe or device rather than a file. The other inputs are still
checked, but the run can't pass.)",
     true},
    {Code::LimitExceeded, "limit-exceeded", "Past a stated limit",
     R"(Limits on nesting, counts and inflated size keep a hostile file from using up the machine. They are set well
above real use. The message names the limit and the option that raises it.)",
     true},
    {Code::NotChecked, "not-checked", "Something could not be checked",
     R"(The answer depends on a step that hasn't happened or on something that isn't here: code that is still to be
linked, SPIR-V that the runtime compiles when it loads it, an archive or record of a kind that gfxcheck can't read,
a GPU that is newer than gfxcheck, a probe that couldn't start, or a CI run that names no GPU. For a program that
opens its GPU code only when it runs, use gfxcheck run -- COMMAND.

As an error it makes the verdict unknown; as a note it only marks the edge of what was checked.)",
     true},
    {Code::BadUsage, "bad-usage", "The command line or the configuration is wrong",
     R"(An unknown option, GPU name or release, or a gfxcheck.toml or machine description that can't be read. Nothing
was checked.)",
     true},
};

constexpr bool has_a_row_for_each_code() {
  size_t index = 0;
  for (const CatalogueEntry& entry : kCatalogue) {
    if (static_cast<size_t>(entry.code) != index++) return false;
  }
  return index == static_cast<size_t>(Code::BadUsage) + 1;
}
static_assert(has_a_row_for_each_code(), "each Code needs its row here, in the same order, and BadUsage stays last");

}  // namespace

std::span<const CatalogueEntry> catalogue() { return kCatalogue; }

const CatalogueEntry& entry_for(Code code) { return kCatalogue[static_cast<size_t>(code)]; }

const CatalogueEntry* find_code(std::string_view name) {
  return find_where(kCatalogue, [&](const CatalogueEntry& entry) { return entry.name == name; });
}

std::string how_to_set(std::string_view assignment) {
  return fmt::format(R"(Where a variable goes:

    shell     export {0}
    systemd   Environment="{0}" under [Service] (systemctl edit NAME)
    Docker    docker run -e {0})",
                     assignment);
}

}  // namespace gfxcheck
