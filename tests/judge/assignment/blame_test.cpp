// Whose fault a failed build is: the submission's, the course's or the machine's.

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <filesystem>

#include "harness/base/strings.hpp"
#include "harness/base/system/installation.hpp"
#include "harness/compile/compiler.hpp"
#include "harness/compile/native/nvcc.hpp"
#include "harness/compile/native/tools.hpp"
#include "harness/compile/toolkit.hpp"
#include "harness/judge/assignment/course_fault.hpp"
#include "harness/judge/exec.hpp"
#include "harness/sandbox/confine/restrictions.hpp"
#include "tests/support/files.hpp"
#include "tests/support/grading.hpp"

namespace warpjudge::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Blame : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!missing_build_tool(true).empty()) GTEST_SKIP() << "this machine cannot build programs";
  }

  static Report build_and_run(const std::string& recipes,
                              const std::string& source = "int main() {}") {
    return execute({"lab",
                    {{"Makefile", "a:\n\t" + replace_all(recipes, "\n", "\n\t") + "\n"},
                     {"main.cpp", source},
                     {"own.sh", "#!/bin/sh\necho handed $1\n"}}},
                   {{"./a"}}, {.device = {.kind = DeviceOptions::Kind::emulator}});
  }

  /// The runner, started by a command such as env or prlimit.
  void expect_runner(std::vector<std::string> command, const std::vector<std::string>& arguments,
                     Verdict verdict, const std::string& says) const {
    command.insert(command.begin(), {"/usr/bin/env", "WARPJUDGE_BENCHMARK_BUDGET=0"});
    command.push_back(runner_path());
    command.insert(command.end(), arguments.begin(), arguments.end());
    Process runner(command);
    EXPECT_EQ(runner.wait(), W_EXITCODE(exit_code(verdict), 0)) << runner.output();
    EXPECT_THAT(runner.output(), HasSubstr(says));
  }

  /// This machine's toolkit with only bin/, include/, lib/ and nvvm/, as pip leaves one.
  std::string toolkit_as_from_wheels(const std::string& more_for_nvcc) const {
    namespace fs = std::filesystem;
    const fs::path real = toolkit().root;
    const fs::path root = folder_.path() + "/wheels";
    const auto copy = [](const fs::path& from, const fs::path& to) {
      fs::create_directories(to.parent_path());
      std::error_code error;
      fs::copy(fs::canonical(from), to,
               fs::copy_options::recursive | fs::copy_options::create_hard_links, error);
      if (error) fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::skip_existing);
    };
    for (const char* part : {"bin", "include", "nvvm"}) copy(real / part, root / part);
    for (const fs::path& file :
         fs::directory_iterator(fs::path(toolkit().nvrtc_library).parent_path())) {
      const std::string name = file.filename();
      if (name.starts_with("libnvrtc") || name.starts_with("libnvJitLink.so") ||
          name == "libcudadevrt.a")
        copy(file, root / "lib" / name);
    }
    fs::remove(root / "bin/nvcc.profile");
    folder_.write(
        "wheels/bin/nvcc.profile",
        "TOP = $(_HERE_)/..\nCICC_PATH = $(TOP)/nvvm/bin\n"
        "NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice\nPATH += $(CICC_PATH):$(_HERE_):\n"
        "LIBRARIES =+ -L$(TOP)/lib64\nINCLUDES += -I$(TOP)/include -I$(TOP)/include/cccl " +
            more_for_nvcc + "\n");
    return "WARPJUDGE_TOOLKIT=" + root.string();
  }

  ScratchFolder folder_;
  const std::string kernel_ = data_path("submissions/hadamard/accepted/launcher.cu");
};

TEST_F(Blame, AMakefileHasTheOrdinaryTools) {
  const Report report = build_and_run(
      "touch -d 2001-02-03 old && ln -s main.cpp soft.cpp && ln main.cpp hard.cpp\n"
      "printf '#!/bin/sh\\necho made $$1' >new.sh && chmod +x new.sh && ./new.sh here\n"
      "./own.sh in\n"
      "mkdir -p x/y && cp -p old x/y && install -m 750 new.sh x && chmod -R o-rwx x && mv x z\n"
      "tar czf z.tgz z && rm -r z && tar xf z.tgz && stat -c 'mode %a' z/new.sh && date -r z/y/old "
      "+%D\n"
      "sed -i s/NUMBER/7/ main.cpp && g++ -c main.cpp && ar rcs main.a main.o\n"
      "g++ main.a -o a.1 && ln -s a.1 a\n"
      "grep -h -e MHz -e MemTotal /proc/cpuinfo /proc/meminfo",
      R"(#include <fcntl.h>
         #include <cstdio>
         int main() {
           long total = 0;
           fscanf(fopen("/proc/meminfo", "r"), "MemTotal: %ld", &total);
           printf("%d %ld %d", NUMBER, total, open("/proc/cpuinfo", O_RDONLY) >= 0);
         })");
  ASSERT_TRUE(has_verdict(report, Verdict::accepted)) << report.build_log;
  EXPECT_EQ(finding_of(report, "make_failed_later"), nullptr) << report.build_log;
  for (const char* line : {"made here", "handed in", "mode 750", "02/03/01", "3000.000", "4194304"})
    EXPECT_THAT(report.build_log, HasSubstr(line));
  EXPECT_EQ(report.cases.at(0).printed, "7 4194304 1");
}

