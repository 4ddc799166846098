// One reader for each kind of file. Each adds what it finds to `contents`, and throws InputError for damage that leaves
// nothing more to read.
#pragma once

#include <string_view>

#include "container/file_contents.h"
#include "container/read_plan.h"
#include "io/bytes.h"

namespace gfxcheck {

void read_host_elf(const Bytes& bytes, const ReadPlan& plan, FileContents& contents);

bool is_windows_binary(std::string_view head);
void read_windows_binary(const Bytes& bytes, const ReadPlan& plan, FileContents& contents);

bool is_static_archive(std::string_view head);
void read_static_archive(const Bytes& bytes, const ReadPlan& plan, FileContents& contents);

bool is_bitcode(std::string_view head);
void read_bitcode(const Bytes& bytes, const ReadPlan& plan, FileContents& contents);

bool is_iree_module(std::string_view head);
void read_iree_module(const Bytes& bytes, const ReadPlan& plan, FileContents& contents);

bool is_kpack_archive(std::string_view head);
void read_kpack_archive(const Bytes& bytes, const ReadPlan& plan, FileContents& contents);

bool is_aks2(std::string_view head);
void read_aks2(const Bytes& bytes, const ReadPlan& plan, FileContents& contents);

/// By name, as the libraries themselves find them.
bool is_tensile_index_name(std::string_view name);
void read_tensile_index(const Bytes& bytes, std::string_view name, const Limits& limits, FileContents& contents);

}  // namespace gfxcheck
