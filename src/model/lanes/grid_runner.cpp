#include "model/lanes/grid_runner.h"

#include <deque>

#include "model/lanes/block_runner.h"
#include "model/lanes/tuning.h"

namespace turnstile::model::lanes {
namespace {

struct Member {
  Member(const Launch& launch, Names& names, uint32_t block)
      : runner(launch.code.program(), launch.task.shape().block) {
    const ThreadId first = launch.task.name->threads[block * launch.task.shape().blockSize()];
    for (const uint32_t index : launch.sharedIndices) sharedObjects.push_back(names.sharedObject(first, index));
  }

  BlockRunner runner;
  std::vector<ObjectId> sharedObjects;
};

}  // namespace

GridRun runGrid(const Launch& launch, Names& names, const CommitPart& commit, const std::function<void()>& poll) {
  const uint32_t blocks = launch.task.shape().blockCount();
  if (blocks > tuning::maxBlocksOfAGrid) return GridRun::NotBegun;
  std::deque<Member> members;
  Effects effects;
  GridRun failure = GridRun::NotBegun;
  for (uint32_t block = 0;; block = (block + 1) % blocks) {
    const bool begins = block == members.size();
    Member& member = begins ? members.emplace_back(launch, names, block) : members[block];
    BlockRunner& runner = member.runner;
    if (!(begins ? runner.run(launch, {block, member.sharedObjects}, effects, poll) : runner.runOn(effects, poll)))
      return failure;
    const bool hasFinished = runner.placeInGrid().empty();
    // Blocks that never meet are better run one by one.
    if (hasFinished && failure == GridRun::NotBegun) return failure;
    const bool isLast = block + 1 == blocks;
    if (runner.placeInGrid() != members.front().runner.placeInGrid() || !commit(block, effects, isLast && !hasFinished))
      return failure;
    if (isLast && hasFinished) return GridRun::Finished;
    failure = GridRun::Abandoned;
  }
}

}  // namespace turnstile::model::lanes
