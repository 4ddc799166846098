// SquashFS is a read-only file system in one file. Its tables of folders and of inodes (one for each file: its kind,
// size and place) lie at the end. See squashfs_data.h for the files' contents.
//
// libsquashfs reads the tables. We take each inode's fields from them ourselves, since its own call allocates whatever
// size an inode claims.
#include "inventory/packages/squashfs.h"

#include <sqfs/dir.h>
#include <sqfs/error.h>
#include <sqfs/frag_table.h>
#include <sqfs/inode.h>
#include <sqfs/io.h>
#include <sqfs/meta_reader.h>

#include <climits>
#include <deque>
#include <map>
#include <set>

#include "inventory/packages/squashfs_data.h"
#include "inventory/packages/unopened_formats.h"

namespace gfxcheck {
namespace {

/// Bytes as the library wants them. It is handed `file`, the first member.
struct LibraryFile {
  sqfs_file_t file{};
  const Bytes* bytes;

  explicit LibraryFile(const Bytes& image) : bytes(&image) {
    file.get_size = [](const sqfs_file_t* self) { return reinterpret_cast<const LibraryFile*>(self)->bytes->size(); };
    file.read_at = [](sqfs_file_t* self, sqfs_u64 offset, void* out, size_t size) -> int {
      try {
        reinterpret_cast<LibraryFile*>(self)->bytes->read(offset, {static_cast<char*>(out), size}, "a table");
        return 0;
      } catch (...) {
        return SQFS_ERROR_IO;
      }
    };
  }
};

void require_sound(int status) {
  if (status < 0) throw InputError(Problem::Kind::Corrupt, "the SquashFS image's tables are cut short or damaged");
}

sqfs_super_t read_superblock(const Bytes& image, sqfs_file_t* file) {
  sqfs_super_t super{};
  const int status = sqfs_super_read(&super, file);
  if (status == SFQS_ERROR_SUPER_VERSION) throw unopened("a SquashFS image of another version than 4.0");
  require_sound(status);
  image.slice(0, super.bytes_used, "the SquashFS image");
  return super;
}

class SquashfsLister {
 public:
  SquashfsLister(const Bytes& image, const Limits& limits)
      : limits_(limits),
        file_(image),
        super_(read_superblock(image, &file_.file)),
        decompressor_(make_squashfs_decompressor(super_)),
        inodes_(open_table(super_.inode_table_start)),
        folders_(open_table(super_.directory_table_start)),
        fragments_(sqfs_frag_table_create(0)),
        blocks_(std::make_shared<SquashfsBlocks>(image, super_)) {
    if (!inodes_ || !folders_ || !fragments_) throw std::bad_alloc();
    enforce(limits_, &Limits::table, super_.fragment_entry_count * sizeof(sqfs_fragment_t), "the fragment table");
    require_sound(sqfs_frag_table_read(fragments_.get(), &file_.file, &super_, decompressor_.get()));
  }

  void list(const EntryVisitor& visit) {
    if (read_inode(super_.root_inode_ref, "").kind != NodeKind::Folder) require_sound(SQFS_ERROR_NOT_DIR);
    for (; !waiting_.empty(); waiting_.pop_front()) {
      Folder& folder = waiting_.front();
      while (true) {
        sqfs_dir_entry_t* raw = nullptr;
        sqfs_u64 reference = 0;
        const int status = sqfs_meta_reader_readdir(folders_.get(), &folder.position, &raw, nullptr, &reference);
        require_sound(status);
        if (status > 0) break;
        const std::unique_ptr<sqfs_dir_entry_t, void (*)(void*)> entry(raw, sqfs_free);
        const std::string path = folder.path + "/" + reinterpret_cast<const char*>(entry->name);
        if (path.size() > PATH_MAX) require_sound(SQFS_ERROR_OVERFLOW);
        visit(read_inode(reference, path));
      }
    }
  }

 private:
  struct Folder {
    std::string path;
    sqfs_readdir_state_t position{};
  };

  sqfs_meta_reader_t* open_table(uint64_t start) {
    return sqfs_meta_reader_create(&file_.file, decompressor_.get(), start, super_.bytes_used);
  }

  template <class Fields>
  Fields next() {
    Fields fields{};
    require_sound(sqfs_meta_reader_read(inodes_.get(), &fields, sizeof fields));
    return fields;
  }

