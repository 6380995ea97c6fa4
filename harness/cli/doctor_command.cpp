#include "harness/cli/commands.hpp"
#include "harness/cli/flags.hpp"
#include "harness/cli/output.hpp"
#include "harness/judge/checkup.hpp"
#include "harness/report/json.hpp"
#include "harness/report/text.hpp"

namespace warpjudge {

int doctor_command(const Arguments& arguments) {
  Parser parser("runner doctor", "Says what works on this machine, and how to mend the rest.");
  DeviceFlags device(parser);
  Destination destination(parser);
  parser.parse(arguments);
  const DeviceOptions options = device.read();
  destination.open({options.card_profile});

  const Checkup checkup = check_machine(options);
  destination.write(destination.is_json() ? write_json(checkup) : write_text(checkup));
  return checkup.can_grade ? 0 : exit_code(Verdict::judge_error);
}

}  // namespace warpjudge
