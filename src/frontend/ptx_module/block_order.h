// The engine takes a loop to be the stretch from the target of a backward jump to the last jump to it, and wants
// threads to reach a barrier in the same iteration. A compiler places blocks as it likes, so they are put in an order
// in which that is true: each loop is one stretch that starts at its header, and every other jump goes forwards. The
// loops are those of Havlak's nesting forest. Reordering blocks changes no execution.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/ptx/syntax/body.h"

namespace turnstile::frontend::ir::ptx {

struct Block {
  size_t begin = 0;  // its statements
  size_t end = 0;
  std::optional<uint32_t> next;  // the block that it falls into
  // A compiler gives two nested loops one header if the inner one starts the body of the outer, as a spin may. The
  // blocks up to this one, which have no barrier, jump back to the header as a loop of their own.
  std::optional<uint32_t> endOfInnerLoop;
};

struct BlockOrder {
  std::vector<Block> blocks;  // those that can be reached. The last statement is followed by an empty one.
  std::vector<std::optional<uint32_t>> blockOfLabel;
};

BlockOrder orderBlocks(const Body& body);

// The labels that the statement may jump to.
std::vector<uint32_t> targetsOf(const Body& body, const Statement& statement);

}  // namespace turnstile::frontend::ir::ptx
