// A member comes in one of two ways. From a compressed stream it goes by once, and is put aside to be examined. In a
// SquashFS image or a plain tar file it can be read where it lies, and then only the parts that matter are.
// Where an archive allows it (those two, and ZIP), the larger members wait until all are listed and are then read in
// parallel. Which ones wait doesn't depend on the number of threads, and so neither does the result.
// Two shortcuts can't vouch for every input: thinning a library, and giving xz threads. Each knows when it can't, and
// the package is then read again plainly.
#include "inventory/packages/read_package.h"

#include "container/read_file.h"
#include "inventory/packages/digest.h"
#include "inventory/packages/image_environment.h"
#include "inventory/packages/inflation_budget.h"
#include "inventory/packages/member_list.h"
#include "inventory/packages/package_id.h"
#include "inventory/packages/read_again.h"
#include "inventory/packages/sif.h"
#include "inventory/packages/squashfs.h"
#include "inventory/packages/steering_files.h"
#include "inventory/packages/thinned_library.h"
#include "inventory/packages/zip_members.h"
#include "io/inflater.h"
#include "io/xz_threads.h"
#include "support/paths.h"

namespace gfxcheck {
namespace {

enum class Manner { WithShortcuts, Plainly };

/// Folded inside the archive's own root, so that "../x" and "/x" name nothing outside it.
std::string member_path(const std::string& name) { return normal_path("/" + name); }

/// Damage leaves the rest of the input worth judging; a limit ends the reading of the outermost archive.
void keep_damage(Package& package, const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    if (error.kind() == Problem::Kind::Limit) throw;
    package.problems.push_back(error.problem());
  }
}

/// A .conda file is a ZIP file that holds metadata.json, info-NAME.tar.zst and pkg-NAME.tar.zst.
bool is_conda_part(std::string_view name, std::string_view part) {
  return name.starts_with(part) && name.ends_with(".tar.zst") && parent_path(name).empty();
}

void note_packed_share(Package& package, uint64_t archive_size) {
  uint64_t total = 0;
  for (const auto& [path, member] : package.members) total += member.size;
  if (total > 0 && archive_size > 0) {
    package.packed_share = static_cast<double>(archive_size) / static_cast<double>(total);
  }
}

/// Reads on one thread, at one depth of nesting.
class PackageReader {
 public:
  PackageReader(Examiner& examiner, InflationBudget& budget, uint64_t depth, Manner manner)
      : examiner_(examiner), plan_(examiner.request().plan), budget_(budget), depth_(depth), manner_(manner) {
    enforce(plan_.limits, &Limits::depth, depth, "the nesting of archives");
  }

  std::shared_ptr<Examined> read(const FoundArchive& archive, std::string_view name) {
    auto examined = examine_prefix(archive, name);
    const auto package = std::make_shared<Package>();
    if (examined->is_of_interest()) package->kind = Package::Kind::Appended;
    keep_damage(*package, [&] { read_file(archive.bytes, archive.format, name, *package); });
    note_packed_share(*package, archive.bytes.size());
    examined->package = package;
    return examined;
  }

 private:
  PackageReader nested() const { return {examiner_, budget_, depth_ + 1, manner_}; }

  /// Empty unless it matters: the program before an AppImage's files only mounts them.
  std::shared_ptr<Examined> examine_prefix(const FoundArchive& archive, std::string_view name) {
    if (archive.prefix.size() == 0) return std::make_shared<Examined>();
    auto prefix = examiner_.examine_plain(archive.prefix, name, false);
    const FileContents& contents = prefix->contents;
    const bool is_program = contents.host && archive.format != PackageFormat::Squashfs;
    return is_program || !contents.units.empty() || !contents.problems.empty() ? prefix : std::make_shared<Examined>();
  }

  void read_file(const Bytes& file, PackageFormat format, std::string_view name, Package& package) {
    switch (format) {
      case PackageFormat::Zip: return read_zip(file, name, package);
      case PackageFormat::Squashfs:
      case PackageFormat::Sif: return read_file_system(file, format, package);
      case PackageFormat::Tar: refuse_crowded_tar(file); [[fallthrough]];
      case PackageFormat::SevenZip:
      case PackageFormat::Iso: {
        ArchiveReader reader(file, format);
        return read_members(reader, package);
      }
      default: {
        BytesStream stream(file);
        return read_stream(stream, name, package);
      }
    }
  }

  /// Counting headers is much quicker than examining members.
  void refuse_crowded_tar(const Bytes& file) const {
    constexpr uint64_t kHeaderSize = 512;
    if (file.size() / kHeaderSize <= plan_.limits.members) return;
    Package ignored;
    keep_damage(ignored, [&] {
      for (ArchiveReader reader(file, PackageFormat::Tar); reader.next_entry();) {
        enforce(plan_.limits, &Limits::members, reader.count(), "the number of members");
      }
    });
  }

