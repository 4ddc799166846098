#include "helpers/checking.h"

namespace gfxcheck::test {
namespace {

/// The report on a folder that has this file beside a sound library.
json beside_a_library(const std::string& name, const std::string& content) {
  const Scratch scratch;
  scratch.write("libsound.so", library_for({"gfx1030"}));
  scratch.write(name, content);
  return check(scratch.path(), "gfx1030", "6.3");
}

TEST(RuinedFiles, AFailedDownloadMakesTheCheckIncomplete) {
  const Words contents{"",
                       std::string(100'000, '\0'),
                       "<!DOCTYPE html>\n<title>404</title>",
                       "\xef\xbb\xbf\r\n<html>Sign in</html>",
                       "<?xml version=\"1.0\"?><Error><Code>AccessDenied</Code></Error>",
                       R"({"error": "no such file"})",
                       "404: Not Found",
                       "Entry not found"};
  for (const char* name : {"model.so", "libk.so.1.2", "k.hsaco", "k-1.0-py3-none-any.whl", "k.tar.gz"}) {
    for (const std::string& content : contents) {
      const json report = beside_a_library(name, content);
      EXPECT_EQ(report["verdict"], "unknown") << name << ": " << content.substr(0, 20);
      EXPECT_THAT(codes(report), ElementsAre("corrupt-input"));
    }
  }
}

TEST(RuinedFiles, OrdinaryFilesAreLeftAlone) {
  const Entries files{{"libc.so", "/* GNU ld script */\nGROUP ( libc.so.6 )\n"},
                      {"libncurses.so", "INPUT(libncurses.so.6 -ltinfo)\n"},
                      {"libk.so.html", "<html></html>"},
                      {"libk.so.1.json", R"({"name": "libk"})"},
                      {"ld.so.conf", ""},
                      {"weights.bin", std::string(5000, '\0')},
                      {"empty.tar", std::string(10240, '\0')}};
  for (const auto& [name, content] : files) EXPECT_THAT(beside_a_library(name, content), Passes()) << name;
}

TEST(RuinedFiles, DamageToAnyByteOfAMagicNumberIsSeen) {
  const std::string plain = bundle_for({"gfx90a"});
  const std::pair<std::string, size_t> files[] = {{plain, 24},
                                                  {compressed_bundle(plain, 3), 4},
                                                  {compressed_bundle(plain, 2, Codec::Zlib), 4},
                                                  {object_for("gfx90a"), 4}};
  for (const auto& [content, magic_size] : files) {
    for (size_t at = 0; at < magic_size; ++at) {
      EXPECT_THAT(only_error(beside_a_library("data", patched(content, at, 'x'))), Mentions("magic number")) << at;
    }
  }
}

}  // namespace
}  // namespace gfxcheck::test
