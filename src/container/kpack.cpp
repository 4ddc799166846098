// A kpack archive holds the code objects taken out of libraries' fat binaries, with a MessagePack table at its end:
// key ("lib/libfoo.so#3", the library and its bundle's number), then target, then the blob's ordinal.
#include "container/kpack.h"

#include <fmt/core.h>

#include "container/formats.h"
#include "container/objects.h"
#include "io/cursor.h"
#include "io/inflated.h"
#include "io/msgpack.h"

namespace gfxcheck {
namespace {

struct Table {
  /// Until the blobs are known, an object's offset is its ordinal and its size the original size.
  std::vector<LoadUnit> units;
  std::string scheme;
  std::vector<std::pair<uint64_t, uint64_t>> blobs;
  uint64_t zstd_offset = 0;
  uint64_t zstd_size = 0;
};

/// Reads a map of which only two numbers matter.
std::pair<uint64_t, uint64_t> two_numbers(MsgPack& reader, std::string_view first, std::string_view second) {
  std::pair<uint64_t, uint64_t> numbers;
  reader.map([&](std::string_view key) {
    if (key != first && key != second) return false;
    (key == first ? numbers.first : numbers.second) = reader.number();
    return true;
  });
  return numbers;
}

Table read_table(const Bytes& bytes, const Limits& limits) {
  enforce(limits, &Limits::table, bytes.size(), "the size of the kpack table");
  const Buffer buffer = bytes.load();
  MsgPack reader(buffer.text(), "the kpack table", bytes.file_offset());
  Table table;
  uint64_t entries = 0;
  const auto count_entry = [&] { enforce(limits, &Limits::entries, ++entries / 3, "the number of code objects"); };
  const auto read_key = [&](std::string_view name) {
    count_entry();
    LoadUnit unit{.kind = LoadUnit::Kind::Kpack,
                  .container = Container::KpackEntry,
                  .name = std::string(name),
                  .registered = true};
    reader.map([&](std::string_view target) {
      count_entry();
      const auto [ordinal, size] = two_numbers(reader, "ordinal", "original_size");
      unit.objects.push_back(
          {.target = parse_target_id(target).value_or(TargetId{std::string(target)}), .offset = ordinal, .size = size});
      return true;
    });
    table.units.push_back(std::move(unit));
    return true;
  };
  reader.map([&](std::string_view key) {
    if (key == "toc") {
      reader.map(read_key);
    } else if (key == "compression_scheme") {
      table.scheme = reader.text();
    } else if (key == "blobs") {
      reader.array([&] {
        count_entry();
        table.blobs.push_back(two_numbers(reader, "offset", "size"));
      });
    } else if (key == "zstd_offset" || key == "zstd_size") {
      (key == "zstd_offset" ? table.zstd_offset : table.zstd_size) = reader.number();
    } else {
      return false;
    }
    return true;
  });
  return table;
}

std::vector<Bytes> find_blobs(const Bytes& archive, const Table& table, const Limits& limits) {
  std::vector<Bytes> blobs;
  if (table.scheme == "none") {
    for (const auto& [offset, size] : table.blobs) blobs.push_back(archive.slice(offset, size, "a kpack blob"));
    return blobs;
  }
  if (table.scheme != "zstd-per-kernel") {
    throw archive.corrupt(0,
                          fmt::format("it uses a compression scheme that gfxcheck can't read: \"{}\"", table.scheme));
  }
  Cursor cursor(archive.slice(table.zstd_offset, table.zstd_size, "the kpack blobs"));
  const auto count = cursor.number<uint32_t>("the kpack blobs");
  enforce(limits, &Limits::entries, count, "the number of code objects");
  while (blobs.size() < count) blobs.push_back(cursor.take(cursor.number<uint32_t>("a kpack blob"), "a kpack blob"));
  return blobs;
}

void read_object(CodeObject& object, const Bytes& blob, bool compressed, bool wanted, const ReadPlan& plan) {
  Bytes bytes = blob;
  if (compressed) object.packing = Packing{Codec::Zstd, blob.start(), blob.size(), object.size};
  try {
    if (compressed) bytes = (wanted ? inflate_whole : inflate_lazily)(blob, Codec::Zstd, object.size, plan.limits);
    identify(object, bytes, plan.limits);
    if (wanted) inspect(object, bytes, plan);
  } catch (const InputError& error) {
    object.problem = error.problem();
  }
}

}  // namespace

bool is_kpack_archive(std::string_view head) { return head.starts_with(std::string_view("KPAK\1\0\0\0", 8)); }

void read_kpack_archive(const Bytes& bytes, const ReadPlan& plan, FileContents& contents) {
  const auto table_offset = bytes.get<uint64_t>(8, "the kpack header");
  bytes.slice(table_offset, 1, "the kpack table");
  Table table = read_table(bytes.from(table_offset), plan.limits);
  const std::vector<Bytes> blobs = find_blobs(bytes, table, plan.limits);
  const bool compressed = table.scheme != "none";
  uint64_t total = 0;
  for (const LoadUnit& unit : table.units) {
    for (const CodeObject& object : unit.objects) {
      if (object.offset >= blobs.size())
        throw bytes.corrupt(table_offset, "the kpack table names a blob that isn't there");
      total += std::min(compressed ? object.size : blobs[object.offset].size(), plan.limits.inflated + 1);
      enforce_inflation(plan.limits, total, bytes.size(), "the kpack archive");
    }
  }
  plan.for_each(table.units.size(), [&](size_t unit) {
    std::vector<CodeObject>& objects = table.units[unit].objects;
    const std::vector<bool> chosen = plan.choose(table.units[unit]);
    for (size_t index = 0; index < objects.size(); ++index) {
      read_object(objects[index], blobs[objects[index].offset], compressed, chosen[index], plan);
    }
  });
  contents.units = std::move(table.units);
  contents.producer = Producer::Hipcc;
}

KpackReference read_kpack_reference(const Bytes& section, const Limits& limits) {
  enforce(limits, &Limits::table, section.size(), "the size of the kpack reference");
  const Buffer buffer = section.load();
  MsgPack reader(buffer.text(), "the kpack reference", section.file_offset());
  KpackReference reference;
  reader.map([&](std::string_view key) {
    if (key == "kernel_name") reference.kernel_name = reader.text();
    if (key == "kpack_search_paths") {
      reader.array([&] {
        reference.search_paths.emplace_back(reader.text());
        enforce(limits, &Limits::entries, reference.search_paths.size(), "the number of kpack search paths");
      });
    }
    return key == "kernel_name" || key == "kpack_search_paths";
  });
  if (reference.kernel_name.empty()) throw section.corrupt(0, "the kpack reference names no library");
  return reference;
}

}  // namespace gfxcheck
