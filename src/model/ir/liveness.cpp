#include "model/ir/liveness.h"

#include <algorithm>
#include <utility>

namespace turnstile::model {

std::vector<bool> findBlockStarts(std::span<const Instruction> code, uint32_t base) {
  std::vector<bool> starts(code.size() + 1);
  starts[0] = true;
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i].hasTarget()) starts[code[i].x - base] = true;
    if (code[i].hasTarget() || !code[i].fallsThrough()) starts[i + 1] = true;
  }
  return starts;
}

Liveness::Liveness(std::span<const Instruction> code, uint32_t base, const std::vector<OperandList>& lists,
                   uint32_t registerCount)
    : code_(code), lists_(&lists), registerCount_(registerCount) {
  const std::vector<bool> starts = findBlockStarts(code, base);
  for (uint32_t i = 0; i < code.size(); ++i) {
    if (starts[i]) blocks_.push_back({i, i});
    blocks_.back().end = i + 1;
  }
  for (BasicBlock& block : blocks_) {
    const Instruction& last = code[block.end - 1];
    if (last.hasTarget()) block.successors.push_back(blockOf(last.x - base));
    if (last.fallsThrough() && block.end < code.size()) block.successors.push_back(blockOf(block.end));
  }
  findLiveRanges();
}

// Each register is followed backwards from the blocks that read it to those that write it.
void Liveness::findLiveRanges() {
  constexpr uint32_t none = UINT32_MAX;
  struct Mention {
    uint32_t block;
    uint32_t next;  // of the same register
    bool isRead;
  };
  std::vector<Mention> mentions;  // the first in each block
  std::vector<uint32_t> latest(registerCount_, none);
  std::vector<std::vector<uint32_t>> predecessors(blocks_.size());
  for (uint32_t block = 0; block < blocks_.size(); ++block) {
    const auto mention = [&](Operand operand, bool isRead) {
      uint32_t& earlier = latest[operand.index()];
      if (earlier != none && mentions[earlier].block == block) return;
      mentions.push_back({block, earlier, isRead});
      earlier = static_cast<uint32_t>(mentions.size() - 1);
    };
    for (uint32_t i = blocks_[block].begin; i < blocks_[block].end; ++i) {
      forEachInput(code_[i], *lists_, [&](Operand input) { mention(input, true); });
      forEachResult(code_[i], *lists_, [&](Operand result) { mention(result, false); });
    }
    for (const uint32_t successor : blocks_[block].successors) predecessors[successor].push_back(block);
  }
  std::vector<uint32_t> settledFor(blocks_.size(), none);  // the register of which it is known whether it is live in
  std::vector<uint32_t> work;
  for (uint32_t index = 0; index < registerCount_; ++index) {
    for (uint32_t at = latest[index]; at != none; at = mentions[at].next) {
      settledFor[mentions[at].block] = index;
      if (mentions[at].isRead) work.push_back(mentions[at].block);
    }
    while (!work.empty()) {
      const uint32_t block = work.back();
      work.pop_back();
      blocks_[block].liveIn.push_back(index);
      for (const uint32_t before : predecessors[block]) {
        std::vector<uint32_t>& liveOut = blocks_[before].liveOut;
        if (liveOut.empty() || liveOut.back() != index) liveOut.push_back(index);
        if (std::exchange(settledFor[before], index) != index) work.push_back(before);
      }
    }
  }
}

uint32_t Liveness::blockOf(uint32_t index) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(blocks_, index, {}, &BasicBlock::end) - blocks_.begin());
}

Liveness::Registers Liveness::liveBefore(uint32_t index) const {
  const BasicBlock& block = blocks_[blockOf(index)];
  Registers live(registerCount_);
  for (const uint32_t each : block.liveOut) live.set(each);
  for (uint32_t i = block.end; i-- > index;) stepBack(code_[i], live);
  return live;
}

void Liveness::stepBack(const Instruction& instruction, Registers& live) const {
  forEachResult(instruction, *lists_, [&](Operand result) { live.reset(result.index()); });
  forEachInput(instruction, *lists_, [&](Operand input) { live.set(input.index()); });
}

}  // namespace turnstile::model
