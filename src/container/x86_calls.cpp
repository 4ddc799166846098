// Just enough of x86-64 to follow a function that only sets up arguments and calls. An instruction is: prefixes, of
// which REX or VEX extends the register numbers; an opcode; for most a ModRM byte that names a register and a second
// operand, with more bytes if that is in memory; and for some a constant. Nothing is run.
#include "container/x86_calls.h"

#include <array>

namespace gfxcheck {
namespace {

class X86Function {
 public:
  X86Function(const Bytes& code, uint64_t address) : code_(code), address_(address) {}

  std::optional<std::vector<X86Call>> read(uint64_t& budget) {
    Step outcome = Step::Next;
    while (outcome != Step::Unknown && position_ < budget) {
      refill();
      outcome = step();
      // A compiler may put a branch's block after the function's last instruction.
      if (outcome == Step::Leaves && position_ > farthest_branch_) break;
    }
    const bool whole = outcome == Step::Leaves && position_ <= std::min(code_.size(), budget);
    budget -= std::min(budget, position_);
    return whole ? std::optional(std::move(calls_)) : std::nullopt;
  }

 private:
  enum class Step { Next, Leaves, Unknown };
  static constexpr unsigned kRcx = 1;
  static constexpr unsigned kRdi = 7;
  static constexpr size_t kLongestInstruction = 16;

  struct Operands {
    unsigned reg = 0;
    /// The other operand: a register, or the address of memory that is given relative to the instruction.
    std::optional<unsigned> other_reg;
    uint64_t address = 0;
  };

  /// Keeps a whole instruction in the window. Past the end come zeros, which begin no instruction that we know.
  void refill() {
    if (position_ - window_start_ + kLongestInstruction <= window_.size()) return;
    const size_t size = std::clamp<size_t>(window_.size() * 4, 256, 32 * 1024);
    window_start_ = position_;
    window_ = code_.peek(position_, size);
    window_.resize(size);
  }

  template <class Number>
  Number take() {
    position_ += sizeof(Number);
    return number_at<Number>(window_, position_ - sizeof(Number) - window_start_);
  }

  unsigned byte() { return take<uint8_t>(); }

  template <class Distance>
  uint64_t take_relative_address() {
    const int64_t distance = take<Distance>();  // NOLINT(bugprone-signed-char-misuse)
    return address_ + position_ + static_cast<uint64_t>(distance);
  }

  Operands operands() {
    const unsigned modrm = byte();
    const unsigned mode = modrm >> 6U;
    unsigned base = modrm & 7U;
    Operands result{(modrm >> 3U & 7U) | (rex_ & 4U) << 1U};
    if (mode == 3) {
      result.other_reg = extended(base);
    } else if (mode == 0 && base == 5) {
      result.address = take_relative_address<int32_t>();
    } else {
      if (base == 4) base = byte() & 7U;
      if (mode == 1) position_ += 1;
      if (mode == 2 || (mode == 0 && base == 5)) position_ += 4;
    }
    return result;
  }

  unsigned extended(unsigned reg) const { return reg | (rex_ & 1U) << 3U; }
  bool is_wide() const { return (rex_ & 8U) != 0; }

  void set(std::optional<unsigned> reg, uint64_t value) {
    if (reg) registers_[*reg] = is_wide() ? value : static_cast<uint32_t>(value);
  }

  void call(uint64_t target, bool indirect) {
    calls_.push_back({target, indirect, registers_[kRdi], registers_[kRcx]});
    registers_ = {};
  }

  void branch(uint64_t target) {
    if (target > address_) farthest_branch_ = std::max(farthest_branch_, target - address_);
  }

  Step step() {
    constexpr size_t kMostPrefixes = 3;
    unsigned opcode = byte();
    bool has_size_prefix = false;
    for (size_t count = 0; count < kMostPrefixes; ++count, opcode = byte()) {
      if (opcode != 0x66 && opcode != 0x2e && opcode != 0x67 && opcode != 0xf2 && opcode != 0xf3) break;
      has_size_prefix = has_size_prefix || opcode == 0x66;
    }
    rex_ = (opcode & 0xf0U) == 0x40 ? std::exchange(opcode, byte()) : 0;
    if (opcode == 0x0f) return two_byte_step(byte());
    if (opcode == 0xc5) {  // VEX, which stands for the 0x0f too
      byte();
      return two_byte_step(byte());
    }
    return has_size_prefix && opcode != 0x90 ? Step::Unknown : one_byte_step(opcode);
  }

