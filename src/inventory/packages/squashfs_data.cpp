#include "inventory/packages/squashfs_data.h"

#include <fmt/core.h>

#include "inventory/packages/unopened_formats.h"

namespace gfxcheck {
namespace {

InputError damaged_block() { return {Problem::Kind::Corrupt, "a block of it in the SquashFS image is damaged"}; }

class SquashfsFile final : public ByteSource {
 public:
  SquashfsFile(std::shared_ptr<SquashfsBlocks> blocks, SquashfsLayout layout)
      : blocks_(std::move(blocks)), layout_(std::move(layout)) {
    uint64_t start = layout_.start;
    for (size_t index = 0; index < layout_.block_sizes.size(); ++index) {
      if (index % kStride == 0) starts_.push_back(start);
      start += SQFS_ON_DISK_BLOCK_SIZE(layout_.block_sizes[index]);
    }
  }

  uint64_t size() const override { return layout_.size; }

  void read(uint64_t offset, std::span<char> out) override {
    while (!out.empty()) {
      const uint64_t index = offset / blocks_->block_size();
      const uint64_t within = offset % blocks_->block_size();
      const std::span<char> part = out.first(std::min<uint64_t>(out.size(), blocks_->block_size() - within));
      if (index >= layout_.block_sizes.size()) {
        blocks_->read(layout_.tail_block.start_offset, layout_.tail_block.size, layout_.tail_offset + within, part);
      } else if (is_hole(index)) {
        std::ranges::fill(part, '\0');
      } else {
        blocks_->read(start_of(index), layout_.block_sizes[index], within, part);
      }
      offset += part.size();
      out = out.subspan(part.size());
    }
  }

  uint64_t next_data(uint64_t offset) override {
    uint64_t index = offset / blocks_->block_size();
    while (index < layout_.block_sizes.size() && is_hole(index)) ++index;
    return std::max(offset, index * blocks_->block_size());
  }

 private:
  static constexpr size_t kStride = 64;

  bool is_hole(uint64_t index) const { return SQFS_IS_SPARSE_BLOCK(layout_.block_sizes[index]); }

  uint64_t start_of(uint64_t index) const {
    uint64_t start = starts_[index / kStride];
    for (uint64_t before = index - index % kStride; before < index; ++before) {
      start += SQFS_ON_DISK_BLOCK_SIZE(layout_.block_sizes[before]);
    }
    return start;
  }

  std::shared_ptr<SquashfsBlocks> blocks_;
  SquashfsLayout layout_;
  /// Of every `kStride`th block.
  std::vector<uint64_t> starts_;
};

}  // namespace

SquashfsObject<sqfs_compressor_t> make_squashfs_decompressor(const sqfs_super_t& super) {
  const auto method = static_cast<SQFS_COMPRESSOR>(super.compression_id);
  sqfs_compressor_config_t config{};
  sqfs_compressor_t* decompressor = nullptr;
  // The block size matters only for compressing.
  if (sqfs_compressor_config_init(&config, method, SQFS_DEFAULT_BLOCK_SIZE, SQFS_COMP_FLAG_UNCOMPRESS) != 0 ||
      sqfs_compressor_create(&config, &decompressor) != 0) {
    throw unopened(fmt::format("a SquashFS image compressed with {}", sqfs_compressor_name_from_id(method)));
  }
  return SquashfsObject<sqfs_compressor_t>(decompressor);
}

void SquashfsBlocks::read(uint64_t start, uint32_t stored_size, uint64_t offset, std::span<char> out) {
  const uint32_t size = SQFS_ON_DISK_BLOCK_SIZE(stored_size);
  if (!image_.holds(start, size) || size > block_size()) throw damaged_block();
  const Bytes stored = image_.from(start).first(size);
  if (!SQFS_IS_BLOCK_COMPRESSED(stored_size)) return stored.read(offset, out, "a block of the SquashFS image");

  Block block = find({start, size});
  if (!block) {
    block = inflate(stored);
    keep({start, size}, block);
  }
  if (offset + out.size() > block->size()) throw damaged_block();
  block->copy(out.data(), out.size(), offset);
}

SquashfsBlocks::Block SquashfsBlocks::find(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = kept_.find(key);
  return found == kept_.end() ? nullptr : found->second;
}

SquashfsBlocks::Block SquashfsBlocks::inflate(const Bytes& stored) const {
  const Buffer in = stored.load();
  std::string out(block_size(), '\0');
  const auto decompressor = make_squashfs_decompressor(super_);
  const sqfs_s32 size = decompressor->do_block(decompressor.get(), reinterpret_cast<const sqfs_u8*>(in.text().data()),
                                               in.size(), reinterpret_cast<sqfs_u8*>(out.data()), out.size());
  if (size <= 0) throw damaged_block();
  out.resize(size);
  return std::make_shared<const std::string>(std::move(out));
}

void SquashfsBlocks::keep(const Key& key, Block block) {
  constexpr size_t kMostKeptBytes = size_t{32} << 20U;
  const std::scoped_lock lock(mutex_);
  if (!kept_.emplace(key, std::move(block)).second) return;
  oldest_first_.push_back(key);
  if (oldest_first_.size() * block_size() <= kMostKeptBytes) return;
  kept_.erase(oldest_first_.front());
  oldest_first_.pop_front();
}

Bytes squashfs_content(std::shared_ptr<SquashfsBlocks> blocks, SquashfsLayout layout) {
  return Bytes(std::make_shared<SquashfsFile>(std::move(blocks), std::move(layout)));
}

}  // namespace gfxcheck
