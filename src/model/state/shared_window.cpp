#include "model/state/shared_window.h"

#include <algorithm>

#include "model/ir/reachability.h"

namespace turnstile::model {
namespace {

constexpr uint32_t windowBytes = 1U << SharedWindow::placeBits;
constexpr uint32_t rankShift = 24;
constexpr uint32_t maxParts = SharedWindow::nowhere / windowBytes;
// The widest swizzle repeats after so many bytes. A device also keeps the first so many for itself.
constexpr uint32_t spacing = 1024;

}  // namespace

SharedWindow::SharedWindow(const Program& program, FunctionId kernel, uint32_t dynamicBytes) {
  uint64_t start = spacing;
  const auto add = [&](uint32_t index, uint64_t bytes) {
    if (start + bytes > windowBytes) {
      areDisjoint_ = false;
      start = spacing;
    }
    parts_.push_back({index, static_cast<uint32_t>(start)});
    start = (start + bytes + spacing) / spacing * spacing;
  };
  const auto dynamic = static_cast<uint32_t>(program.globals.size());
  add(dynamic, dynamicBytes);
  for (const uint32_t index : findSharedIndices(program, kernel)) {
    // Only the runtime's own variables start initialised, and no device has room for those.
    if (index != dynamic && !program.globals[index].initialized && parts_.size() < maxParts)
      add(index, program.globals[index].size);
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
