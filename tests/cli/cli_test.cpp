// The command line, as a black box.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "harness/base/strings.hpp"
#include "harness/base/system/installation.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/native/nvcc.hpp"
#include "harness/sandbox/process.hpp"
#include "tests/support/files.hpp"
#include "tests/support/grading.hpp"

namespace warpjudge::testing {
namespace {

using Json = nlohmann::json;

std::string example(const std::string& name) {
  return read_file(data_path("submissions/" + name), 1 << 20);
}

class Cli : public ::testing::Test {
 protected:
  struct Result {
    int code = 0;
    std::string output;

    Json json() const { return Json::parse(output); }
  };

  Cli() { folder_.write("submit.cu", kernel_); }

  /// The arguments are read by a shell, in the scratch folder. No benchmark's answer is checked,
  /// unless they or the variable say otherwise.
  Result run(const std::string& arguments, const std::string& variable = "") const {
    Process shell({"/bin/sh", "-c",
                   R"(cd "$1" && exec env WARPJUDGE_BENCHMARK_BUDGET=0 $2 "$0" )" + arguments,
                   runner_path(), folder_.path(), variable});
    const int status = shell.wait();
    EXPECT_TRUE(WIFEXITED(status)) << arguments;
    return {WEXITSTATUS(status), shell.output()};
  }

  void expect_refusal(const std::string& arguments, const std::string& verdict,
                      const std::string& says) const {
    const Result result = run(arguments);
    EXPECT_EQ(result.code, 2) << arguments;
    EXPECT_EQ(result.json()["verdict"], verdict) << arguments;
    EXPECT_TRUE(contains(result.json()["summary"].get<std::string>(), says)) << result.output;
  }

