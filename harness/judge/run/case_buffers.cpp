#include "harness/judge/run/case_buffers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "harness/base/error.hpp"
#include "harness/judge/answers/room.hpp"

namespace warpjudge {

CaseBuffers::CaseBuffers(AnswerKey& answer_key, Worker& worker, bool try_sharing, bool has_pages)
    : answer_key_(answer_key), worker_(worker) {
  for (const AnswerKey::Buffer& buffer : answer_key.buffers())
    request_.bindings.push_back(buffer.binding);
  if (has_pages && worker.bind({.bindings = request_.bindings, .keeps_pages = true}, {})) return;
  if (try_sharing && share()) return;

  // The files, and an input that is read back beside its file.
  require_memory(answer_key.staged(), 2 * static_cast<double>(answer_key.staged().bytes));
  request_.is_copied = true;
  std::vector<FileDescriptor> files;
  for (const Binding& binding : request_.bindings) {
    files.push_back(create_memory_file(binding.spec.bytes));
    copies_.emplace_back(files.back(), binding.spec.bytes);
  }
  if (!worker.bind(request_, files)) {
    throw NoRoom("the device has no room for the case's buffers");
  }
}

bool CaseBuffers::share() {
  std::vector<FileDescriptor> files;
  for (const AnswerKey::Buffer& buffer : answer_key_.buffers()) {
    files.push_back(answer_key_.device().share(buffer.address));
    if (!files.back()) return false;
  }
  return worker_.bind(request_, files);
}

void CaseBuffers::send() {
  if (is_shared()) return;
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    answer_key_.device().read(answer_key_.buffers()[i].address, copies_[i].bytes());
  }
  worker_.copy({.to_device = true});
}

std::vector<Finding> CaseBuffers::receive() {
  if (is_shared()) return answer_key_.device().take_findings();
  worker_.copy({.to_device = false});
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    const AnswerKey::Buffer& buffer = answer_key_.buffers()[i];
    const BufferSpec& spec = buffer.binding.spec;
    const std::span<const std::byte> after = copies_[i].bytes();
    if (!spec.read_only) {
      answer_key_.device().write(buffer.address, after);
      continue;
    }
    const Array before = answer_key_.download(buffer);
    if (after.empty() || std::memcmp(after.data(), before.bytes.data(), after.size()) == 0)
      continue;
    const auto changed = std::ranges::mismatch(after, before.bytes).in1 - after.begin();
    findings.push_back({.verdict = Verdict::memory_error,
                        .kind = FindingKind::write_to_input,
                        .message = fmt::format("a kernel wrote {0}[{1}], but {0} is an input",
                                               spec.name, changed / spec.element_bytes)});
  }
  return findings;
}

}  // namespace warpjudge
