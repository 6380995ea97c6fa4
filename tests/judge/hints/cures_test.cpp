// Each bug is graded, its advice is read, and then the edit that the advice prescribes is graded.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "harness/base/strings.hpp"
#include "tests/support/files.hpp"
#include "tests/support/grading.hpp"

namespace warpjudge {
namespace {

using Macros = std::vector<std::string>;

struct Cure {
  std::string name;
  std::string problem;
  std::string kernel;
  Macros bug;
  Verdict verdict = Verdict::accepted;
  std::string says;
  /// The code once the advice is followed.
  Macros cured;
  /// That the cure must pass at.
  std::string size;
  /// Otherwise the bug meets the problem's own cases.
  bool fails_at_size = false;
};

std::ostream& operator<<(std::ostream& out, const Cure& cure) { return out << cure.name; }

Report graded_with(const Cure& cure, const Macros& macros, const std::string& size) {
  Options options = testing::hadamard_on(DeviceOptions::Kind::emulator, size);
  options.problem = cure.problem;
  options.defines = macros;
  options.seed = 1;
  return grade_file(testing::test_path("judge/hints/kernels/" + cure.kernel + ".cu"), options);
}

std::string all_that_is_said(const Report& report) {
  std::string text;
  for (const CaseReport& each : report.cases) {
    for (const Finding& finding : each.findings) {
      if (each.has_failed()) text += finding.message + ". " + finding.hint + "\n";
    }
  }
  return text;
}

const std::string product_size = "M=17,N=19,K=11";

// clang-format off
const std::vector<Cure> cures{
  {"SpareThread", "hadamard", "planar", {"CHECK=true"}, Verdict::memory_error,
   "Return early when row >= M or column >= N", {"CHECK=!(row>=M||column>=N)"}, "33x31"},
  {"EdgeTestThatLetsSpareThreadsIn", "hadamard", "planar", {"CHECK=row==0||column==0||(row<M&&column<N)"},
   Verdict::memory_error, "Return early when row >= M or column >= N",
   {"CHECK=!(row>=M||column>=N)&&(row==0||column==0||(row<M&&column<N))"}, "33x31"},
  {"TileLoad", "matmul", "product", {"FROM_A=A[row*N+step+x]", "FROM_B=B[(step+y)*K+column]"},
   Verdict::memory_error, "zero to a tile", {}, product_size},
  {"TileLoadWithHalfATest", "matmul", "product", {"FROM_A=row<M?A[row*N+step+x]:0"},
   Verdict::memory_error, "Test each index against its own extent", {}, "M=8,N=9,K=8"},
  {"LastTileOfAWholeGrid", "matmul", "product", {"FROM_B=B[(step+y)*K+column]"},
   Verdict::memory_error, "zero to a tile", {}, "M=16,N=20,K=16", true},
  {"StoreAfterTheTiles", "matmul", "product", {"HAS_ELEMENT=true"}, Verdict::memory_error,
   "under a test of its index. Keep each barrier outside", {}, product_size},
  {"LoadForAShuffleInACallee", "sum", "total", {"LOAD=in[i]"}, Verdict::memory_error,
   "contribute a neutral value", {}, "N=301"},
  {"LoadOfABinsNumber", "histogram", "bins", {"COUNT=atomicAdd(&own[in[i]],1)"}, Verdict::memory_error,
   "Put this access, and what uses it, under a test", {}, "N=301,num_bins=7"},
  {"MoreBinsThanThreads", "histogram", "bins", {"EACH_BIN=if(j<bins)"}, Verdict::wrong_answer,
   "for (int j = threadIdx.x; j < num_bins; j += blockDim.x)", {}, "N=999,num_bins=300"},
  {"BinsWithoutAnAtomic", "histogram", "bins", {"COUNT=if(i<n)++own[in[i]]"}, Verdict::data_race,
   "atomicAdd", {}, "N=301,num_bins=7", true},
  {"TotalWithoutAnAtomic", "sum", "total", {"ADD=*out+=value"}, Verdict::data_race, "atomicAdd", {},
   "N=300", true},
  {"ScanInPlace", "sum", "total", {"SCAN=if(t>=gap)s[t]+=s[t-gap]"}, Verdict::data_race,
   "read into a variable, call __syncthreads(), and then write",
   {"SCAN=value=t>=gap?s[t-gap]:0;__syncthreads();s[t]+=value"}, "N=300", true},
  {"ValueSetByOneThread", "hadamard", "tiled", {"FIRST=__shared__ int start;if(!t)start=i;i=start+t"},
   Verdict::data_race, "Put a __syncthreads()",
   {"FIRST=__shared__ int start;if(!t)start=i;__syncthreads();i=start+t"}, "33x31", true},
  {"TileRefilledTooSoon", "matmul", "product", {"AFTER_USE="}, Verdict::data_race,
   "as when a loop comes round again", {}, product_size, true},
  {"XForY", "hadamard", "planar", {"ROW=blockIdx.y*blockDim.y+threadIdx.x"}, Verdict::wrong_answer,
   "never uses threadIdx.y, which takes 16 values", {}, "33x31"},
  {"XForYInAnUpdate", "hadamard", "planar",
   {"ROW=blockIdx.y*blockDim.y+threadIdx.x", "STORE=C[to]+=A[from]*B[from]"}, Verdict::data_race,
   "x and y mixed up", {}, "33x31", true},
  {"RowForColumnInTheStore", "hadamard", "planar", {"TO=row*N+row%N"}, Verdict::data_race,
   "does not depend on threadIdx.x", {}, "3x40", true},
  {"RowsThatOverlapInAnUpdate", "hadamard", "planar", {"TO=row*M+column", "STORE=C[to]+=A[from]*B[from]"},
   Verdict::data_race, "check the index and its row stride", {}, "5x40", true},
  {"CopyNotAwaited", "relu", "copied", {"STEPS=commit();__syncthreads()"}, Verdict::data_race,
   "until its thread has committed it and waited for it", {}, "N=300"},
  {"CopyLeftInFlight", "relu", "copied", {"STEPS=commit();wait<1>();__syncthreads()"}, Verdict::data_race,
   "leaves the N latest groups in flight", {}, "N=300"},
  {"CopyNotCommittedOverAClearedTile", "relu", "copied",
   {"FIRST=tile[t]=0;__syncthreads()", "STEPS=wait<0>();__syncthreads()"}, Verdict::data_race, "has committed it",
   {"FIRST=tile[t]=0;__syncthreads()"}, "N=300"},
  {"CopyAwaitedAfterTheBarrier", "relu", "copied", {"STEPS=commit();__syncthreads();wait<0>()"},
   Verdict::data_race, "a __syncthreads() after that wait",
   {"STEPS=commit();__syncthreads();wait<0>();__syncthreads()"}, "N=64", true},
  {"TransposesGridSwapped", "transpose", "flipped", {"GRID=dim3((rows+31)/32,(cols+7)/8)"},
   Verdict::wrong_answer, "the grid's x must cover cols and its y rows", {}, "rows=45,cols=70"},
  {"BareKernelWithRowsAlongX", "hadamard", "bare", {"ROW=x", "COLUMN=y"}, Verdict::wrong_answer,
   "Take the column from x, and the row from y", {}, "17x45"},
  {"EachPairSwappedTwice", "reverse", "reversed", {"CHECK=i<n"}, Verdict::data_race,
   "leave each element to one thread", {}, "N=100", true},
  {"SpareThreadInABlockForEachRow", "hadamard", "planar",
   {"BLOCK=256", "GRID=M", "ROW=blockIdx.x", "COLUMN=threadIdx.x", "CHECK=true"}, Verdict::memory_error,
   "Return early when a thread has no work of its own",
   {"BLOCK=256", "GRID=M", "ROW=blockIdx.x", "COLUMN=threadIdx.x", "CHECK=column<N"}, "33x31"},
  {"SharedMemoryToOptInTo", "reverse", "reversed", {"SHARED=99000"}, Verdict::runtime_error,
   "Raise cudaFuncAttributeMaxDynamicSharedMemorySize",
   {"SHARED=99000", "BEFORE=cudaFuncSetAttribute(reverse,cudaFuncAttributeMaxDynamicSharedMemorySize,99000)"},
   "N=301"},
  {"SharedMemoryBeyondTheCard", "reverse", "reversed", {"SHARED=1<<20"}, Verdict::runtime_error,
   "No setting gives a block over", {}, "N=301"},
  {"NothingWrittenInPlace", "reverse", "reversed", {"CHECK=n<0"}, Verdict::wrong_answer,
   "or only the values that it already held", {}, "N=301"},
  {"NothingAddedToATotal", "sum", "total", {"ADD="}, Verdict::wrong_answer, "the kernels wrote nothing", {}, "N=301"},
  {"ZeroedTotalLeftAlone", "sum", "total", {"ADD=if(n<0)atomicAdd(out,value)"}, Verdict::wrong_answer,
   "nothing wrote to", {}, "N=301"},
  {"UnclearedOutput", "hadamard", "flat", {"STORE=C[i]+=A[i]*B[i]"}, Verdict::wrong_answer,
   "Add up in a local variable", {"STORE={float sum=0;sum+=A[i]*B[i];C[i]=sum;}"}, "33x31"},
  {"FreeOfScratch", "hadamard", "scratch", {"AFTERWARDS=free(a);a=0"}, Verdict::memory_error,
   "Free it with cudaFree.", {"AFTERWARDS=cudaFree(a);a=0"}, "3x5"},
  {"DeleteOfAnArgument", "hadamard", "scratch", {"AFTERWARDS=delete[]A"}, Verdict::memory_error,
   "Remove the call.", {}, "3x5"},
  {"FreeOfPinnedMemory", "hadamard", "scratch", {"AFTERWARDS=float*p;cudaMallocHost(&p,64);free(p)"},
   Verdict::memory_error, "cudaFreeHost", {"AFTERWARDS=float*p;cudaMallocHost(&p,64);cudaFreeHost(p)"}, "3x5"},
};
// clang-format on

class Advice : public ::testing::TestWithParam<Cure> {};

TEST_P(Advice, CuresTheFault) {
  const Cure& cure = GetParam();
  const Report report = graded_with(cure, cure.bug, cure.fails_at_size ? cure.size : "");
  ASSERT_TRUE(testing::has_verdict(report, cure.verdict));
  const std::string said = all_that_is_said(report);
  EXPECT_THAT(said, ::testing::HasSubstr(cure.says));
  // Each of these cures one bug, and gives a wrong answer for those that look like it.
  for (const char* advice :
       {"Return early", "atomic operation", "atomicAdd", "Add blockIdx", "Raise"}) {
    EXPECT_EQ(contains(said, advice), contains(cure.says, advice)) << said;
  }
  EXPECT_TRUE(testing::has_verdict(graded_with(cure, cure.cured, cure.size), Verdict::accepted));
}

INSTANTIATE_TEST_SUITE_P(Each, Advice, ::testing::ValuesIn(cures),
                         ::testing::PrintToStringParamName());

TEST(NativeHostCode, IsToldToFreeDeviceMemoryWithCudaFree) {
  Options options = testing::hadamard_on(DeviceOptions::Kind::emulator, "3x5");
  options.defines = {"AFTERWARDS=delete[]a;a=0"};
  options.is_native = true;
  const Report report = grade_file(testing::test_path("judge/hints/kernels/scratch.cu"), options);
  const Finding* finding = testing::finding_of(report, "invalid_free");
  ASSERT_NE(finding, nullptr) << report.summary;
  EXPECT_EQ(finding->place.line, 28);
  EXPECT_EQ(finding->hint, "Free it with cudaFree.");
}

}  // namespace
}  // namespace warpjudge