  void read_stream(Stream& source, std::string_view name, Package& package) {
    PeekableStream stream(source);
    const std::string_view head = stream.head(kHeadSize);
    const PackageFormat format = streamed_format(head, name).value_or(PackageFormat::Tar);
    if (format != PackageFormat::Compressed) return read_streamed_archive(stream, format, name, package);

    const Codec codec = *compression_of(head, name);
    // xz's threads read ahead, so where it had got to says nothing of where the damage is.
    const auto offset = depth_ == 1 && codec != Codec::Xz ? std::optional<uint64_t>(0) : std::nullopt;
    const size_t threads = threads_for(codec);
    if (threads > 1) budget_.expect_reading_ahead();
    Inflater inflater(stream, codec, Inflater::Frames::All, offset, {largest_window(), threads});
    PeekableStream inflated(inflater);
    const auto inner = streamed_format(inflated.head(kHeadSize), "");
    if (inner == PackageFormat::Tar || inner == PackageFormat::Cpio) {
      return read_streamed_archive(inflated, *inner, name, package);
    }
    if (!package.id) package.kind = Package::Kind::SingleFile;
    const std::string_view inner_name = name.substr(0, name.rfind('.'));
    const std::string path = "/" + std::string(inner_name.empty() ? "content" : inner_name);
    budget_.admit(0);
    package.members[path] = read_member(inflated, path, 0);
  }

  size_t threads_for(Codec codec) const {
    const bool worth_it = codec == Codec::Xz && manner_ == Manner::WithShortcuts && budget_.size() >= kWorthAThread;
    return worth_it && plan_.workers != nullptr ? std::min(1 + plan_.workers->idle(), kMostXzThreads) : 1;
  }

  uint64_t largest_window() const {
    // Enough for zstd --long=31. The memory is touched only as the data is inflated, and so is bounded with that.
    constexpr uint64_t kLargestWindow = uint64_t{2} << 30U;
    return std::clamp(plan_.limits.inflated, DecoderOptions().window, kLargestWindow);
  }

  void read_streamed_archive(Stream& stream, PackageFormat format, std::string_view name, Package& package) {
    if (format == PackageFormat::Rpm) package.id = id_from_name(PackageId::Kind::Rpm, name);
    if (format == PackageFormat::Deb) package.id = id_from_name(PackageId::Kind::Deb, name);
    ArchiveReader reader(stream, format);
    if (format == PackageFormat::Deb) {
      read_deb(reader, package);
    } else {
      read_members(reader, package);
    }
    // A compressed stream's checksum comes last.
    if (package.problems.empty()) budget_.meter(stream, 0)->drain();
  }

  void read_deb(ArchiveReader& reader, Package& package) {
    while (const auto entry = reader.next_entry()) {
      if (entry->name.starts_with("data.tar")) return nested().read_stream(reader, entry->name, package);
      if (!entry->name.starts_with("control.tar")) continue;
      Package control;
      nested().read_stream(reader, entry->name, control);
      if (!control.problems.empty()) throw InputError(control.problems.front());
      if (auto id = id_from_control(control.members["/control"].text)) package.id = std::move(id);
    }
    throw InputError(Problem::Kind::Corrupt, "cut short: the Debian package has no data.tar");
  }

  void read_members(ArchiveReader& reader, Package& package) {
    MemberList members(package);
    keep_damage(package, [&] {
      while (const auto entry = reader.next_entry()) add_entry(*entry, &reader, members);
    });
    members.finish(plan_);
  }

  void read_file_system(const Bytes& image, PackageFormat format, Package& package) {
    MemberList members(package);
    const auto list = format == PackageFormat::Sif ? list_sif : list_squashfs;
    keep_damage(package, [&] {
      list(image, plan_.limits, [&](const ArchiveEntry& entry) { add_entry(entry, nullptr, members); });
    });
    members.finish(plan_);
    package.environment = environment_in_scripts(package);
  }

  void read_zip(const Bytes& zip, std::string_view name, Package& package) {
    MemberList members(package);
    ZipMembers later(zip);
    keep_damage(package, [&] {
      for (ArchiveReader reader(zip, PackageFormat::Zip); const auto entry = reader.next_entry();) {
        const bool is_conda = name.ends_with(".conda") || package.members.contains("/metadata.json");
        const uint64_t size = entry->size.value_or(0);
        if (is_conda && is_conda_part(entry->name, "pkg-")) {
          const std::string_view stem = std::string_view(entry->name).substr(entry->name.find('-') + 1);
          package.id = id_from_name(PackageId::Kind::Conda, stem.substr(0, stem.rfind('.')));
          nested().read_stream(reader, entry->name, package);
        } else if (is_conda && is_conda_part(entry->name, "info-")) {
          budget_.admit(size);
          budget_.meter(reader, size)->drain();
        } else if (entry->kind == NodeKind::File && size >= kWorthAThread) {
          budget_.admit(size);
          const std::string path = member_path(entry->name);
          add_later(members, path, size, [&later, path, size, number = reader.count()](PackageReader& own) {
            return later.read(number, [&](Stream& content) { return own.read_member(content, path, size); });
          });
        } else {
          add_entry(*entry, &reader, members);
        }
      }
    });
    members.finish(plan_);
    if (!package.id) install_if_wheel(package, name);
  }

