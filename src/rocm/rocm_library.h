#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gfxcheck {

/// "rocblas" for librocblas.so.4, librocblas-1a2b3c4d.so.4.1 and rocblas.dll; "amdhip64" for amdhip64_6.dll. The
/// whole name for a module such as rocblas.so, and empty for what is not a shared library.
std::string library_stem(std::string_view file_name);

bool is_rocm_library(std::string_view file_name);

/// Whether it is named like a function of one of ROCm's libraries.
bool is_rocm_symbol(std::string_view symbol);

/// A program whose data holds one of these may open that library while it runs.
inline constexpr std::string_view kRuntimeNames[] = {"amdhip64", "libhsa-runtime64", "ggml-hip"};

/// What to look for in the data of a program or library: the names of files that it may open while it runs.
std::vector<std::string_view> texts_to_find(std::string_view file_name, bool has_fat_binary);

/// 6 for libamdhip64.so.6.
std::optional<int> hip_soname_major(std::string_view file_name);

}  // namespace gfxcheck
