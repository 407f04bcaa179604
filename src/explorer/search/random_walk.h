// Random walks: single executions with random choices, for `verify run` and beside a search.
//
// A depth-first search is slow to vary its first choices. Walks find shallow violations sooner, and they meet conflicts
// before much has been searched without those scheduling points. A walk is a real execution, so its violations count,
// but it never adds to a proof. The seeds are fixed, so a check repeats exactly.
#pragma once

#include <random>
#include <vector>

#include "explorer/check.h"
#include "explorer/search/pass.h"

namespace turnstile::explorer {

class Walk final : Pass {
 public:
  struct Plan {
    uint64_t seed = 0;
    uint64_t maxSteps = UINT64_MAX;
    uint64_t maxMoves = UINT64_MAX;
    uint64_t maxDecisions = UINT64_MAX;
    bool stopsWithinMove = false;       // at `maxSteps`, by throwing Restart
    bool takesTurns = false;            // no thread moves twice before all have moved once
    std::optional<ThreadId> straggler;  // moves only when no other thread can
    OutputSink output;                  // none for a walk beside a search
  };

  Walk(Workspace& workspace, ResultBuilder& results, Plan plan);
  // Stops early if the scheduling points call for a restart.
  void run();
  [[nodiscard]] uint64_t moveCount() const { return moves_.size(); }
  [[nodiscard]] Trail trail() const override { return {.moves = moves_}; }

 private:
  void printed(int stream, std::string_view text) override;
  void stillRunning() override;
  std::optional<ThreadId> pickThread();
  [[nodiscard]] bool mayMove(ThreadId id);
  uint32_t below(size_t count) { return static_cast<uint32_t>(random_() % count); }

  Plan plan_;
  std::mt19937_64 random_;
  uint32_t stickiness_;  // out of 16: how often the thread that moved last goes on
  std::vector<model::Move> moves_;
  std::vector<ThreadId> pool_;
  std::vector<ThreadId> disabled_;  // since the last move that had an effect
};

// The walks beside one search. Those of different series have different seeds.
class RandomWalks {
 public:
  RandomWalks(Workspace& workspace, ResultBuilder& results, uint32_t series = 0)
      : workspace_(&workspace), results_(&results), seed_(uint64_t{series} << 32U) {}
  // Spends a share of the steps that the search has taken so far.
  void run(uint64_t stepsSearched);
  // One walk to the end of a program with very many threads, which the search would reach only after saving all of them
  // for each of their moves.
  void dive();
  // One walk for each thread that may come late to a barrier, which is unlikely to happen by chance.
  void delayStragglers(uint64_t stepsSearched);
  // One walk that may be much longer than the search so far.
  void runToTheEnd();

 private:
  Workspace* workspace_;
  ResultBuilder* results_;
  uint64_t seed_;
};

}  // namespace turnstile::explorer
