#include "harness/problem/catalog.hpp"

#include <algorithm>

#include "tests/problem/loading.hpp"
#include "tests/support/files.hpp"

namespace warpjudge::testing {
namespace {

TEST(Catalog, AFolderComesFirstAndHidesBundledFiles) {
  const ScratchFolder folder;
  const std::string own = folder.write("hadamard.json", "A = 1, B = 1, C = 1");
  folder.write("notes.txt", "");
  const std::vector<std::string> files = problem_files(folder.path());
  EXPECT_EQ(files.front(), own);
  EXPECT_EQ(files.size(), problem_files("").size());
  EXPECT_EQ(find_problem("Hadamard", folder.path()), own);
  EXPECT_EQ(find_problem(own, ""), own);
}

TEST(Catalog, FindsNamesAndAliasesPastABrokenFile) {
  const ScratchFolder folder;
  folder.write("broken.json", "{");
  const std::string own =
      folder.write("week1.json", vector_problem("name: mine, aliases: [matadd]"));
  EXPECT_EQ(find_problem("mine", folder.path()), own);
  EXPECT_EQ(find_problem("matadd", folder.path()), own);
  EXPECT_TRUE(has(request_error([&] { find_problem("zzz", folder.path()); }), "broken.json:1:1"));
  folder.write("week2.json", vector_problem("name: mine"));
  EXPECT_TRUE(has(request_error([&] { find_problem("mine", folder.path()); }), "could mean"));
}

TEST(Catalog, SaysWhatIsMissing) {
  EXPECT_TRUE(
      has(request_error([] { find_problem("hadamrd", ""); }), "Did you mean \"hadamard\"?"));
  EXPECT_TRUE(
      has(request_error([] { find_problem("none.json", ""); }), "no problem file none.json"));
  const ScratchFolder folder;
  EXPECT_TRUE(has(request_error([&] { problem_files(folder.path() + "/none"); }), "cannot list"));
}

}  // namespace
}  // namespace warpjudge::testing
