#include "helpers/containers.h"

#include <archive.h>
#include <archive_entry.h>
#include <bzlib.h>
#include <llvm/Support/MD5.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <nlohmann/json.hpp>

#include "helpers/files.h"
#include "rocm/target_id.h"

namespace gfxcheck::test {
namespace {

using nlohmann::ordered_json;

std::string u32(size_t value) { return bytes_of(static_cast<uint32_t>(value)); }
std::string u64(uint64_t value) { return bytes_of(value); }
std::string sized(const std::string& text) { return u64(text.size()) + text; }

std::string msgpack(const ordered_json& value) {
  std::string data;
  ordered_json::to_msgpack(value, data);
  return data;
}

std::string relabelled(const std::string& object, const std::string& target) {
  const TargetId id = *parse_target_id(target);
  const auto bits = [&](ProcessorTrait trait, Feature feature) {
    return id.info()->has(trait) ? static_cast<uint32_t>(feature) + 1 : 0;
  };
  return patched(object, 48, id.info()->elf_machine | bits(kXnack, id.xnack) << 8U | bits(kSramecc, id.sramecc) << 10U);
}

std::string filtered(const std::string& data, int (*add_filter)(archive*)) {
  std::string out(2 * data.size() + 1024, '\0');
  size_t size = 0;
  archive* writer = archive_write_new();
  add_filter(writer);
  archive_write_set_format_raw(writer);
  archive_write_set_options(writer, "compression-level=1");
  archive_write_open_memory(writer, out.data(), out.size(), &size);
  archive_entry* entry = archive_entry_new();
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_write_header(writer, entry);
  archive_write_data(writer, data.data(), data.size());
  archive_entry_free(entry);
  archive_write_free(writer);
  out.resize(size);
  return out;
}

}  // namespace

std::string padded(std::string data, size_t alignment) {
  data.resize((data.size() + alignment - 1) / alignment * alignment);
  return data;
}

std::string compress(const std::string& data, Codec codec) {
  if (codec == Codec::Lz4) return filtered(data, archive_write_add_filter_lz4);
  if (codec == Codec::Lzip) return filtered(data, archive_write_add_filter_lzip);
  if (codec == Codec::Lzma) return filtered(data, archive_write_add_filter_lzma);
  std::string out(data.size() + data.size() / 8 + 1024, '\0');
  auto* const to = reinterpret_cast<uint8_t*>(out.data());
  const auto* const from = reinterpret_cast<const uint8_t*>(data.data());
  size_t size = 0;
  if (codec == Codec::Zstd) {
    size = ZSTD_compress(to, out.size(), from, data.size(), 1);
  } else if (codec == Codec::Xz) {
    if (lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr, from, data.size(), to, &size, out.size()) != LZMA_OK)
      size = 0;
  } else if (codec == Codec::Bzip2) {
    auto length = static_cast<unsigned>(out.size());
    BZ2_bzBuffToBuffCompress(out.data(), &length, const_cast<char*>(data.data()), data.size(), 1, 0, 0);
    size = length;
  } else {
    z_stream state{const_cast<uint8_t*>(from), static_cast<uInt>(data.size()), 0, to, static_cast<uInt>(out.size())};
    deflateInit2(&state, 1, Z_DEFLATED, MAX_WBITS + (codec == Codec::Gzip ? 16 : 0), 8, Z_DEFAULT_STRATEGY);
    deflate(&state, Z_FINISH);
    size = state.total_out;
    deflateEnd(&state);
  }
  out.resize(size);
  return out;
}

std::string object_for(const std::string& target) { return relabelled(read_fixture("oracle/gfx1030_v4.co"), target); }

std::string broken_object_for(const std::string& target) {
  return relabelled(read_fixture("oracle/undefined_global.co"), target);
}

std::string bundle(const Entries& entries, size_t alignment) {
  Entries all{{"host-x86_64-unknown-linux-gnu", ""}};
  for (const auto& [id, content] : entries)
    all.emplace_back(id.starts_with("gfx") ? "hipv4-amdgcn-amd-amdhsa--" + id : id, content);
  std::string table = "__CLANG_OFFLOAD_BUNDLE__" + u64(all.size());
  std::string data(table.size(), '\0');
  for (const auto& [id, content] : all) data.resize(data.size() + 24 + id.size());
  for (const auto& [id, content] : all) {
    data = padded(std::move(data), alignment);
    table += u64(data.size()) + u64(content.size()) + sized(id);
    data += content;
  }
  return data.replace(0, table.size(), table);
}

std::string bundle_for(const std::vector<std::string>& targets) {
  Entries entries;
  for (const std::string& target : targets) entries.emplace_back(target, object_for(target));
  return bundle(entries);
}

