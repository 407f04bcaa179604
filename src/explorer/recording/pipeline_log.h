// Which asynchronous accesses of a timeline are in flight, and in which phase each counting barrier is.
//
// The machine makes such an access at once. For the program it is complete only after a wait for its group, or for the
// phase that counts it. Accesses are known here by the numbers of their steps.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <vector>

#include "model/state/state.h"

namespace turnstile::explorer {

struct BarrierPhase {
  uint32_t buffer = 0;
  uint32_t offset = 0;
  uint32_t phase = 0;

  friend auto operator<=>(const BarrierPhase&, const BarrierPhase&) = default;
};

class PipelineLog {
 public:
  using Steps = std::vector<uint64_t>;

  void issue(model::ThreadId thread, model::AsyncQueue queue, bool reads, uint64_t step);
  // These two give the accesses that are complete now.
  Steps order(model::ThreadId thread, model::AsyncOrder order, uint32_t groupsLeft);
  Steps await(uint32_t buffer, uint32_t offset);

  [[nodiscard]] BarrierPhase phaseOf(uint32_t buffer, uint32_t offset) const;
  // Gives the accesses that the barrier's present phase counts from now on.
  Steps arrive(const model::Thread& thread, uint32_t buffer, uint32_t offset, model::Arrival arrival, bool endsPhase);
  void forget(model::ThreadId thread) { queues_.erase(thread); }

 private:
  struct Access {
    uint64_t step = 0;
    uint32_t group = 0;
    bool reads = false;
    bool isCounted = false;  // by a phase
  };
  struct Queue {
    std::deque<Access> accesses;
    uint32_t commits = 0;
  };
  struct Barrier {
    uint32_t phase = 0;
    Steps counted;  // by this phase
    Steps ended;    // by earlier ones, which nobody has waited for yet
  };

  std::map<model::ThreadId, std::map<model::AsyncQueue, Queue>> queues_;
  std::map<std::pair<uint32_t, uint32_t>, Barrier> barriers_;
};

}  // namespace turnstile::explorer
