// Printing. Each lane formats its own text, and the texts come out in the order of the interpreter's schedule.
#include <algorithm>

#include "model/ir/printf_format.h"
#include "model/lanes/block_runner.h"
#include "model/lanes/tuning.h"
#include "model/machine/interruptions.h"

namespace turnstile::model::lanes {

uint64_t BlockRunner::loadForOutput(Lane lane, uint64_t pointer, uint32_t size) {
  scratch_[lane] = pointer;
  const Request request{.addresses = {scratch_.data(), zero_.column(group_)},
                        .size = size,
                        .isAsynchronous = holdsForGroup(issuing_),
                        .instruction = InstructionId{pc_},
                        .site = site()};
  declineUnless(memory_.load(laneRange(lane, 1), request, scratch_.data()));
  return scratch_[lane];
}

std::string BlockRunner::readString(Lane lane, uint64_t pointer, uint64_t limit) {
  std::string text;
  while (text.size() < limit) {
    const uint64_t code = loadForOutput(lane, pointer + text.size(), 1);
    if (code == 0) break;
    text += static_cast<char>(code);
  }
  return text;
}

void BlockRunner::format(const Instruction& instruction) try {
  const std::vector<TypedOperand>& operands = program_.lists[instruction.list].inputs;
  const auto stream = static_cast<int>(uniform(operands[0].operand));
  declineUnless(stream != 0 && program_.rules.characterBytes == 1);
  for (const Lane lane : group_.lanes) {
    uint64_t used = 0;
    ArgumentsFrom arguments([&](const FormatSpecifier& specifier) {
      const uint64_t slot = column(operands[4].operand)[lane] + (8 * used++);
      const uint64_t bits = loadForOutput(lane, slot, specifier.passedType().bytes());
      if (specifier.conversion != 's') return specifier.applyToPassed(bits);
      return specifier.pad(readString(lane, bits, specifier.precision ? *specifier.precision : UINT64_MAX));
    });
    std::string text = formatText(readString(lane, column(operands[3].operand)[lane], UINT64_MAX), arguments);
    declineUnless((effects_->outputBytes += text.size() + sizeof(Printed)) <= tuning::maxBytesOfJournals);
    scratch_[lane] = text.size();
    printed_.push_back({(roundOfLane_[lane] * maxLanes) + lane, stream, std::move(text)});
  }
  if (instruction.result.exists()) copyColumn(group_.lanes, at(instruction.result).overwrite(group_), scratch_.data());
} catch (const Unmodelled&) {
  throw Declined();
}

void BlockRunner::flushOutput() {
  if (printed_.empty()) return;
  std::ranges::stable_sort(printed_, {}, &Printed::turn);
  for (Printed& each : printed_) effects_->output.emplace_back(each.stream, std::move(each.text));
  printed_.clear();
}

}  // namespace turnstile::model::lanes