std::string compressed_bundle(const std::string& plain, int version, Codec codec) {
  const std::string payload = compress(plain, codec);
  llvm::MD5 md5;
  md5.update(plain);
  std::string header = "CCOB" + bytes_of<uint16_t>(version) + bytes_of<uint16_t>(codec == Codec::Zstd ? 1 : 0);
  if (version == 1) header += u32(plain.size());
  if (version == 2) header += u32(24 + payload.size()) + u32(plain.size());
  if (version == 3) header += u64(32 + payload.size()) + u64(plain.size());
  return header + u64(md5.final().low()) + payload;
}

std::string tvm_blob(const std::vector<std::string>& objects, TvmLayout layout) {
  const std::string tree = u64(2) + u64(0) + u64(0) + u64(0);
  const auto module = [&](const std::string& key, const std::string& payload) {
    return sized(key) + (layout == TvmLayout::From022 ? sized(payload) : payload);
  };
  std::string modules = module("relax.Executable", "opaque, and with the word hsaco in it") + sized("_lib");
  for (const std::string& object : objects) {
    std::string function = sized("scale") + sized("scale") + u64(1) + u32(0x14003) + u64(1) + sized("threadIdx.x");
    if (layout != TvmLayout::To020) function += u64(1) + u32(0);
    modules += module("hip", sized("hsaco") + u64(1) + function + sized(object));
  }
  return sized(layout == TvmLayout::From022 ? tree + modules
                                            : u64(objects.size() + 3) + modules + sized("_import_tree") + tree);
}

std::string iree_module(const std::vector<std::string>& objects, bool as_zip) {
  std::string flatbuffer = u32(16) + "IREE" + "rocm-hsaco-fb";
  for (const std::string& object : objects) flatbuffer += u32(8) + "HIP1" + u32(object.size()) + object;
  std::string module = u32(flatbuffer.size()) + flatbuffer;
  if (!as_zip) return module;
  const std::string name = "module.fb";
  return "PK\x03\x04" + std::string(22, '\0') + bytes_of<uint16_t>(name.size()) + bytes_of<uint16_t>(25) + name +
         std::string(25, '\0') + module + "PK\x05\x06" + std::string(18, '\0');
}

std::string kpack_archive(const std::map<std::string, Entries>& contents, bool compressed) {
  constexpr size_t kBlobsStart = 64;
  ordered_json table{{"format_version", 1}, {"compression_scheme", compressed ? "zstd-per-kernel" : "none"}};
  std::string blobs;
  size_t count = 0;
  for (const auto& [key, entries] : contents) {
    for (const auto& [target, content] : entries) {
      table["toc"][key][target] = {{"type", "hsaco"}, {"ordinal", count++}, {"original_size", content.size()}};
      if (!compressed) table["blobs"].push_back({{"offset", kBlobsStart + blobs.size()}, {"size", content.size()}});
      const std::string frame = compress(content, Codec::Zstd);
      blobs += compressed ? u32(frame.size()) + frame : content;
    }
  }
  if (compressed) {
    blobs.insert(0, u32(count));
    table["zstd_offset"] = kBlobsStart;
    table["zstd_size"] = blobs.size();
  }
  return padded("KPAK" + u32(1) + u64(kBlobsStart + blobs.size()), kBlobsStart) + blobs + msgpack(table);
}

std::string aks2_pack(const std::vector<std::string>& images) {
  std::string directory;
  std::string data;
  for (const std::string& image : images) {
    directory += u32(0) + u32(64) + u32(data.size()) + u32(image.size()) + u32(2) + std::string("k\0", 2);
    data += image;
  }
  return "AKS2" + u32(directory.size() + data.size()) + u32(images.size()) + u32(directory.size()) +
         compress(directory + data, Codec::Xz);
}

std::string tensile_root(const std::vector<std::string>& placeholders) {
  ordered_json rows = ordered_json::array();
  for (const std::string& prefix : placeholders) {
    rows.push_back({{"predicate", {{"type", "TruePred"}}}, {"library", {{"type", "Placeholder"}, {"value", prefix}}}});
  }
  return msgpack({{"solutions", ordered_json::array()}, {"library", {{"type", "Problem"}, {"rows", rows}}}});
}

std::string tensile_leaf(bool assembly_kernels, bool source_kernels) {
  ordered_json solutions = ordered_json::array();
  if (assembly_kernels) solutions.push_back({{"name", "scale"}, {"sizeMapping", {{"sourceKernel", false}}}});
  if (source_kernels) solutions.push_back({{"name", "scale"}, {"sizeMapping", {{"sourceKernel", true}}}});
  return msgpack({{"solutions", solutions}, {"library", {{"type", "Matching"}}}});
}

}  // namespace gfxcheck::test
