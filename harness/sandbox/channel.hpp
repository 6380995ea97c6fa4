#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/base/clock.hpp"
#include "harness/base/file_descriptor.hpp"

namespace warpjudge {

struct Message {
  std::string bytes;
  std::vector<FileDescriptor> descriptors;
};

/// Whole messages, with file descriptors, over a socket to another process.
class Channel {
 public:
  explicit Channel(FileDescriptor socket) : socket_(std::move(socket)) {}

  /// False if the other end has gone or the deadline passes.
  bool send(std::string_view bytes, std::span<const FileDescriptor> descriptors = {},
            Clock::time_point deadline = Clock::time_point::max());

  /// Nothing if the other end has gone or the deadline passes.
  std::optional<Message> receive(Clock::time_point deadline = Clock::time_point::max());

 private:
  bool wait_for(short event, Clock::time_point deadline) const;
  bool write(std::string_view bytes, std::span<const FileDescriptor> descriptors,
             Clock::time_point deadline);
  bool read(std::span<char> bytes, std::vector<FileDescriptor>& descriptors,
            Clock::time_point deadline);

  FileDescriptor socket_;
};

}  // namespace warpjudge
