// Says what each thread of a deadlock waits for.
//
// For a thread that spins, or stands at a false guard, that is found by experiment. The thread runs alone from the last
// state, which shows what its loop reads. Then other values are written there, one at a time, and the nearest with
// which it leaves the loop is reported. Only the wording of the report depends on this.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "explorer/recording/stream_log.h"
#include "explorer/search/execution.h"

namespace turnstile::explorer {

class HangExplainer {
 public:
  HangExplainer(Workspace& workspace, Execution& execution, const ValuePrinter& values, StreamLog& streams)
      : workspace_(&workspace), execution_(&execution), values_(&values), streams_(&streams) {}

  // The execution must be in the deadlock. Experiments need its Director to call the next two.
  void explain(std::vector<model::ThreadLocation>& locations, bool mayExperiment);

  [[nodiscard]] bool isExperimenting() const { return subject_.has_value(); }
  bool allows(const model::Thread& thread);
  void accessed(const ObservedAccess& access);

 private:
  [[nodiscard]] std::string absentFromBarrier(const model::Thread& waiter) const;
  std::optional<std::string> explainSpin(StateKey end, model::ThreadId thread);
  bool staysInLoop(model::ThreadId thread);
  std::optional<model::Value> valueThatReleases(StateKey end, const ObservedAccess& read);
  [[nodiscard]] std::vector<uint64_t> candidatesFor(const model::Thread& thread, model::Type type, uint64_t now) const;

  Workspace* workspace_;
  Execution* execution_;
  const ValuePrinter* values_;
  StreamLog* streams_;

  std::optional<model::ThreadId> subject_;
  bool isLearning_ = false;
  bool hasLeft_ = false;
  uint32_t operationsLeft_ = 0;
  std::set<uint32_t> loop_;  // the places of its shared operations
  std::vector<ObservedAccess> reads_;
  bool hasAccessed_ = false;
};

}  // namespace turnstile::explorer