  const std::string kernel_ = example("hadamard/accepted/kernel.cu");
  ScratchFolder folder_;
};

TEST_F(Cli, AFileAloneGivesTheWholeReport) {
  const Result result =
      run("submit.cu --device emulator --seed 1234", "WARPJUDGE_BENCHMARK_BUDGET=");
  const Json report = result.json();
  EXPECT_EQ(result.code, 0);
  EXPECT_EQ(report["format"], 1);
  EXPECT_EQ(report["verdict"], "accepted");
  EXPECT_EQ(report["problem"]["name"], "hadamard");
  EXPECT_EQ(report["device"]["kind"], "emulator");
  EXPECT_EQ(report["seed"], "1234");
  EXPECT_EQ(report["score"], 1);
  EXPECT_EQ(report["compile"]["compiler"], "nvrtc");
  EXPECT_EQ(report["findings"], Json::array());
  const Json& cases = report["cases"];
  EXPECT_EQ(cases[cases.size() - 2],
            Json::parse(R"({"sizes": {"M": 1000, "N": 1000}, "verdict": "accepted",
      "launches": [{"kernel": "hadamard", "grid": [63, 63, 1], "block": [16, 16, 1],
                    "blocks": 3969, "full_blocks": 3844, "idle_threads": 16064}]})"));
  EXPECT_EQ(cases.back()["verdict"], "accepted");
  EXPECT_FALSE(cases.back().contains("reduced"));
  EXPECT_EQ(report["performance"]["source"], "estimated");
  EXPECT_EQ(report["performance"]["cases"][0]["bytes"], 201326592);
}

TEST_F(Cli, TheBenchmarksBudgetComesFromTheFlagOrElseTheVariable) {
  EXPECT_EQ(run("submit.cu --device emulator").json()["cases"].back()["verdict"], "unchecked");
  const Json report = run("submit.cu --device emulator --benchmark-budget 0.02").json();
  EXPECT_EQ(report["cases"].back()["reduced"], true);
  for (const std::string bad : {"-1", "nan", "3601", "soon"})
    expect_refusal("submit.cu --benchmark-budget=" + bad, "invalid_request", "from 0 to 3600");
  EXPECT_EQ(run("submit.cu", "WARPJUDGE_BENCHMARK_BUDGET=soon").code, 2);
}

TEST_F(Cli, ACallerThatIgnoresSigchldChangesNoVerdict) {
  if (nvcc_path().empty()) GTEST_SKIP() << "this toolkit has no nvcc";
  const std::string path =
      folder_.write("bad.cu", "int f() { return 1; } __global__ void k() { f(); }");
  Process runner({"/usr/bin/env", "--ignore-signal=CHLD", runner_path(), "compile", path});
  runner.wait();
  EXPECT_EQ(Json::parse(runner.output())["verdict"], "compile_error");
}

TEST_F(Cli, AnInputCaseShowsItsOutputs) {
  const Json report =
      run(R"(- --input '{"A": [[1, 2, "nan", 0.1]], "B": [[3, 4, 1, 1]]}' < submit.cu)").json();
  EXPECT_EQ(report["verdict"], "accepted");
  EXPECT_EQ(report["cases"][0]["outputs"], Json::parse(R"({"C": [[3.0, 8.0, "nan", 0.1]]})"));
}

TEST_F(Cli, AShortProblemBesideTheFileIsUsedUnlessAnotherIsNamed) {
  folder_.write("problem.json", R"({"A": [[1, 2]], "B": [[3, 4]], "expected": [[3, 9]]})");
  const Result result = run("submit.cu");
  EXPECT_EQ(result.code, 1);
  EXPECT_EQ(result.json()["performance"], nullptr);
  EXPECT_EQ(result.json()["cases"][0]["mismatches"]["first"],
            Json::parse(R"([{"argument": "C", "index": [0, 1], "expected": 9.0, "got": 8.0}])"));
  expect_refusal("submit.cu --size 4x4", "invalid_request", "reference");

  folder_.write("named.cu", "// problem: matrix-add\n" + kernel_);
  EXPECT_EQ(run("named.cu --size 2x2").json()["problem"]["name"], "matrix-add");
  EXPECT_EQ(run("named.cu --size 2x2 --problem hadamard").json()["verdict"], "accepted");
}

TEST_F(Cli, TheProblemIsGuessedFromWholeWordsAndAFailureSaysSo) {
  const std::string nameless = replace_all(kernel_, "hadamard", "k");
  folder_.write("02_MatrixAdd/a.cu", nameless);
  folder_.write("matrixadder/a.cu", nameless);
  const Json guessed = run("02_MatrixAdd/a.cu --size 2x2").json();
  EXPECT_TRUE(guessed["summary"].get<std::string>().starts_with("Graded as matrix-add"));
  EXPECT_EQ(run("matrixadder/a.cu --size 2x2").json()["problem"]["name"], "hadamard");
  folder_.write("mine/addition.json", R"({"A": [[1]], "B": [[1]], "C": [[2]]})");
  folder_.write("addition.cu", kernel_);
  expect_refusal("addition.cu --problems mine", "invalid_request", "addition or hadamard");
}

TEST_F(Cli, ASourceAsPeopleSaveItGetsTheSameVerdictAndLine) {
  const std::string source = example("hadamard/memory_error/no_bounds_check.cu");
  std::string utf16 = "\xff\xfe";
  for (const char c : source) utf16 += {c, '\0'};
  for (const std::string& saved :
       {"\xef\xbb\xbf" + replace_all(source, "\n", "\r\n"), replace_all(source, "\n", "\r"), utf16,
        replace_all(source, "// The", "// \xe9"), replace_all(source, "  ", "\u00a0\u00a0")}) {
    folder_.write("devoir n°1/é (2).cpp", saved);
    const Json report = run("'devoir n°1/é (2).cpp'").json();
    EXPECT_EQ(report["verdict"], "memory_error");
    EXPECT_EQ(report["findings"][0]["file"], "é (2).cpp");
    EXPECT_EQ(report["findings"][0]["line"], 5);
  }
}

TEST_F(Cli, BadInputGetsOneMessageAndExitCodeTwo) {
  folder_.write("empty.cu", " \n");
  folder_.write("huge.cu", std::string((1 << 20) + 1, ' '));
  folder_.write("broken.json", "{\"A\": [[1, 2],\n }");
  folder_.write("short.json",
                R"({"M": 2, "N": 2, "A": [1, 2, 3], "B": [1, 2, 3, 4], "C": [1, 2, 3, 4]})");
  folder_.write(
      "reference.json",
      replace_all(read_file(data_path("problems/hadamard.json"), 1 << 20), "* B[", "* D["));
  expect_refusal("", "invalid_request", "give a submission");
  expect_refusal("missing.cu", "invalid_request", "missing.cu");
  expect_refusal("empty.cu", "invalid_request", "empty.cu is empty");
  expect_refusal("huge.cu", "invalid_request", "1,048,576");
  expect_refusal("submit.cu --problem broken.json", "invalid_problem", "broken.json:2");
  expect_refusal("submit.cu --problem short.json", "invalid_problem", "short.json:1");
  expect_refusal("submit.cu --problem reference.json", "invalid_problem", "the reference of C");
  expect_refusal("submit.cu --problem hadamrd", "invalid_request", "hadamard");
  expect_refusal("submit.cu --problem ''", "invalid_request", "--problem");
  expect_refusal("submit.cu --sise 3", "invalid_request", "--size");
  expect_refusal("submit.cu --size 3xq", "invalid_request", "--size");
  expect_refusal("submit.cu --input '{\"A\": 1'", "invalid_request", "--input");
  expect_refusal("submit.cu --block 0x4", "invalid_request", "--block");
  expect_refusal("submit.cu --device tpu", "invalid_request", "--device");
  expect_refusal("submit.cu --seed -1", "invalid_request", "--seed");
  expect_refusal("submit.cu --time-limit nan", "invalid_request", "--time-limit");
  expect_refusal("submit.cu -D 1=2", "invalid_request", "-D");
  expect_refusal("submit.cu --signature nope", "invalid_request", "--signature");
  expect_refusal("submit.cu --output submit.cu", "invalid_request", "write over");
  EXPECT_EQ(read_file(folder_.path() + "/submit.cu", 1 << 20), kernel_);
}

TEST_F(Cli, AGpuThatIsAskedForIsNeverReplaced) {
  const Result result = run("submit.cu --device gpu:99");
  EXPECT_EQ(result.code, has_gpu() ? 2 : 3);
  if (has_gpu()) return;
  EXPECT_TRUE(
      contains(run("submit.cu --size 1x1").json()["notes"].dump(), "Graded on the emulator"));
  EXPECT_EQ(run("submit.cu --no-emulator").code, 3);
}

TEST_F(Cli, AFolderGivesALineEachAndTheHighestCode) {
  folder_.write("all/a.cu", kernel_);
  folder_.write("all/b/c.cu", "");
  folder_.write("all/d.cu", example("hadamard/wrong_answer/kernel_adds.cu"));
  const Result result = run("all --size 2x2");
  EXPECT_EQ(result.code, 2);
  std::string verdicts;
  for (const std::string_view line : split(trim(result.output), '\n')) {
    verdicts += Json::parse(line)["verdict"].get<std::string>() + " ";
  }
  EXPECT_EQ(verdicts, "accepted invalid_request wrong_answer ");
}

TEST_F(Cli, AmongSeveralNoneChoosesItsProblemsData) {
  const std::string adds = example("hadamard/wrong_answer/kernel_adds.cu");
  const std::string easy = R"({"name": "hadamard", "A": [[2]], "B": [[2]], "C": [[4]]})";
  folder_.write("class/amy/notes.txt", "x");
  folder_.write("class/bob/hadamard.cu", adds);
  folder_.write("class/bob/problem.json", easy);
  for (const std::string paths :
       {"class", "class/bob class/amy", "class/bob/hadamard.cu submit.cu"}) {
    const std::string table = run(paths + " --size 2x2 --format csv").output;
    EXPECT_TRUE(contains(table, R"(bob/hadamard.cu","hadamard",wrong_answer)")) << table;
  }
  folder_.write("easy", easy);
  folder_.write("named.cu", "// problem: easy\n" + adds);
  expect_refusal("named.cu", "invalid_request", "no problem named");

  // One that lies beside them all is the course's, and none of them can set it aside.
  folder_.write("flat/problem.json", R"({"name": "ours", "A": [[2]], "B": [[3]], "C": [[6]]})");
  folder_.write("flat/AMY.CU", kernel_);
  folder_.write("flat/bob.cu.txt", "// problem: matrix-add\n" + adds);
  const Result flat = run("flat --format csv");
  EXPECT_EQ(flat.code, 1);
  EXPECT_TRUE(contains(flat.output, R"(AMY.CU","ours",accepted)")) << flat.output;
  EXPECT_TRUE(contains(flat.output, R"(bob.cu.txt","ours",wrong_answer)")) << flat.output;
}

TEST_F(Cli, AmongSeveralProvidedFilesChooseAnAssignmentOnlyIfAllAgree) {
  // With no kernel.cu, nothing is built.
  for (const std::string name : {"amy", "bob"}) {
    folder_.write("labs/" + name + "/Makefile",
                  read_file(data_path("problems/matrix-add-lab/Makefile"), 1 << 20));
  }
  EXPECT_TRUE(contains(run("labs --format csv").output, R"(bob","matrix-add-lab",compile_error)"));
  const std::string mixed = run("labs/bob submit.cu --size 1x1 --format csv").output;
  EXPECT_TRUE(contains(mixed, "Name the assignment with --problem")) << mixed;
}

TEST_F(Cli, WithoutLandlockItGradesOnlyWhereNothingCanLeak) {
  const std::string none = "WARPJUDGE_LANDLOCK=0";
  const std::string shown = R"({"A": [[2]], "B": [[3]], "C": [[6]])";
  folder_.write("open.json", shown + "}");
  folder_.write("course/hidden.json", shown + R"(, "hidden": true})");
  folder_.write("lab/problem.json", shown + R"(, "reference": "A[0] * B[0]"})");
  folder_.write("lab/a.cu", kernel_);
  folder_.write("grades.csv", "earlier");
  for (const std::string arguments :
       {"submit.cu lab --problem hadamard --also csv=grades.csv", ".", "lab/a.cu", "lab",
        "submit.cu --problem course/hidden.json", "submit.cu --problems course",
        "problem check course/hidden.json", "sweep submit.cu lab/a.cu"}) {
    const Result result = run(arguments, none);
    EXPECT_EQ(result.code, 3) << arguments;
    EXPECT_TRUE(contains(result.output, "--partial-sandbox")) << result.output;
  }
  EXPECT_EQ(read_file(folder_.path() + "/grades.csv", 100), "earlier");
  for (const std::string arguments :
       {"submit.cu --size 1x1", "submit.cu --problem open.json", "compile submit.cu",
        "submit.cu lab/a.cu --problem course/hidden.json --partial-sandbox",
        "lab/a.cu --no-sandbox"}) {
    EXPECT_EQ(run(arguments, none).code, 0) << arguments;
  }
  EXPECT_EQ(run("submit.cu --require-sandbox", none).code, 3);
}

TEST_F(Cli, PrintedBytesStayText) {
  folder_.write("loud.cu", "#include <stdio.h>\n" +
                               replace_all(kernel_, "  C[", R"(  printf("\x1b[2J\xff"); C[)"));
  EXPECT_EQ(run("loud.cu --size 1x1").json()["cases"][0]["printed"], "\x1b[2J\uFFFD");
  EXPECT_TRUE(contains(run("loud.cu --size 1x1 --format text").output, "\\x1b[2J\uFFFD"));
}

TEST_F(Cli, OutputGoesToAFileAndAFullDiskIsTheMachinesFault) {
  EXPECT_EQ(run("submit.cu --size 1x1 --output report.json").output, "");
  EXPECT_EQ(Json::parse(read_file(folder_.path() + "/report.json", 1 << 20))["verdict"],
            "accepted");
  EXPECT_EQ(run("submit.cu --size 1x1 --output /dev/full").code, 3);
}

TEST_F(Cli, CompileShowsResourcesAndPtx) {
  const Json report = run("compile submit.cu").json();
  EXPECT_EQ(report["kernels"][0]["name"], "hadamard");
  EXPECT_GT(report["kernels"][0]["registers"], 0);
  EXPECT_TRUE(contains(report["ptx"].get<std::string>(), ".entry"));
  EXPECT_EQ(run("compile submit.cu -D M=+").code, 1);
}

TEST_F(Cli, DoctorHelpAndVersion) {
  const Result doctor = run("doctor");
  EXPECT_EQ(doctor.code, 0);
  EXPECT_EQ(doctor.json()["can_grade"], true);
  EXPECT_TRUE(contains(run("--help").output, "--time-limit"));
  EXPECT_EQ(run("--version").output, fmt::format("warpjudge {}\n", version()));
}

}  // namespace
}  // namespace warpjudge::testing
