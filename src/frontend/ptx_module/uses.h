// Follows each address backwards, through calls too, to the parameters and variables that it is made from. That tells
// which arguments of a kernel are pointers, and what their buffers hold. A wrong `Sure` would make a buffer of a
// number and leave its other values untried, so any doubt on the way makes it `Maybe`.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "frontend/ptx_module/holdings.h"
#include "frontend/ptx_module/reach.h"

namespace turnstile::frontend::ir::ptx {

// A scalar, as the instructions treat it.
struct Element {
  enum class Sort : uint8_t { Unknown, Fraction, Integer, Pointer };  // Unknown bits may be several smaller scalars
  uint32_t bytes = 0;                                                 // 0 if nothing is accessed
  Sort sort = Sort::Unknown;

  friend bool operator==(Element, Element) = default;
};

struct Use {
  enum class AsAddress : uint8_t { Never, Maybe, Sure };
  AsAddress asAddress = AsAddress::Never;
  bool mayBeWritten = false;  // what it points to
  Element pointee;
  bool pointeeHasNumbers = false;           // beside any pointers
  bool pointeeHasUnplacedPointers = false;  // which are loaded at offsets that are not constant

  friend bool operator==(const Use&, const Use&) = default;
};

// A scalar argument of a kernel, or a member of a structure that the kernel loads.
struct SlotUse {
  Element value;
  Use use;
  bool isComputedWith = false;  // in a way that a pointer is not
};

class Uses {
 public:
  // `holdings` are those of the functions that are reached.
  Uses(const Module& module, const Reach& reach, const std::map<const Function*, Holdings>& holdings);

  [[nodiscard]] Use of(const Variable& variable) const;
  // Where pointers are loaded from it. Nothing if such a place is not constant.
  [[nodiscard]] std::optional<std::set<uint64_t>> pointerOffsetsOf(const Variable& variable) const;
  [[nodiscard]] Use of(const Function& function, uint32_t id) const { return uses_[firstNodes_.at(&function) + id]; }
  [[nodiscard]] Element valueOf(const Function& function, uint32_t id) const;
  [[nodiscard]] std::map<Slot, SlotUse> slotsOf(const Function& kernel) const;

 private:
  class Builder;
  using Node = uint32_t;
  struct Member {
    Node node = 0;
    uint32_t bytes = 0;
  };

  [[nodiscard]] Element elementAt(Node node, uint32_t bytes) const;

  std::map<const Function*, Node> firstNodes_;  // of its registers
  std::map<const Variable*, Node> variables_;
  std::map<const Function*, std::map<Slot, Member>> members_;
  std::map<const Variable*, std::set<uint64_t>> pointerOffsets_;
  std::vector<Use> uses_;
  std::vector<uint8_t> operations_;  // that each node, or a copy of it, takes part in
};

}  // namespace turnstile::frontend::ir::ptx
