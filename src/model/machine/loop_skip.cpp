#include "model/machine/loop_skip.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "model/machine/interruptions.h"
#include "model/state/pointer.h"
#include "model/state/state.h"

namespace turnstile::model {

std::optional<LoopSkip> LoopSkip::of(const Sample& sample, const Program& program) {
  const auto given = sample.given.find(skipInput);
  if (given == sample.given.end()) return std::nullopt;
  std::istringstream in(given->second);
  LoopSkip skip{.block = {0, 0, 0}};
  in >> skip.iterations >> skip.head >> skip.site >> skip.rank >> skip.block[0] >> skip.block[1] >> skip.block[2];
  if (!in || std::max(skip.head, skip.site) >= program.code.size()) return std::nullopt;
  const Function& function =
      program.functions[raw(program.functionAt(InstructionId{static_cast<uint32_t>(skip.head)}))];
  for (Change change; in >> change.index >> change.from >> change.to >> change.isOffset;) {
    if (change.index >= function.registerCount) return std::nullopt;
    skip.changes.push_back(change);
  }
  return skip;
}

std::string LoopSkip::text() const {
  std::string text = fmt::format("{} {} {} {} {}", iterations, head, site, rank, fmt::join(block, " "));
  for (const Change& change : changes)
    text += fmt::format(" {} {} {} {:d}", change.index, change.from, change.to, change.isOffset);
  return text;
}

void LoopSkip::apply(Thread& thread, const std::string& threadName) const {
  const std::vector own{thread.locate(Coordinate::BlockX), thread.locate(Coordinate::BlockY),
                        thread.locate(Coordinate::BlockZ)};
  const auto holds = [&](const Change& change) {
    const Value value = thread.frame()[change.index];
    return value.isConcrete() &&
           (change.isOffset ? static_cast<uint64_t>(int64_t{offsetPart(value.bits)}) : value.bits) == change.from;
  };
  if (own != block || thread.locate(Coordinate::Rank) != rank || !std::ranges::all_of(changes, holds)) return;
  if (iterations == 0) {
    throw Fault(ViolationKind::Deadlock,
                threadName + " never leaves this loop, whose counter wraps round without reaching the bound");
  }
  for (const Change& change : changes) {
    Value& value = thread.frame()[change.index];
    value =
        Value::of(change.isOffset ? advance(value.bits, static_cast<int64_t>(change.to - change.from), 1) : change.to);
  }
}

}  // namespace turnstile::model
