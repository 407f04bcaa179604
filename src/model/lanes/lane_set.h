// Some of the threads of one block, by rank.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <exception>
#include <numeric>
#include <span>

namespace turnstile::model::lanes {

using Lane = uint16_t;
inline constexpr uint32_t maxLanes = 1024;

// The block does something that is left to the ordinary interpreter. That includes all that may be a finding.
struct Declined : std::exception {};

inline void declineUnless(bool isRegular) {
  if (!isRegular) [[unlikely]] {
    throw Declined();
  }
}

// Rising and never empty.
using Selection = std::span<const Lane>;

inline constexpr auto everyLane = [] {
  std::array<Lane, maxLanes> all{};
  std::iota(all.begin(), all.end(), Lane{0});
  return all;
}();

constexpr Selection laneRange(size_t first, size_t count) { return Selection(everyLane).subspan(first, count); }
constexpr bool isRange(Selection lanes) { return size_t{lanes.back()} - lanes.front() + 1 == lanes.size(); }

struct LaneSet {
  static constexpr uint32_t wordBits = 64;
  std::array<uint64_t, maxLanes / wordBits> words{};

  static LaneSet firstOf(uint32_t size) {
    LaneSet set;
    for (uint32_t word = 0; word < size / wordBits; ++word) set.words[word] = UINT64_MAX;
    if (size % wordBits != 0) set.words[size / wordBits] = (uint64_t{1} << size % wordBits) - 1;
    return set;
  }

  static LaneSet of(Selection lanes) {
    if (isRange(lanes)) return firstOf(lanes.back() + 1) - firstOf(lanes.front());
    LaneSet set;
    for (const Lane lane : lanes) set.add(lane);
    return set;
  }

  [[nodiscard]] bool contains(uint32_t lane) const { return (words[lane / wordBits] >> lane % wordBits & 1U) != 0; }
  void add(uint32_t lane) { words[lane / wordBits] |= uint64_t{1} << lane % wordBits; }
  [[nodiscard]] bool isEmpty() const {
    uint64_t any = 0;
    for (const uint64_t word : words) any |= word;
    return any == 0;
  }
  [[nodiscard]] uint32_t count() const {
    uint32_t total = 0;
    for (const uint64_t word : words) total += word == 0 ? 0 : std::popcount(word);
    return total;
  }

  LaneSet& operator|=(const LaneSet& other) {
    for (size_t word = 0; word < words.size(); ++word) words[word] |= other.words[word];
    return *this;
  }
  LaneSet& operator-=(const LaneSet& other) {
    for (size_t word = 0; word < words.size(); ++word) words[word] &= ~other.words[word];
    return *this;
  }
  friend LaneSet operator-(LaneSet set, const LaneSet& other) { return set -= other; }
  friend LaneSet operator&(const LaneSet& set, const LaneSet& other) { return set - (set - other); }
  friend bool operator==(const LaneSet&, const LaneSet&) = default;

  // Of a set that is not empty. `room` holds the result unless it is a range.
  Selection list(std::array<Lane, maxLanes>& room) const {
    uint32_t first = maxLanes;
    uint32_t end = 0;
    for (uint32_t word = 0; word < words.size(); ++word) {
      if (words[word] == 0) continue;
      if (end == 0) first = (word * wordBits) + std::countr_zero(words[word]);
      end = (word * wordBits) + std::bit_width(words[word]);
    }
    const uint32_t size = count();
    if (end - first == size) return laneRange(first, size);
    Lane* next = room.data();
    for (uint32_t word = first / wordBits; word * wordBits < end; ++word) {
      for (uint64_t rest = words[word]; rest != 0; rest &= rest - 1)
        *next++ = static_cast<Lane>((word * wordBits) + std::countr_zero(rest));
    }
    return {room.data(), size};
  }
};

}  // namespace turnstile::model::lanes
