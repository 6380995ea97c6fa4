# shellcheck shell=bash
# Where things are, and how set-up speaks.

root=$(readlink -f "${BASH_SOURCE[0]}")
root=${root%/scripts/lib/*}
readonly build=$root/build

say() { echo "setup: $*" >&2; }

# Exit status 3 is judge_error: the machine's fault, never a submission's.
fail() {
  say "$@"
  exit 3
}

# One job a core, but no more than one for each GiB, since WSL2 and containers often have many
# cores and little memory.
job_count() {
  local cores gibibytes
  cores=$(nproc)
  gibibytes=$(awk '/^MemTotal:/ { print int($2 / 1048576) }' /proc/meminfo)
  ((gibibytes >= 1)) || gibibytes=1
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((cores < gibibytes ? cores : gibibytes))}"
}

# Holds the build folder until this process ends.
lock_build_folder() {
  if ! { mkdir -p "$build" && touch "$build/setup.lock"; }; then
    fail "cannot write to $build. If root made it, remove it and run this again."
  fi
  exec 9>"$build/setup.lock"
  flock --nonblock 9 && return
  say "waiting for another set-up to finish"
  flock 9
}
