#include "model/state/shared_window.h"

#include <algorithm>

#include "model/ir/reachability.h"
#include "model/ir/shared_layout.h"

namespace turnstile::model {
namespace {

constexpr uint32_t windowBytes = 1U << SharedWindow::placeBits;
constexpr uint32_t rankShift = 24;
constexpr uint32_t maxParts = SharedWindow::nowhere / windowBytes;
// A device keeps the first so many bytes for itself.
constexpr uint32_t spacing = widestSwizzle;

}  // namespace

// Tensor copies and matrix descriptors depend on where a tile lies within the period of a swizzle. In a program that
// has them, a static variable has only the alignment that it is sure of, and the dynamic part follows the static ones.
SharedWindow::SharedWindow(const Program& program, FunctionId kernel, uint32_t dynamicBytes) {
  const auto dynamic = static_cast<uint32_t>(program.globals.size());
  std::vector<uint32_t> variables = findSharedIndices(program, kernel);
  // Only the runtime's own variables start initialised, and no device has room for those.
  std::erase_if(variables, [&](uint32_t index) { return index == dynamic || program.globals[index].initialized; });
  const bool hasTiles = usesAsyncProxy(program);
  uint64_t start = spacing;
  const auto add = [&](uint32_t index, uint64_t bytes, uint64_t place) {
    const uint64_t inPeriod = hasTiles ? place % widestSwizzle : 0;
    if (start + inPeriod + bytes > windowBytes) {
      areDisjoint_ = false;
      start = spacing;
    }
    parts_.push_back({index, static_cast<uint32_t>(start + inPeriod)});
    start = (start + inPeriod + bytes + spacing) / spacing * spacing;
  };
  uint64_t staticBytes = 0;
  for (const uint32_t index : variables) staticBytes += program.globals[index].size;
  const uint32_t alignment = findDynamicAlignment(program, kernel);
  add(dynamic, dynamicBytes, alignment == 0 ? 0 : (staticBytes + alignment - 1) / alignment * alignment);
  for (const uint32_t index : variables) {
    const Global& global = program.globals[index];
    if (parts_.size() < maxParts) add(index, global.size, program.variables[raw(global.variable)].alignment);
  }
}

std::optional<uint32_t> SharedWindow::addressOf(Place place) const {
  const auto part = std::ranges::find(parts_, place.index, &Part::index);
  if (part == parts_.end()) return std::nullopt;
  if (std::abs(int64_t{place.offset}) >= windowBytes) return nowhere;
  const auto number = static_cast<uint32_t>(part - parts_.begin());
  return (place.rank << rankShift) + (number * windowBytes) + part->start + static_cast<uint32_t>(place.offset);
}

std::optional<SharedWindow::Place> SharedWindow::placeOf(uint32_t address) const {
  const uint32_t number = address % (1U << rankShift) / windowBytes;
  if (number >= parts_.size()) return std::nullopt;
  const Part& part = parts_[number];
  return Place{part.index, static_cast<int32_t>((address % windowBytes) - part.start), address >> rankShift};
}

std::optional<SharedWindow::Place> SharedWindow::nearestPlace(uint32_t address) const {
  if (!areDisjoint_) return std::nullopt;
  const Part& part = *std::prev(std::ranges::upper_bound(parts_.begin() + 1, parts_.end(), address, {}, &Part::start));
  return Place{part.index, static_cast<int32_t>(address - part.start)};
}

}  // namespace turnstile::model
