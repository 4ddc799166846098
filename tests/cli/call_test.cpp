// How a command line is read.
#include "helpers/checking.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

ProgramResult run_in(const Scratch& folder, const std::string& words) {
  return shell(fmt::format("cd {} && {} {} 2>&1", folder.path(), GFXCHECK_PROGRAM, words));
}

TEST(Call, AnEmptyValueIsAWrongCall) {
  const std::string file = fixture("libvector.so");
  const std::pair<Words, const char*> calls[] = {{{"--hip-library=", file, file}, "--hip-library"},
                                                 {{file, "--root", ""}, "--root"},
                                                 {{"list", "--root=", file}, "--root"},
                                                 {{file, "--machine", ""}, "--machine"},
                                                 {{file, "-j", ""}, "--jobs"},
                                                 {{"", file}, "PATH"},
                                                 {{"doctor", "--rocm="}, "--rocm"},
                                                 {{"triage", file, "--artifact", ""}, "--artifact"}};
  for (const auto& [words, option] : calls) {
    const json error = only_error(run_json(words));
    EXPECT_EQ(error["code"], "bad-usage") << option;
    EXPECT_THAT(error["message"], HasSubstr(fmt::format("{} is empty", option)));
  }
  EXPECT_THAT(run({"--root", "--", file}).err, HasSubstr("--root is empty"));
}

TEST(Call, OptionsMayComeBeforeTheCommand) {
  const std::string file = fixture("libvector.so");
  const std::string expected = run({"list", file, "--gpu", "gfx90a", "--kernels", "-j", "1"}).out;
  EXPECT_THAT(expected, HasSubstr("not needed"));
  EXPECT_EQ(run({"--gpu", "gfx90a", "--kernels", "-j", "1", "list", file}).out, expected);
  EXPECT_EQ(run({"--gpu=gfx90a", "list", "--kernels", file}).out, expected);
  EXPECT_THAT(run({"--root", "list", file}).err, HasSubstr("--root list doesn't exist"));
}

TEST(Call, ACommandsNameIsAPathAfterAPath) {
  const std::string file = fixture("libvector.so");
  for (const char* name : {"diff", "++", "help"}) {
    EXPECT_EQ(only_error(run_json({"list", file, name}))["path"], name);
    EXPECT_EQ(only_error(check(file, "gfx1030", "", {name}))["path"], name);
  }
  EXPECT_THAT(run({"list", file, "--", "--kernels"}).out, HasSubstr("--kernels: cannot open"));
}

TEST(Call, AWordThatMeantAFileStillDoes) {
  const Scratch scratch;
  for (const char* name : {"run", "supports", "help", "list"}) scratch.write(name, read_fixture("libvector.so"));
  for (const std::string name : {"run", "supports", "help"})
    EXPECT_THAT(run_in(scratch, name + " --gpu gfx1030").out, HasSubstr("PASS  " + name + " loads"));
  EXPECT_THAT(run_in(scratch, "--gpu gfx1030 list").out, HasSubstr("PASS  list loads"));
  EXPECT_THAT(run_in(scratch, "--color never list run").out, HasSubstr("code objects"));
}

TEST(Call, HelpTakesACommand) {
  const std::string expected = run({"list", "--help"}).out;
  EXPECT_THAT(expected, testing::AllOf(HasSubstr("Usage: gfxcheck list"), HasSubstr("--kernels")));
  EXPECT_EQ(run({"help", "list"}).out, expected);
  EXPECT_EQ(run({"--help", "list"}).out, expected);
  EXPECT_THAT(run({"help", "lsit"}).err, HasSubstr("did you mean list?"));
  EXPECT_THAT(run({"help"}).out, HasSubstr("Commands"));
  EXPECT_EQ(run({}).err, run({"--help"}).out);
  EXPECT_EQ(run({}).exit_code, 2);
}

TEST(Call, AProgramsNamePointsToRun) {
  EXPECT_THAT(run({"python", "train.py", "--epochs", "3"}).err,
              HasSubstr("gfxcheck run -- python train.py --epochs 3"));
  EXPECT_THAT(run({"sh", "serve"}, {{"PATH", "/bin"}}).err, HasSubstr("gfxcheck run -- sh serve"));
  EXPECT_THAT(run({fixture("program"), "-m", "tiny.gguf"}).err, HasSubstr("gfxcheck run --"));
}

TEST(Call, SizesTakeUnitsAndNothingOdd) {
  const auto with = [](const char* size) { return run({"list", fixture("libvector.so"), "--max-table", size}); };
  for (const char* size : {"4096", "09", "4k", "4 KiB", "2GB", "1T"}) EXPECT_EQ(with(size).err, "") << size;
  for (const char* size : {"0", "0K", "-1", "K", "0x10", "1.5G", "4X", "99999999999T", "99999999999999999999"})
    EXPECT_THAT(with(size).err, HasSubstr("--max-table takes a whole number")) << size;
  EXPECT_THAT(run({"list", fixture("libvector.so"), "--max-depth", "4k"}).err, HasSubstr("whole number"));
}

}  // namespace
}  // namespace gfxcheck::test
