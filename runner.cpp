#include "harness/cli/commands.hpp"

int main(int argc, char** argv) { return warpjudge::run_command({argv + 1, argv + argc}); }
