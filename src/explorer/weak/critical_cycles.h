// Decides whether a search in which every load takes the last store has covered weak memory too.
//
// An execution that no interleaving gives has a cycle that alternates between two kinds of step: a thread goes from an
// atomic on one location to an atomic on another, and two threads' accesses to one location follow each other. That is
// Shasha and Snir's critical cycle ("Efficient and Correct Execution of Parallel Programs that Share Memory"). Take the
// first access that closes one. All before it is an interleaving, and so is that access with the last store, so the
// search has seen every step of the cycle. Hence it is enough to learn the graph of the steps between locations.
//
// Only contested atomics count: one whose conflicts are all ordered has a single store to read. A cycle is harmless if
// each step has a sequentially consistent fence, or if none of its locations is loose. A location is *loose* if an
// access to it can pass over a store, which an update cannot do to another whose result is used.
//
// The graph only grows, and does not depend on the order in which threads take their steps. So a reduction that lets
// each thread take all its steps in some execution hides no cycle.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/ir/ids.h"

namespace turnstile::explorer {

class CriticalCycles {
 public:
  // What a pass must do. Steps are followed only once there are locations that could form a cycle.
  enum class Need : uint8_t { Locations, Steps, WeakMemory };
  using Node = uint32_t;  // from 1

  // Steps pass from thread to thread through the nodes that are no locations. One that holds a thread back without
  // ordering its accesses is like a location that both threads access.
  enum class Kind : uint8_t { Location, SharedLocation, Unordered, Barrier, Phase, TaskStart, TaskEnd };
  enum class Fence : uint8_t { None, Device, System };

  [[nodiscard]] Need need() const { return need_; }
  void require(Need need) { need_ = std::max(need_, need); }

  Node nodeOf(Kind kind, uint64_t id);
  struct Use {
    bool isLoose = false;
    bool isOfFirstDevice = true;
    // A compare-and-swap is a load only if it can fail on a value that has been replaced. None stands for any value.
    bool replaces = false;
    bool failsToSwap = false;
    std::optional<uint64_t> value;  // that it replaces, or that it expects in vain
  };
  void addUse(Node location, const Use& use);
  void noteUnordered();
  void addStep(Node from, Node to, Fence fence);

 private:
  // The one value seen so far, if there is just one.
  struct Values {
    bool isEmpty = true;
    std::optional<uint64_t> only;

    void add(std::optional<uint64_t> value) {
      only = std::exchange(isEmpty, false) || only == value ? value : std::nullopt;
    }
  };
  struct Vertex {
    bool isLocation = false;
    bool isAccessed = false;
    bool isLoose = false;
    Values replaced;
    Values expected;
    std::map<Node, Fence> next;  // with the weakest fence
    std::vector<Node> previous;
  };

  void judge(Node member);
  std::vector<Node> componentOf(Node member);
  [[nodiscard]] bool isFenced(Fence fence) const { return fence >= (spansSystem_ ? Fence::System : Fence::Device); }
  bool hasUnfencedStepFrom(Node location, const std::vector<Node>& component);

  Need need_ = Need::Locations;
  std::array<std::unordered_map<uint64_t, Node>, model::raw(Kind::TaskEnd) + 1> nodes_;
  std::vector<Vertex> vertices_{1};
  uint32_t accessed_ = 0;
  bool hasLoose_ = false;
  bool hasUnordered_ = false;
  bool spansSystem_ = false;
  uint64_t work_ = 0;
};

}  // namespace turnstile::explorer