TEST_F(Blame, ThoseToolsReachNothingOutsideAndSpoilOnlyTheirOwnBuild) {
  if (landlock_version() == 0) GTEST_SKIP() << "this kernel has no Landlock";
  const std::string secret = folder_.write("secret", "73195");
  struct stat before {};
  stat(secret.c_str(), &before);
  const Report report = build_and_run(replace_all(
      "-chmod 777 FILE; touch -c FILE; chown 1 FILE; ln FILE hard; chmod 777 hard\n"
      "-ln -s FILE soft; chmod 777 soft; touch -c soft; cat soft; cp -p main.cpp soft\n"
      "-ln -s FILE/.. up; chmod -R 777 up/; chmod 777 /proc/self/root/FILE ../../../../FILE\n"
      "-cat /proc/version",
      "FILE", secret));
  EXPECT_TRUE(has_verdict(report, Verdict::compile_error));
  EXPECT_THAT(report.build_log, Not(HasSubstr("73195")));
  EXPECT_THAT(report.build_log, Not(HasSubstr("Linux version")));
  struct stat after {};
  stat(secret.c_str(), &after);
  EXPECT_EQ(std::tie(after.st_mode, after.st_ctim.tv_sec, after.st_ctim.tv_nsec),
            std::tie(before.st_mode, before.st_ctim.tv_sec, before.st_ctim.tv_nsec));

  for (const char* recipe : {"g++ main.cpp -o a && mv ../program ../b && ln -s b ../program",
                             "rm -rf ../*; mkdir ../replaced ../parts; false"}) {
    EXPECT_TRUE(has_verdict(build_and_run(recipe), Verdict::compile_error)) << recipe;
  }
}

TEST_F(Blame, ATrickleOfWorkDoesNotKeepABuildAlive) {
  const Made made = Compiler(SandboxPolicy::usual, 12)
                        .make({{{"Makefile", "a:\n\twhile :; do touch a; sleep 0.05; done\n"}}});
  EXPECT_THAT(made.program.findings.at(0).message, HasSubstr("1 s of doing nothing"));
}

TEST_F(Blame, AToolkitStraightFromWheelsBuilds) {
  expect_runner({toolkit_as_from_wheels("")},
                {kernel_, "--native", "--problem", "hadamard", "--size", "3x5"}, Verdict::accepted,
                "accepted");
}

TEST_F(Blame, AMachineThatBuildsNothingBlamesNobody) {
  // As a host compiler that is too new does.
  const std::string broken = toolkit_as_from_wheels("-U__GNUC__ -D__GNUC__=99");
  const std::string says = "cannot build a right program";
  expect_runner(
      {broken},
      {data_path("submissions/matrix-add-lab/accepted/plain"), "--problem", "matrix-add-lab"},
      Verdict::judge_error, says);
  expect_runner({broken}, {kernel_, "--native", "--problem", "hadamard"}, Verdict::judge_error,
                says);
  expect_runner({broken}, {"doctor", "--device", "emulator"}, Verdict::judge_error,
                "unsupported GNU version");
  expect_runner({broken}, {folder_.write("typo.cu", "int x = 1\nint y;"), "--problem", "hadamard"},
                Verdict::compile_error, "expected");
}

