#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "harness/judge/grade.hpp"

namespace warpjudge::testing {

bool has_gpu();

/// Options for hadamard on the emulator or a GPU. With a size, only that case runs.
Options hadamard_on(DeviceOptions::Kind device, const std::string& size = "");

/// Grades this text as submit.cu.
Report grade_source(std::string_view source, const Options& options);

/// The first finding of a kind, anywhere in the report; null if there is none.
const Finding* finding_of(const Report& report, std::string_view kind);

::testing::AssertionResult has_verdict(const Report& report, Verdict verdict);

/// For tests that hold on both devices. The GPU's are skipped where there is none.
class OnEachDevice : public ::testing::TestWithParam<DeviceOptions::Kind> {
 protected:
  void SetUp() override;
  bool is_gpu() const { return GetParam() == DeviceOptions::Kind::gpu; }
};

std::string device_label(const ::testing::TestParamInfo<DeviceOptions::Kind>& parameter);

}  // namespace warpjudge::testing

#define WARPJUDGE_ON_EACH_DEVICE(suite)                                                  \
  INSTANTIATE_TEST_SUITE_P(On, suite,                                                    \
                           ::testing::Values(::warpjudge::DeviceOptions::Kind::emulator, \
                                             ::warpjudge::DeviceOptions::Kind::gpu),     \
                           ::warpjudge::testing::device_label)
