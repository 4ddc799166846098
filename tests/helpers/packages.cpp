#include "helpers/packages.h"

#include <archive.h>
#include <archive_entry.h>

#include <nlohmann/json.hpp>

#include "helpers/host_library.h"
#include "helpers/images.h"
#include "helpers/offloading.h"

namespace gfxcheck::test {
namespace {

using nlohmann::json;

std::string write_archive(int (*set_format)(archive*), const Entries& members, const char* options = nullptr) {
  std::string data;
  archive* writer = archive_write_new();
  set_format(writer);
  if (options != nullptr) archive_write_set_options(writer, options);
  archive_write_set_bytes_per_block(writer, 0);
  const auto append = [](archive*, void* out, const void* bytes, size_t size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_open(writer, &data, nullptr, append, nullptr);
  for (const auto& [name, content] : members) {
    const bool is_link = content.starts_with("-> ") || content.starts_with("=> ");
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, (content.starts_with("-> ") ? AE_IFLNK : AE_IFREG) | 0644);
    archive_entry_set_size(entry, is_link ? 0 : static_cast<la_int64_t>(content.size()));
    if (is_link)
      (content[0] == '-' ? archive_entry_set_symlink : archive_entry_set_hardlink)(entry, content.c_str() + 3);
    archive_write_header(writer, entry);
    if (!is_link) archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return data;
}

}  // namespace

std::string tar(const Entries& members) { return write_archive(archive_write_set_format_gnutar, members); }

std::string old_tar(const Entries& members) { return write_archive(archive_write_set_format_v7tar, members); }

std::string cpio(const Entries& members) { return write_archive(archive_write_set_format_cpio_newc, members); }

std::string seven_zip(const Entries& members) { return write_archive(archive_write_set_format_7zip, members); }

std::string iso_image(const Entries& members) {
  return write_archive(archive_write_set_format_iso9660, members, "!pad");
}

std::string zip(const Entries& members, bool deflated) {
  return write_archive(archive_write_set_format_zip, members, deflated ? "compression=deflate" : "compression=store");
}

std::string wheel(Entries members, const std::string& name) {
  members.emplace_back(name + "-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n");
  return zip(members);
}

std::string deb(const Entries& members) {
  return write_archive(archive_write_set_format_ar_bsd,
                       {{"debian-binary", "2.0\n"},
                        {"control.tar.gz", compress(tar({{"control", ""}}), Codec::Gzip)},
                        {"data.tar.xz", compress(tar(members), Codec::Xz)}});
}

std::string rpm(const Entries& members) {
  const std::string lead = padded(std::string("\xed\xab\xee\xdb\x03", 5), 96);
  const std::string empty_header = padded("\x8e\xad\xe8\x01", 16);
  return lead + empty_header + empty_header + compress(cpio(members), Codec::Zstd);
}

std::string conda(const Entries& members) {
  return zip({{"metadata.json", "{}"},
              {"info-demo.tar.zst", compress(tar({{"info/index.json", "{}"}}), Codec::Zstd)},
              {"pkg-demo.tar.zst", compress(tar(members), Codec::Zstd)}},
             false);
}

std::string docker_image(const std::vector<Entries>& layers, const std::vector<std::string>& variables) {
  Entries members;
  json manifest{{"Config", "config.json"}};
  for (const Entries& layer : layers) {
    // Stored in the reverse of their order, which only the manifest gives.
    members.insert(members.begin(), {std::to_string(members.size()) + "/layer.tar", tar(layer)});
    manifest["Layers"].push_back(members.front().first);
  }
  members.emplace_back("config.json", json{{"config", {{"Env", variables}}}}.dump());
  members.emplace_back("manifest.json", json::array({manifest}).dump());
  return tar(members);
}

std::string unpack(const Scratch& scratch, const std::string& folder, const Entries& members) {
  for (const auto& [name, content] : members) {
    if (content.starts_with("-> ")) {
      scratch.link(folder + "/" + name, content.substr(3));
    } else {
      scratch.write(folder + "/" + name, content);
    }
  }
  return scratch.path(folder);
}

const Entries& sample_files() {
  static const Entries samples = [] {
    const std::string object = object_for("gfx1030");
    const std::string other = object_for("gfx90a");
    const std::string plain = bundle_for({"gfx1030", "gfx90a"});
    const std::string library = host_library({"liba.so", {"libb.so"}, bundle_for({"gfx1030"}), "$ORIGIN"});
    const Entries members{{"lib/liba.so.1", library}, {"lib/liba.so", "-> liba.so.1"}, {"k/k_gfx1030.co", object}};
    const Entries side_files{
        {"librocblas.so", host_library({"librocblas.so"})},
        {"rocblas/library/TensileLibrary_lazy_gfx1030.dat", tensile_root({"TensileLibrary_A_gfx1030"})},
        {"rocblas/library/TensileLibrary_A_gfx1030.dat", tensile_leaf(true, false)},
        {"rocblas/library/TensileLibrary_A_gfx1030.co", object},
        {"rocblas/library/Kernels.so-000-gfx1030.hsaco", object},
        {"libk.so", kpack_library("libk.so", {"@GFXARCH@.kpack"}, 1)},
        {"gfx1030.kpack", kpack_archive({{"libk.so#0", {{"gfx1030", object}}}}, false)}};
    Entries all{
        {"object.co", object},
        {"bundle_plain.hipfb", plain},
        {"bundle_zlib.hipfb", compressed_bundle(plain, 2, Codec::Zlib)},
        {"bundle_zstd.hipfb", compressed_bundle(plain, 3)},
        {"bundle_other_v1.hipfb", compressed_bundle(plain, 1)},
        {"host_small.so", library},
        {"host_other_kpack.so", kpack_library("lib", {"a.kpack"}, 2)},
        {"host_other_runtime.so",
         host_library({.soname = "libamdhip64.so.6", .sections = {{".rodata", "hipRuntimeGetVersion"}}})},
        {"host_other_offloading_v2.o",
         offloading_record({{"gfx1030", object}, {"gfx90a", other}}, "amdgcn-amd-amdhsa", 2)},
        {"host_other_symbols.so", host_library({.imported = {"hipInit"},
                                                .exported = {"rsmi_init"},
                                                .needed_versions = {{"libamdhip64.so.6", "hip_6.0"}},
                                                .defined_versions = {"rsmi_1"}})},
        {"host_other_registers.so", read_fixture("launch/libfor_one_gpu.so")},
        {"host_other_registers_unoptimised.so", read_fixture("launch/libfor_one_gpu_unoptimised.so")},
        {"embedded_other_host.bin", "header" + library},
        {"side_other_root.yaml", "library:\n  rows:\n    - library: {type: Placeholder, value: TensileLibrary_A}\n"},
        {"embedded_tvm.so", host_library({.sections = {{".rodata", tvm_blob({object}, TvmLayout::From022)}}})},
        {"embedded_zip.vmfb", iree_module({object, other}, true)},
        {"embedded_plain.vmfb", iree_module({object, other}, false)},
        {"side_plain.kpack", kpack_archive({{"a#0", {{"gfx1030", object}}}}, false)},
        {"side_zstd.kpack", kpack_archive({{"a#0", {{"gfx1030", object}, {"gfx90a", other}}}}, true)},
        {"side_pack.aks2", aks2_pack({object, "", object})},
        {"side_other_root.dat", tensile_root({"TensileLibrary_A"})},
        {"side_other_leaf.dat", tensile_leaf(true, true)},
        {"package_plain.tar", tar(members)},
        {"package_side_files.tar", tar(side_files)},
        {"package_gzip.tgz", compress(tar(members), Codec::Gzip)},
        {"package_bzip2.tbz", compress(tar(members), Codec::Bzip2)},
        {"package_lz4.tar.lz4", compress(tar(members), Codec::Lz4)},
        {"package_lzip.tar.lz", compress(tar(members), Codec::Lzip)},
        {"package_lzma.tar.lzma", compress(tar(members), Codec::Lzma)},
        {"package.cpio", cpio(members)},
        {"package.7z", seven_zip(members)},
        {"package.iso", iso_image(members)},
        {"package.sqsh", squashfs(members)},
        {"package.sif", sif(squashfs(members, "-noI -noD -noF"))},
        {"package.pyz", "#!/bin/sh\n" + zip(members)},
        {"package_oci.tar", tar(oci_layout({members}))},
        {"package_stored.zip", zip(members, false)},
        {"package.whl", wheel(members)},
        {"package.deb", deb(members)},
        {"package.rpm", rpm(members)},
        {"package.conda", conda(members)},
        {"package_image.tar", docker_image({members, {{"k/.wh.k_gfx1030.co", ""}}})}};
    for (const char* name : {"norm.dll", "norm.obj"}) all.emplace_back(std::string("host_") + name, read_fixture(name));
    for (const char* name : {"libstatic.a", "norm_offloading.o", "norm_relocatable_device_code.o",
                             "libmixed_compression.so", "norm_lto.o", "libvector.so.debug"}) {
      all.emplace_back(std::string("host_other_") + name, read_fixture(name));
    }
    for (const char* name :
         {"gfx900_xnack-_v2.co", "undefined_function.co", "undefined_with_addend.co", "gfx11-generic_v6.co"}) {
      all.emplace_back(std::string("object_other_") + name, read_fixture(std::string("oracle/") + name));
    }
    return all;
  }();
  return samples;
}

}  // namespace gfxcheck::test
