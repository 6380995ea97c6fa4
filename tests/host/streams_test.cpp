// Plays each scene in data/streams, interpreted and natively.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/base/limits.hpp"
#include "harness/base/strings.hpp"
#include "harness/compile/folder.hpp"
#include "harness/compile/native/tools.hpp"
#include "harness/emulator/emulator.hpp"
#include "harness/judge/run/program_runner.hpp"
#include "tests/support/files.hpp"
#include "tests/support/grading.hpp"
#include "tests/support/rig.hpp"

namespace warpjudge::testing {
namespace {

struct Scene {
  std::string name;
  /// 0 where there is no such mark.
  int here = 0;
  int first = 0;
};

std::string scene_file(const std::string& name) {
  return read_file(test_path("host/data/streams/" + name), limits::source_bytes);
}

std::vector<Scene> scenes_in(const std::string& source) {
  std::vector<Scene> scenes;
  int number = 0;
  for (const std::string_view line : split(source, '\n')) {
    ++number;
    if (line.starts_with("SCENE(")) scenes.push_back({std::string(between(line, "(", ")"))});
    if (line.ends_with("// here")) scenes.back().here = number;
    if (line.ends_with("// first")) scenes.back().first = number;
  }
  return scenes;
}

void expect_outcome(const Scene& scene, const Run& run) {
  static const std::map<std::string, FindingKind> kinds{
      {"race", FindingKind::data_race},
      {"doubt", FindingKind::missing_wait},
      {"timer", FindingKind::timer_stopped_early}};
  SCOPED_TRACE(scene.name + ": " + run.output + describe(run.findings));
  const std::string start = scene.name.substr(0, scene.name.find('_'));
  EXPECT_EQ(verdict_of(run.findings), start == "race" ? Verdict::data_race : Verdict::accepted);
  ASSERT_EQ(run.findings.size(), start == "clean" ? 0 : 1);
  if (start == "clean") return;
  const Finding& finding = run.findings.front();
  EXPECT_EQ(finding.kind, kinds.at(start));
  EXPECT_EQ(finding.place.line, scene.here);
  if (scene.first == 0) return;
  EXPECT_EQ(finding.related.value_or(Place()).line, scene.first);
  EXPECT_THAT(finding.message, ::testing::HasSubstr(fmt::format("on line {} may", scene.first)));
}

TEST(Scenes, GetTheirFindingsWhenInterpreted) {
  // The one launcher that a Solution calls plays whichever scene it is asked for.
  std::string source = scene_file("scenes.cuh");
  const std::vector<Scene> scenes = scenes_in(source);
  source += "void play(int scene) {\n";
  for (std::size_t i = 0; i < scenes.size(); ++i)
    source += fmt::format("  if (scene == {}) {}();\n", i, scenes[i].name);
  source += "}\n";
  WorkMeter meter;
  const std::unique_ptr<Device> device = open_emulator({.meter = &meter});
  const Build build = source_builder({})->build({{{"scenes.cu", source}}});
  ASSERT_TRUE(build.has_succeeded() && !build.is_native) << describe(build.program.findings);
  const auto entry = std::ranges::find(build.program.declarations, "play", &Declaration::name);
  Solution solution(*device, {build.program, *entry, device->card(), 1 << 20}, meter);
  for (std::size_t i = 0; i < scenes.size(); ++i)
    expect_outcome(scenes[i], solution.run({}, std::array{CallArgument{.bits = i}}, {}, false));
}

using NativeScenes = OnEachDevice;
WARPJUDGE_ON_EACH_DEVICE(NativeScenes);

TEST_P(NativeScenes, GetTheirFindings) {
  if (!missing_build_tool(true).empty()) GTEST_SKIP() << "this machine cannot build programs";
  const Options options{.device = {.kind = GetParam()}};
  Machine machine(options.device);
  const std::unique_ptr<Builder> builder = make_builder(options);
  const Build build = builder->build({read_folder(test_path("host/data/streams")).files,
                                      {},
                                      machine.session().card().architecture});
  ASSERT_TRUE(build.has_succeeded()) << build.log;
  ProgramRunner runner(machine, build, 1 << 20, true);
  const auto succeeds = [](const warpjudge::Run& run) { return run.exit_status == 0; };
  for (const char* file : {"scenes.cuh", "main.cu"}) {
    for (const Scene& scene : scenes_in(scene_file(file))) {
      double seconds = 20;
      const warpjudge::Run run = runner.run({{"./streams", scene.name}}, succeeds, seconds);
      EXPECT_EQ(run.exit_status, 0) << scene.name << ": " << run.output;
      expect_outcome(scene, run);
    }
  }
}

TEST(StreamsOnAGpu, OverlapWhereTheyMayAndAreAllTimed) {
  if (!has_gpu()) GTEST_SKIP() << "this machine has no GPU";
  constexpr double kernel_us = 200;
  for (const std::string order :
       {"same_stream", "not_at_all", "by_event", "by_host", "by_default_stream"}) {
    Options options = hadamard_on(DeviceOptions::Kind::gpu, "64x64");
    options.defines = {"ORDER=" + order};
    const Report report = grade_file(test_path("host/data/overlap.cu"), options);
    ASSERT_TRUE(has_verdict(report, Verdict::accepted));
    const double least_us = order == "not_at_all" ? kernel_us : 2 * kernel_us;
    EXPECT_NEAR(report.performance.value().cases.at(0).median_us, least_us + 20, 22) << order;
  }
}

}  // namespace
}  // namespace warpjudge::testing
