// Linear-scan register allocation. Registers whose live ranges do not overlap share a slot, which keeps frames small.
#include <algorithm>
#include <functional>
#include <limits>
#include <queue>

#include "model/ir/liveness.h"
#include "model/ir/optimizer.h"

namespace turnstile::model {
namespace {

struct Life {
  int64_t first = std::numeric_limits<int64_t>::max();
  int64_t last = -1;
  uint32_t index = 0;

  void include(int64_t at) {
    first = std::min(first, at);
    last = std::max(last, at);
  }
};

std::vector<Life> findLives(const FunctionBody& body, uint32_t parameterCount, const std::vector<OperandList>& lists) {
  std::vector<Life> lives(body.registerCount);
  for (uint32_t i = 0; i < lives.size(); ++i) lives[i].index = i;
  // Parameters start first, so they keep their slots.
  for (uint32_t i = 0; i < parameterCount; ++i) lives[i].include(-1);
  const Liveness liveness(body.code, 0, lists, body.registerCount);
  for (const Liveness::BasicBlock& block : liveness.blocks()) {
    for (const uint32_t index : block.liveIn) lives[index].include(block.begin);
    for (const uint32_t index : block.liveOut) lives[index].include(block.end - 1);
  }
  for (uint32_t at = 0; at < body.code.size(); ++at) {
    const auto include = [&](Operand operand) { lives[operand.index()].include(at); };
    forEachInput(body.code[at], lists, include);
    forEachResult(body.code[at], lists, include);
  }
  std::erase_if(lives, [](const Life& life) { return life.first > life.last; });
  std::ranges::stable_sort(lives, {}, &Life::first);
  return lives;
}

}  // namespace

void allocateRegisters(FunctionBody& body, uint32_t parameterCount, std::vector<OperandList>& lists) {
  using Tenancy = std::pair<int64_t, uint32_t>;  // until when, and which slot
  std::priority_queue<Tenancy, std::vector<Tenancy>, std::greater<>> tenancies;
  std::vector<uint32_t> slotOf(body.registerCount);
  uint32_t slotCount = 0;
  for (const Life& life : findLives(body, parameterCount, lists)) {
    if (!tenancies.empty() && tenancies.top().first < life.first) {
      slotOf[life.index] = tenancies.top().second;
      tenancies.pop();
    } else {
      slotOf[life.index] = slotCount++;
    }
    tenancies.emplace(life.last, slotOf[life.index]);
  }
  const auto rename = [&](Operand& operand) { operand = Operand::ofRegister(slotOf[operand.index()]); };
  for (Instruction& instruction : body.code) {
    forEachInput(instruction, lists, rename);
    forEachResult(instruction, lists, rename);
  }
  body.registerCount = slotCount;
}

}  // namespace turnstile::model
