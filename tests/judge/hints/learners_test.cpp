// Bugs planted in right solutions, graded by the real judge.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "harness/base/strings.hpp"
#include "harness/judge/hints/hints.hpp"
#include "tests/support/files.hpp"
#include "tests/support/grading.hpp"

namespace warpjudge {
namespace {

using enum Verdict;

struct Planted {
  std::string name;
  std::string kernel;
  std::vector<std::string> defines;
  Verdict verdict = accepted;
  /// Part of the explanation. Empty if there must be none.
  std::string says;
  /// For --size and --input. With neither, the problem's own cases run.
  std::string size;
  std::string input;
};

std::ostream& operator<<(std::ostream& out, const Planted& bug) { return out << bug.name; }

Report graded(const Planted& bug, DeviceOptions::Kind device = DeviceOptions::Kind::emulator) {
  Options options = testing::hadamard_on(device, bug.size);
  options.defines = bug.defines;
  options.input = bug.input;
  options.seed = 1;
  return grade_file(testing::test_path("judge/hints/kernels/" + bug.kernel + ".cu"), options);
}

/// A wrong answer's likely cause, or the hint of any other failure.
std::string explanation(const Report& report) {
  const auto failed = std::ranges::find_if(report.cases, &CaseReport::has_failed);
  if (failed == report.cases.end()) return "";
  if (failed->verdict != wrong_answer) return failed->findings.front().hint;
  const Finding* cause = find_kind(failed->findings, FindingKind::likely_cause);
  return cause == nullptr ? "" : cause->message + ". " + cause->hint;
}

// clang-format off
const std::vector<Planted> named{
  {"NoBoundsCheck", "planar", {"CHECK=true"}, memory_error,
   "The grid is rounded up to 16 × 16 threads. Return early when row >= M or column >= N."},
  {"NoBoundsCheckFlat", "flat", {"CHECK=true"}, memory_error, "Return early when i >= M * N."},
  {"OnlyRowsChecked", "planar", {"CHECK=row<M"}, memory_error, "Return early"},
  {"OnlyColumnsChecked", "planar", {"CHECK=column<N"}, memory_error, "Return early"},
  {"NoBoundsCheckBeforeABarrier", "tiled", {"STAGE=tile[t]=A[i]"}, memory_error, "contribute a neutral value"},
  {"LessOrEqual", "planar", {"CHECK=row<=M&&column<=N"}, memory_error,
   "as <= does in place of <. Test row < M && column < N."},
  {"LessOrEqualFlat", "flat", {"CHECK=i<=n"}, memory_error, "as <= does"},
  {"OrForAnd", "planar", {"CHECK=row<M||column<N"}, memory_error, "|| for &&"},
  {"CheckSwapped", "planar", {"CHECK=row<N&&column<M"}, memory_error, "which of x and y is the row"},
  {"GridRoundedToZero", "flat", {"GRID=n/256"}, runtime_error, "Division rounds down"},
  {"GridRoundedDown", "planar", {"GRID=dim3(down(N,16),down(M,16))"}, wrong_answer,
   "the grid has 2 × 1 blocks where it needs 3 × 1, as when its division rounds down"},
  {"GridRoundedDownFlat", "flat", {"GRID=n/256"}, wrong_answer, "rounds down", "33x31"},
  {"OneBlock", "flat", {"GRID=1"}, wrong_answer, "no thread reaches the rest"},
  {"AxesSwapped", "planar", {"GRID=dim3(up(M,16),up(N,16))"}, wrong_answer, "x and y are swapped"},
  {"AxesSwappedInTheKernel", "planar",
   {"ROW=blockIdx.x*16+threadIdx.x", "COLUMN=blockIdx.y*16+threadIdx.y"}, wrong_answer,
   "takes its row from x"},
  {"FlatLaunch", "planar", {"BLOCK=256", "GRID=up(M*N,256)"}, wrong_answer, "one-dimensional"},
  {"StrideM", "planar", {"FROM=row*M+column"}, wrong_answer, "stride is M where it should be N"},
  {"StrideMInTheLoads", "planar", {"FROM=row*M+column", "TO=row*N+column"}, wrong_answer, "stride is M"},
  {"StrideMStrays", "planar", {"FROM=row*M+column"}, memory_error, "Write row * N + column", "33x31"},
  {"BlockDimYForX", "planar", {"BLOCK=dim3(32,8)", "COLUMN=blockIdx.x*blockDim.y+threadIdx.x"},
   wrong_answer, "blockDim.y apart along x"},
  {"BlockDimXForY", "planar", {"BLOCK=dim3(32,8)", "ROW=blockIdx.y*blockDim.x+threadIdx.y"},
   wrong_answer, "blockDim.x apart along y"},
  {"BlockIndexUnused", "flat", {"INDEX=threadIdx.x"}, wrong_answer, "only the first block"},
  {"BlockIndexUnscaled", "flat", {"INDEX=blockIdx.x+threadIdx.x"}, wrong_answer, "Multiply blockIdx"},
  {"BlockTooLarge", "planar", {"BLOCK=dim3(64,64)"}, runtime_error, "Use a smaller block"},
  {"NoTail", "vectors", {"TAIL=0"}, wrong_answer, "handle the last M * N % 4 elements"},
  {"LastVectorTooLong", "vectors", {"CHECK=4*i<n"}, memory_error, "The last vector of 4"},
  {"MisalignedVector", "vectors", {"START=i"}, memory_error, "a multiple of 4"},
  {"LeftNeighbour", "flat", {"STORE=C[i]=A[i-1]"}, memory_error, "a neighbour before"},
  {"RightNeighbour", "flat", {"STORE=C[i]=A[i+1]"}, memory_error, "a neighbour after"},
  {"RowAbove", "planar", {"STORE=C[to]=A[from-N]"}, memory_error, "a neighbour before"},
  {"UnsignedNeighbour", "flat", {"STORE=C[i]=A[blockIdx.x*blockDim.x+threadIdx.x-1]"}, memory_error,
   "-1 as an unsigned number"},
  {"SharedNeighbour", "tiled", {"STAGE=tile[t-1]=0"}, memory_error, "just below 0"},
  {"IntOverflow", "flat", {"STORE=C[i]=A[i*n/(n+int(gridDim.y)-1)]*B[i]"}, memory_error, "overflow", "256x256"},
  {"IntOverflowFarAway", "flat", {"STORE=C[i]=A[(i<<20)/(int)gridDim.y*(i>2047)]"}, memory_error,
   "comes of overflow", "64x64"},
  {"MissingBarrier", "tiled", {"BARRIER="}, data_race, "Put a __syncthreads()"},
  {"ReturnBeforeTheBarrier", "tiled", {"FIRST=if(i>=n)return"}, wrong_answer, "return before this barrier"},
  {"SharedMemoryUnwritten", "tiled", {"STAGE=if(opposite<n)tile[255-t]+=A[opposite]"}, wrong_answer,
   "shared memory is read before it is written"},
  {"CountInCudaMalloc", "scratch", {"ALLOCATED=n"}, memory_error, "cudaMalloc takes bytes"},
  {"CountInCopyOut", "scratch", {"COPIED_OUT=n"}, wrong_answer, "pass M * N * sizeof(float)"},
  {"CountInCopyIn", "scratch", {"COPIED_IN=n"}, wrong_answer, "pass M * N * sizeof(float)"},
  {"DevicePointerOnHost", "scratch", {"AFTERWARDS=if(C[0]>9)return"}, memory_error, "cudaMemcpy"},
  {"NothingWritten", "flat", {"CHECK=i<0"}, wrong_answer, "nothing wrote to C"},
  {"Transposed", "planar", {"TO=column*M+row"}, wrong_answer, "transposed"},
  {"AddsIntoTheOutput", "flat", {"STORE=C[i]+=A[i]*B[i]"}, wrong_answer, "does not start at zero"},
  {"AddsAtomically", "flat", {"STORE=atomicAdd(C+i,A[i]*B[i])"}, wrong_answer, "Clear it with cudaMemset"},
  {"WrongSign", "flat", {"STORE=C[i]=-A[i]*B[i]"}, wrong_answer, "the wrong sign"},
  {"HeldInAnInt", "flat", {"STORE=C[i]=int(A[i]*B[i])"}, wrong_answer, "lost its fraction",
   "", "M=1, N=8, A=[1,2,3,4,5,6,7,8], B=[1.3,1.3,1.3,1.3,1.3,1.3,1.3,1.3]"},
  {"JustOverTheTolerance", "flat", {"STORE=C[i]=A[i]*B[i]*1.000005f"}, wrong_answer, "slightly off"},
};

// In the first case that they fail, these look like one of the bugs above.
const std::vector<Planted> lookalikes{
  {"WrongOperator", "flat", {"STORE=C[i]=A[i]+B[i]"}, wrong_answer},
  {"LastElementSkipped", "flat", {"CHECK=i<n-1"}, wrong_answer},
  {"LastElementOfAnOblongSkipped", "planar", {"CHECK=row<M&&column<N&&(M==N||from<M*N-1)"}, wrong_answer},
  {"LastRowSkipped", "planar", {"CHECK=row<M-1&&column<N"}, wrong_answer},
  {"OnlyTheFirstRow", "planar", {"CHECK=row<1&&column<N"}, wrong_answer},
  {"OnlyTheFirstElement", "scratch", {"COPIED_OUT=sizeof(float)"}, wrong_answer},
  {"AQuarterWithNoCopy", "flat", {"CHECK=i<n/4"}, wrong_answer},
  {"ScalarTailOfTwo", "flat", {"CHECK=i<n-(n==6)*2"}, wrong_answer},
  {"BlockForEachRow", "planar", {"BLOCK=32", "GRID=M", "ROW=blockIdx.x", "COLUMN=threadIdx.x"}, wrong_answer},
  {"MiddleElementsSwapped", "flat", {"STORE=C[i==1?2:i==2?1:i]=A[i]*B[i]"}, wrong_answer},
  {"AllZeros", "flat", {"STORE=C[i]=0"}, wrong_answer},
  {"NanFromArithmetic", "flat", {"STORE=C[i]=sqrtf(-2-A[i]*A[i])"}, wrong_answer},
  {"OffByAPercent", "flat", {"STORE=C[i]=A[i]*B[i]*1.01f"}, wrong_answer},
  {"HarmlessEarlyReturn", "tiled", {"FIRST=if(i>=n)return", "STAGE=tile[t]=A[i]+1"}, wrong_answer},
  {"IndexDoubled", "flat", {"STORE=C[i]=A[2*i]*B[i]"}, memory_error},
  {"ReadsBackwardsFromTheEnd", "flat", {"STORE=C[i]=A[n-i]"}, memory_error},
  {"ScratchForOneElement", "scratch", {"ALLOCATED=sizeof(float)"}, memory_error},
};
// clang-format on

class Explains : public ::testing::TestWithParam<Planted> {};

TEST_P(Explains, ThePlantedBug) {
  const Planted& bug = GetParam();
  const Report report = graded(bug);
  ASSERT_TRUE(testing::has_verdict(report, bug.verdict));
  const std::string text = explanation(report);
  if (bug.says.empty()) {
    EXPECT_EQ(text, "") << report.summary;
  } else {
    EXPECT_TRUE(contains(text, bug.says)) << report.summary << "\n" << text;
  }
}

INSTANTIATE_TEST_SUITE_P(ByName, Explains, ::testing::ValuesIn(named),
                         ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(BySilence, Explains, ::testing::ValuesIn(lookalikes),
                         ::testing::PrintToStringParamName());

TEST(PlantedBugs, StartFromRightSolutions) {
  for (const char* kernel : {"planar", "flat", "vectors", "scratch", "tiled"}) {
    EXPECT_TRUE(testing::has_verdict(graded({.kernel = kernel, .size = "33x31"}), accepted));
  }
}

TEST(Bounds, AreNotNamedWhereAThreadMayOwnARowOrAPair) {
  const auto hint = [](const std::string& problem, const std::string& kernel) {
    return explanation(
        grade_file(testing::test_path("judge/hints/kernels/" + kernel),
                   {.problem = problem, .device = {.kind = DeviceOptions::Kind::emulator}}));
  };
  EXPECT_EQ(hint("matrix-vector", "one_row_too_many.cu"),
            "The bounds check lets one thread too many through, as <= does in place of <.");
  EXPECT_TRUE(hint("reverse", "unchecked_pairs.cu").ends_with("has no work of its own."));
}

TEST(MissingAtomic, IsNamedThoughEveryLaneStoresTheSameValue) {
  const Report report = testing::grade_source(
      "__global__ void k(const int* in, int* out, int n, int key) {"
      "  const int i = blockIdx.x * 256 + threadIdx.x; if (i < n && in[i] == key) out[0]++; }",
      {.problem = "count", .device = {.kind = DeviceOptions::Kind::emulator}, .seed = 1});
  ASSERT_TRUE(testing::has_verdict(report, Verdict::data_race));
  EXPECT_TRUE(contains(testing::finding_of(report, "warp_conflict")->hint, "use an atomic"))
      << report.summary;
}

class LikelyCause : public testing::OnEachDevice {};

TEST_P(LikelyCause, EndsTheSummaryAndLeavesItsWitnessesSkipped) {
  const Report report = graded({.kernel = "planar", .defines = {"FROM=row*M+column"}}, GetParam());
  EXPECT_EQ(report.summary,
            "In case 3 (M=2, N=3), 1 element is wrong: C[1][2] was never written, and should be 0; "
            "the likely cause is that the row stride is M where it should be N.");
  EXPECT_EQ(std::ranges::count(report.cases[2].findings, FindingKind::likely_cause, &Finding::kind),
            1);
  EXPECT_EQ(std::ranges::count(report.cases, CaseReport::Status::graded, &CaseReport::status), 3);
}

WARPJUDGE_ON_EACH_DEVICE(LikelyCause);

}  // namespace
}  // namespace warpjudge