// AddressSanitizer cannot start under a limit on memory, so tests/plain_only.txt lists this.
TEST_F(Blame, AnInheritedLimitIsTheMachines) {
  const std::vector<std::string> kernel{kernel_, "--problem", "hadamard", "--size",
                                        "3x5",   "--device",  "emulator"};
  expect_runner({"prlimit", "--data=150000000"}, kernel, Verdict::judge_error, "ulimit -d");

  folder_.write("lab/Makefile", "a:\n\tgcc main.c -o a\n");
  folder_.write("lab/main.c", R"(
      #include <stdio.h>
      #include <stdlib.h>
      int main(int count, char** words) {
        char* bytes = malloc(atoi(words[1]) << 20);
        bytes[0] = 1;
        fwrite(bytes, 1, 20 << 20, fopen("out", "w"));
      })");
  const auto taking = [&](const char* mebibytes) {
    return std::vector<std::string>{
        "exec", folder_.path() + "/lab", "--device", "emulator", "--", "./a", mebibytes};
  };
  expect_runner({"prlimit", "--data=800000000"}, taking("20"), Verdict::accepted, "accepted");
  expect_runner({"prlimit", "--data=800000000"}, taking("900"), Verdict::judge_error, "ulimit -d");
  expect_runner({"prlimit", "--nofile=48"}, taking("20"), Verdict::accepted, "accepted");
  expect_runner({"prlimit", "--fsize=10000000"}, taking("20"), Verdict::judge_error, "ulimit -f");
  expect_runner({"prlimit", "--fsize=5000"}, taking("20"), Verdict::judge_error, "ulimit -f");
}

TEST_F(Blame, TheLogKeepsWhatCameBeforeAWriteToDevStderr) {
  const Report report =
      build_and_run("(sleep 30 &); echo 4$$((1+1)); echo 5$$((1+1)) >/dev/stderr; false");
  EXPECT_THAT(report.build_log, HasSubstr("42\n52\n"));
}

TEST_F(Blame, ASlipInTheCoursesMakefileIsTheCourses) {
  const auto is_the_courses = [](const std::string& makefile, const std::string& asked_for) {
    const std::string source = "int main() {}\n";
    const Assignment assignment{.provided = {{"Makefile", makefile}},
                                .starter = {{"main.c", source}},
                                .files = {{asked_for}}};
    const auto build = [](const std::vector<SourceFile>& files, std::vector<std::string> flags) {
      return Compiler(SandboxPolicy::usual).make({files, std::move(flags), "a"}).program.findings;
    };
    return fault_of_course(assignment, build({{"Makefile", makefile}, {"main.c", source}}, {}),
                           [&](const auto& files) { return build(files, {"MAKEFLAGS=-k"}); })
        .has_value();
  };
  EXPECT_TRUE(is_the_courses("a: mian.o\n\tgcc $^ -o a\n", "report.pdf"));
  EXPECT_TRUE(is_the_courses("a: main.c\n\tgccc $^ -o a\n", "report.pdf"));
  EXPECT_FALSE(is_the_courses("a: main.o extra.o\n\tgcc $^ -o a\n", "extra.c"));
}

TEST_F(Blame, ACoursesFileIsTheCoursesUnlessAStudentCouldMendIt) {
  struct Row {
    /// main.c includes the student's part.c, and alone.c does not.
    std::string main, alone, starter, student;
    bool is_the_courses;
  };
  const std::string part = "int part(void) { return 0; }\n";
  const std::string main = "int main() { return part(); }\n";
  const std::vector<Row> rows{
      {main, "int x = y;", part, part, true},
      {main, "#include <nowhere.h>", part, part, true},
      {"int main() { return 1 +; }", "", part, part, true},
      {main, "", part, part + "#define main 1", false},
      {main, "", part, "", false},
      {main, "", "", "", false},
      {"int x = TILE;", "", "", "", false},
      {"int x = TILE;", "", "#define TILE", "#define TILE", false},
      {main, "int other(void);\nint x(void) { return other(); }", part, part, false}};
  for (const Row& row : rows) {
    const Assignment assignment{
        .provided = {{"Makefile", "a: main.o alone.o\n\tgcc $^ -o a\nCFLAGS = -g\n"},
                     {"main.c", "#include \"part.c\"\n" + row.main},
                     {"alone.c", row.alone}},
        .starter = {{"part.c", row.starter}}};
    const Rebuild build = [](const std::vector<SourceFile>& files) {
      return Compiler(SandboxPolicy::usual).make({files, {"MAKEFLAGS=-k"}, "a"}).program.findings;
    };
    std::vector<SourceFile> files{{"part.c", row.student}};
    for (const Assignment::File& file : assignment.provided)
      files.push_back({file.name, file.text});
    const std::vector<Finding> findings = build(files);
    ASSERT_EQ(verdict_of(findings), Verdict::compile_error) << row.main;
    EXPECT_EQ(fault_of_course(assignment, findings, build).has_value(), row.is_the_courses)
        << row.main << row.alone << row.starter;
  }
}

}  // namespace
}  // namespace warpjudge::testing