  /// `stream` gives the entry's content, if the archive is read as a stream.
  void add_entry(const ArchiveEntry& entry, Stream* stream, MemberList& members) {
    const std::string path = member_path(entry.name);
    const uint64_t size = entry.size.value_or(0);
    budget_.admit(size);
    if (entry.kind != NodeKind::File) {
      members.add(path, {.kind = entry.kind, .text = entry.link});
      if (stream != nullptr) budget_.meter(*stream, size)->drain();
    } else if (entry.is_hard_link && size == 0) {
      members.add_hard_link(path, member_path(entry.link));
    } else if (entry.content && (stream == nullptr || size >= kWorthAThread)) {
      add_later(members, path, size,
                [path, content = *entry.content](PackageReader& own) { return own.read_member(content, path); });
    } else if (entry.is_hard_link) {
      members.add_last_name(path, member_path(entry.link), read_member(*stream, path, size));
    } else {
      members.add(path, read_member(*stream, path, size));
    }
  }

  template <class Read>
  void add_later(MemberList& members, const std::string& path, uint64_t size, Read read) {
    members.add_later(path, size, [this, size, read = std::move(read)] {
      InflationBudget budget = budget_.for_member(size);
      PackageReader own(examiner_, budget, depth_, manner_);
      return read(own);
    });
  }

  /// A member that can be read where it lies.
  Member read_member(const Bytes& content, const std::string& path) {
    Member member;
    std::shared_ptr<const Digest> digest;
    plan_.for_each(is_named_like_a_blob(base_name(path)) ? 2 : 1, [&](size_t task) {
      if (task == 0) member = examine_member(content, path);
      if (task == 1) digest = std::make_shared<Digest>(digest_of(content));
    });
    member.digest = std::move(digest);
    return member;
  }

  /// A member that goes by once.
  Member read_member(Stream& source, const std::string& path, uint64_t admitted_size) {
    const std::string_view name = base_name(path);
    if (examiner_.request().progress) examiner_.request().progress(name);
    const auto metered = budget_.meter(source, admitted_size);
    std::optional<DigestingStream> digesting;
    if (is_named_like_a_blob(name)) digesting.emplace(*metered);
    PeekableStream stream(digesting ? *digesting : *metered);

    Member member{.size = admitted_size};
    if (streamed_format(stream.head(kHeadSize), name)) {
      const auto package = std::make_shared<Package>();
      keep_damage(*package, [&] { nested().read_stream(stream, name, *package); });
      stream.drain();
      note_packed_share(*package, admitted_size);
      member.examined = std::make_shared<Examined>(Examined{.package = package});
    } else {
      member = examine_member(put_aside(stream, admitted_size), path);
    }
    if (digesting) member.digest = std::make_shared<Digest>(digesting->finish());
    return member;
  }

  /// `size` is 0 if it isn't known.
  Bytes put_aside(PeekableStream& member, uint64_t size) const {
    const bool fits_in_memory = size > 0 && size < kLargestSpoolInMemory;
    const bool thin = manner_ == Manner::WithShortcuts && !fits_in_memory && !examiner_.request().keep_bytes &&
                      can_be_thinned(member.head(kHeadSize), plan_);
    return thin ? spool_thinned(member, plan_) : spool(member, plan_.workers);
  }

  Member examine_member(const Bytes& content, const std::string& path) {
    const std::string_view name = base_name(path);
    Member member{.size = content.size()};
    std::shared_ptr<Examined> examined;
    try {
      if (steers_a_search(path, content, examiner_.request())) member.text = content.peek(0, content.size());
      const auto archive = find_archive(content, name);
      examined = archive ? nested().read(*archive, name)
                         : examiner_.examine_plain(content, name, named_for_other_gpus(path, plan_));
    } catch (const InputError& error) {
      if (error.kind() == Problem::Kind::Limit) throw;
      examined = unreadable(error.problem());
    }
    if (examiner_.wants_bytes_of(*examined)) examined->bytes = examiner_.store().keep(content);
    if (examined->is_of_interest()) member.examined = examined;
    return member;
  }

  Examiner& examiner_;
  const ReadPlan& plan_;
  InflationBudget& budget_;
  uint64_t depth_;
  Manner manner_;
};

}  // namespace

std::shared_ptr<Examined> read_package(const FoundArchive& archive, std::string_view name, Examiner& examiner) {
  const auto read = [&](Manner manner) {
    InflationBudget budget(examiner.request().plan.limits, archive.bytes);
    return PackageReader(examiner, budget, 1, manner).read({archive.format, budget.file(), archive.prefix}, name);
  };
  try {
    return read(Manner::WithShortcuts);
  } catch (const ReadAgainPlainly&) {
    return read(Manner::Plainly);
  }
}

}  // namespace gfxcheck
