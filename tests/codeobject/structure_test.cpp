#include <cstddef>

#include "helpers/checking.h"
#include "io/elf_file.h"

namespace gfxcheck::test {
namespace {

using elf::Elf64_Phdr;
using elf::Elf64_Shdr;
using elf::Elf64_Sym;

/// One field of a sound code object is changed.
class DamagedObject : public testing::Test {
 protected:
  size_t section(std::string_view name) const {
    return file_.header().e_shoff + (file_.section_named(name) - file_.sections().data()) * sizeof(Elf64_Shdr);
  }

  size_t loaded_segment() const {
    return file_.header().e_phoff +
           (file_.segment_of_type(elf::PT_LOAD) - file_.segments().data()) * sizeof(Elf64_Phdr);
  }

  size_t symbol(std::string_view table_name, std::string_view name) const {
    const Elf64_Shdr& table = *file_.section_named(table_name);
    const auto symbols = file_.symbols(table);
    const auto name_of = [&](const ElfSymbol& each) { return file_.symbol_names(table).string_at(each.st_name); };
    return table.sh_offset + (std::ranges::find(symbols, name, name_of) - symbols.begin()) * sizeof(Elf64_Sym);
  }

  template <class Number>
  json error_with(size_t offset, Number value) const {
    return only_error(check(scratch_.write("input", patched(object_, offset, value)), "gfx1030", "6.3"));
  }

  const std::string object_ = object_for("gfx1030");
  const ElfFile file_{memory_bytes(object_), {}};
  Scratch scratch_;
};

TEST_F(DamagedObject, SectionHeadersMustAgree) {
  EXPECT_THAT(error_with(section(".text") + offsetof(Elf64_Shdr, sh_addr), 1U << 20U),
              Mentions("not where the program headers load it"));
  EXPECT_THAT(error_with(section(".comment") + offsetof(Elf64_Shdr, sh_offset), 70U), Mentions("sections overlap"));
  EXPECT_THAT(error_with(section(".text") + offsetof(Elf64_Shdr, sh_name), 9999U),
              Mentions("outside the string table"));
  EXPECT_THAT(error_with(section(".symtab") + offsetof(Elf64_Shdr, sh_link), 1U),
              Mentions("not linked to its strings"));
  EXPECT_EQ(error_with(section(".dynsym") + offsetof(Elf64_Shdr, sh_entsize), 8U)["code"], "corrupt-input");
}

TEST_F(DamagedObject, TheSymbolTableAndItsStringsMustKeepTheirNames) {
  for (const char* name : {".symtab", ".strtab"}) {
    EXPECT_THAT(error_with(section(name) + offsetof(Elf64_Shdr, sh_name), 0U), Mentions("another name")) << name;
  }
}

TEST_F(DamagedObject, EvenAnEmptySectionMustStartNearTheFile) {
  const size_t header = section(".comment");
  const std::string empty = patched(object_, header + offsetof(Elf64_Shdr, sh_type), uint32_t{elf::SHT_NOBITS});
  const auto check_at = [&](uint64_t offset) {
    return check(scratch_.write("input", patched(empty, header + offsetof(Elf64_Shdr, sh_offset), offset)), "gfx1030",
                 "6.3");
  };
  EXPECT_THAT(check_at(object_.size() + 8), Passes());
  EXPECT_THAT(only_error(check_at(uint64_t{1} << 53U)), Mentions("past the end"));
}

TEST_F(DamagedObject, ProgramHeadersMustAgree) {
  EXPECT_THAT(error_with(loaded_segment() + offsetof(Elf64_Phdr, p_align), 0x1001U), Mentions("alignment"));
  EXPECT_THAT(error_with(loaded_segment() + offsetof(Elf64_Phdr, p_memsz), 8U), Mentions("smaller than its contents"));
  EXPECT_EQ(error_with(loaded_segment() + offsetof(Elf64_Phdr, p_memsz), uint64_t{1} << 40U)["code"], "corrupt-input");
}

TEST_F(DamagedObject, SymbolsMustLieInTheirSections) {
  for (const char* table : {".symtab", ".dynsym"}) {
    const size_t descriptor = symbol(table, "scale.kd");
    EXPECT_THAT(error_with(descriptor + offsetof(Elf64_Sym, st_value), 1U << 20U), Mentions("outside its section"));
    EXPECT_THAT(error_with(descriptor + offsetof(Elf64_Sym, st_name), 9999U), Mentions("outside the string table"));
  }
}

TEST_F(DamagedObject, BothSymbolTablesMustHaveTheKernel) {
  EXPECT_EQ(error_with(symbol(".dynsym", "scale") + offsetof(Elf64_Sym, st_name), 0U)["code"], "invalid-code-object");
  EXPECT_EQ(error_with(symbol(".symtab", "scale.kd") + offsetof(Elf64_Sym, st_name), 0U)["code"],
            "invalid-code-object");
}

}  // namespace
}  // namespace gfxcheck::test