  /// A reference is the offset of a block of the table, and below that 16 bits of offset within the block.
  ArchiveEntry read_inode(uint64_t reference, const std::string& path) {
    if (const auto first = linked_files_.find(reference); first != linked_files_.end()) {
      return {.name = path, .link = first->second, .is_hard_link = true};
    }
    const uint64_t block = super_.inode_table_start + (reference >> 16U);
    require_sound(sqfs_meta_reader_seek(inodes_.get(), block, reference & 0xffffU));
    const auto header = next<sqfs_inode_t>();
    switch (header.type) {
      case SQFS_INODE_DIR:
      case SQFS_INODE_EXT_DIR:
        if (!seen_folders_.insert(reference).second) require_sound(SQFS_ERROR_LINK_LOOP);
        return folder_entry(header, path);
      case SQFS_INODE_FILE: {
        const auto file = next<sqfs_inode_file_t>();
        return file_entry(path, {.blocks_start = file.blocks_start,
                                 .file_size = file.file_size,
                                 .fragment_idx = file.fragment_index,
                                 .fragment_offset = file.fragment_offset});
      }
      case SQFS_INODE_EXT_FILE: {
        const auto file = next<sqfs_inode_file_ext_t>();
        if (file.nlink > 1) linked_files_[reference] = path;
        return file_entry(path, file);
      }
      case SQFS_INODE_SLINK:
      case SQFS_INODE_EXT_SLINK: return link_entry(path);
      default:
        if (header.type == 0 || header.type > SQFS_INODE_EXT_SOCKET) require_sound(SQFS_ERROR_CORRUPTED);
        return {path, NodeKind::Special};
    }
  }

  ArchiveEntry folder_entry(const sqfs_inode_t& header, const std::string& path) {
    sqfs_inode_generic_t inode{};
    inode.base = header;
    if (header.type == SQFS_INODE_DIR) {
      inode.data.dir = next<sqfs_inode_dir_t>();
    } else {
      inode.data.dir_ext = next<sqfs_inode_dir_ext_t>();
    }
    waiting_.push_back({path});
    require_sound(sqfs_readdir_state_init(&waiting_.back().position, &super_, &inode));
    return {path, NodeKind::Folder};
  }

  ArchiveEntry link_entry(const std::string& path) {
    const uint32_t size = next<sqfs_inode_slink_t>().target_size;
    if (size > PATH_MAX) require_sound(SQFS_ERROR_OVERFLOW);
    std::string target(size, '\0');
    require_sound(sqfs_meta_reader_read(inodes_.get(), target.data(), size));
    return {path, NodeKind::Link, std::move(target)};
  }

  ArchiveEntry file_entry(const std::string& path, const sqfs_inode_file_ext_t& inode) {
    SquashfsLayout layout{.size = inode.file_size, .start = inode.blocks_start, .tail_offset = inode.fragment_offset};
    const bool has_rest = inode.file_size % super_.block_size != 0;
    const bool has_tail = has_rest && inode.fragment_idx != UINT32_MAX;
    if (has_tail) require_sound(sqfs_frag_table_lookup(fragments_.get(), inode.fragment_idx, &layout.tail_block));

    const uint64_t count = inode.file_size / super_.block_size + (has_rest && !has_tail ? 1 : 0);
    // Images of whole systems hold logs that are terabytes of holes, so only what is stored counts as a file's size.
    // The lists of blocks are all kept, and so are limited together.
    listed_blocks_ += count;
    enforce(limits_, &Limits::table, listed_blocks_ * sizeof(uint32_t), "the SquashFS image's list of blocks");
    uint64_t holes = 0;
    for (uint64_t index = 0; index < count; ++index) {
      layout.block_sizes.push_back(next<uint32_t>());
      if (SQFS_IS_SPARSE_BLOCK(layout.block_sizes.back())) holes += super_.block_size;
    }
    return {.name = path,
            .size = inode.file_size - std::min(holes, inode.file_size),
            .content = squashfs_content(blocks_, std::move(layout))};
  }

  const Limits& limits_;
  LibraryFile file_;
  sqfs_super_t super_;
  SquashfsObject<sqfs_compressor_t> decompressor_;
  SquashfsObject<sqfs_meta_reader_t> inodes_;
  SquashfsObject<sqfs_meta_reader_t> folders_;
  SquashfsObject<sqfs_frag_table_t> fragments_;
  std::shared_ptr<SquashfsBlocks> blocks_;
  std::deque<Folder> waiting_;
  std::set<uint64_t> seen_folders_;
  /// The first name of each file that has several.
  std::map<uint64_t, std::string> linked_files_;
  uint64_t listed_blocks_ = 0;
};

}  // namespace

void list_squashfs(const Bytes& image, const Limits& limits, const EntryVisitor& visit) {
  SquashfsLister(image, limits).list(visit);
}

}  // namespace gfxcheck