  Step one_byte_step(unsigned opcode) {
    if (opcode >= 0x50 && opcode <= 0x5f) {  // push, pop
      if (opcode >= 0x58) set(extended(opcode & 7U), 0);
    } else if (opcode >= 0x70 && opcode <= 0x7f) {  // a conditional jump
      branch(take_relative_address<int8_t>());
    } else if (opcode >= 0xb8 && opcode <= 0xbf) {  // mov of a constant
      set(extended(opcode & 7U), is_wide() ? take<uint64_t>() : take<uint32_t>());
    } else if (opcode == 0x6a || opcode == 0x68) {  // push of a constant
      position_ += opcode == 0x6a ? 1 : 4;
    } else if (opcode == 0xe8 || opcode == 0xe9) {  // call, jmp
      call(take_relative_address<int32_t>(), false);
      if (opcode == 0xe9) return Step::Leaves;
    } else if (opcode == 0xeb) {  // a short jmp
      branch(take_relative_address<int8_t>());
      return Step::Leaves;
    } else if (opcode == 0xc3) {  // ret
      return Step::Leaves;
    } else if (opcode != 0x90) {
      return step_with_operands(opcode, operands());
    }
    return Step::Next;
  }

  Step step_with_operands(unsigned opcode, const Operands& of) {
    switch (opcode) {
      case 0x8d: set(of.reg, of.address); break;                                    // lea
      case 0x89: set(of.other_reg, registers_[of.reg]); break;                      // mov
      case 0x8b: set(of.reg, of.other_reg ? registers_[*of.other_reg] : 0); break;  // mov
      case 0xc7: set(of.other_reg, take<uint32_t>()); break;                        // mov of a constant
      case 0x31: set(of.other_reg, 0); break;                                       // xor
      case 0x39:                                                                    // cmp
      case 0x85: break;                                                             // test
      case 0x81:
      case 0x83:  // arithmetic with a constant
        position_ += opcode == 0x83 ? 1 : 4;
        set(of.other_reg, 0);
        break;
      case 0xff: {  // /2 is call, /4 is jmp, /6 is push
        const unsigned operation = of.reg & 7U;
        if (operation == 6) break;
        if ((operation != 2 && operation != 4) || of.address == 0) return Step::Unknown;
        call(of.address, true);
        if (operation == 4) return Step::Leaves;
        break;
      }
      default: return Step::Unknown;
    }
    return Step::Next;
  }

  Step two_byte_step(unsigned opcode) {
    if (opcode >= 0x80 && opcode <= 0x8f) {  // a conditional jump
      branch(take_relative_address<int32_t>());
      return Step::Next;
    }
    switch (opcode) {
      case 0x77: return Step::Next;  // vzeroupper
      case 0x1e:                     // endbr64
      case 0x1f:                     // nop
      case 0x11:                     // from here on, vector registers that are cleared and stored
      case 0x29:
      case 0x57:
      case 0x7f:
      case 0xef: operands(); return Step::Next;
      default: return Step::Unknown;
    }
  }

  const Bytes& code_;
  uint64_t address_;
  uint64_t position_ = 0;
  uint64_t farthest_branch_ = 0;
  std::string window_;
  uint64_t window_start_ = 0;
  unsigned rex_ = 0;
  /// 0 stands for unknown.
  std::array<uint64_t, 16> registers_{};
  std::vector<X86Call> calls_;
};

}  // namespace

// One library has megabytes of such instructions, so each is decoded without a call.
[[gnu::flatten]] std::optional<std::vector<X86Call>> calls_in_function(const Bytes& code, uint64_t address,
                                                                       uint64_t& budget) {
  return X86Function(code, address).read(budget);
}

}  // namespace gfxcheck
