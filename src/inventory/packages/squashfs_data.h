// The contents of a SquashFS image's files. Each is a row of blocks that are compressed one by one, and then a tail,
// which shares a block with other files' tails. So any part of a file can be read without inflating the rest.
#pragma once

#include <sqfs/block.h>
#include <sqfs/compressor.h>
#include <sqfs/super.h>

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "io/bytes.h"

namespace gfxcheck {

struct SquashfsDeleter {
  void operator()(void* object) const { sqfs_destroy(object); }
};

template <class Object>
using SquashfsObject = std::unique_ptr<Object, SquashfsDeleter>;

/// For one thread. Throws InputError for a method that libsquashfs lacks.
SquashfsObject<sqfs_compressor_t> make_squashfs_decompressor(const sqfs_super_t& super);

/// Inflates an image's blocks, and keeps the latest. May be used from several threads.
class SquashfsBlocks {
 public:
  SquashfsBlocks(Bytes image, const sqfs_super_t& super) : image_(std::move(image)), super_(super) {}

  uint32_t block_size() const { return super_.block_size; }
  /// Fills `out` from `offset` within the block. `stored_size` is as the image gives it, with its flag.
  void read(uint64_t start, uint32_t stored_size, uint64_t offset, std::span<char> out);

 private:
  using Key = std::pair<uint64_t, uint32_t>;
  using Block = std::shared_ptr<const std::string>;

  Block find(const Key& key);
  Block inflate(const Bytes& stored) const;
  void keep(const Key& key, Block block);

  Bytes image_;
  sqfs_super_t super_;
  std::mutex mutex_;
  std::map<Key, Block> kept_;
  std::deque<Key> oldest_first_;
};

struct SquashfsLayout {
  uint64_t size = 0;
  /// Where the first block is. The others follow it.
  uint64_t start = 0;
  /// As stored; 0 for a hole.
  std::vector<uint32_t> block_sizes;
  sqfs_fragment_t tail_block{};
  uint32_t tail_offset = 0;
};

Bytes squashfs_content(std::shared_ptr<SquashfsBlocks> blocks, SquashfsLayout layout);

}  // namespace gfxcheck
