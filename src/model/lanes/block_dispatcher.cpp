#include "model/lanes/block_dispatcher.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "model/lanes/block_runner.h"
#include "model/lanes/tuning.h"
#include "model/state/pointer.h"

namespace turnstile::model::lanes {
namespace {

constexpr std::chrono::microseconds pollInterval(50);

// Hands out the blocks of a batch in order. The batch may be cut short at any time.
class Queue {
 public:
  explicit Queue(uint32_t size) : end_(size) {}

  uint32_t take() { return next_++; }
  [[nodiscard]] uint32_t end() const { return end_; }
  void cut(uint32_t end) {
    for (uint32_t present = end_; end < present && !end_.compare_exchange_weak(present, end);) {
    }
  }
  void noteBytes(size_t bytes) {
    if (bytes_.fetch_add(bytes) + bytes > tuning::maxBytesOfABatch) cut(next_);
  }

 private:
  std::atomic<uint32_t> next_ = 0;
  std::atomic<uint32_t> end_;
  std::atomic<size_t> bytes_ = 0;
};

}  // namespace

BlockDispatcher::BlockDispatcher(const Program& program, Names& names, uint32_t jobs)
    : program_(program), names_(names), pool_(std::max(jobs, 1U)), runners_(pool_.size()) {}

BlockDispatcher::~BlockDispatcher() = default;

BlockDispatcher::Record& BlockDispatcher::recordOf(FunctionId kernel) {
  const auto [record, isNew] = records_.try_emplace(kernel);
  if (isNew) record->second.sharedIndices = findSharedIndices(program_, kernel);
  return record->second;
}

bool BlockDispatcher::skipsNextBlockOf(FunctionId kernel) {
  uint64_t& left = recordOf(kernel).blocksToSkip;
  return left != 0 && left-- != 0;
}

void BlockDispatcher::noteDeclined(FunctionId kernel) {
  Record& record = recordOf(kernel);
  record.blocksToSkip = record.penalty;
  record.penalty = (2 * record.penalty) + 1;
  record.stepsInARow = record.blocksInARow = 0;
}

void BlockDispatcher::noteAccepted(FunctionId kernel, const Effects& effects) {
  Record& record = recordOf(kernel);
  record.penalty = 0;
  record.stepsInARow += effects.steps;
  ++record.blocksInARow;
}

// Batches grow with the run of accepted blocks, so little is lost when one is declined.
uint32_t BlockDispatcher::batchSize(const Record& record, uint32_t blocksLeft) const {
  const uint64_t jobs = runners_.size();
  if (jobs == 1 || record.blocksInARow == 0) return 1;
  const uint64_t stepsOfABlock = record.stepsInARow / record.blocksInARow;
  const uint64_t steps = std::min(record.stepsInARow * 4, tuning::mostStepsOfAWorker);
  const uint64_t size =
      std::min<uint64_t>(jobs * std::clamp<uint64_t>(steps / stepsOfABlock, 1, tuning::maxBlocksOfAWorker), blocksLeft);
  return size * stepsOfABlock < 2 * tuning::fewestStepsOfAWorker ? 1 : static_cast<uint32_t>(size);
}

BlockRunner& BlockDispatcher::runnerFor(uint32_t worker, const Extents& block) {
  std::unique_ptr<BlockRunner>& runner = runners_[worker];
  if (!runner || runner->extents() != block) runner = std::make_unique<BlockRunner>(program_, block);
  return *runner;
}

std::span<const Effects> BlockDispatcher::runAhead(const Launch& launch, const std::function<void()>& poll) {
  const Task& task = launch.task;
  const TaskShape& shape = task.shape();
  const uint32_t size = batchSize(recordOf(shape.function), shape.blockCount() - task.startedBlocks);
  if (effects_.size() < size) effects_.resize(size);
  sharedObjects_.clear();
  for (uint32_t block = task.startedBlocks; block < task.startedBlocks + size; ++block) {
    for (const uint32_t index : launch.sharedIndices)
      sharedObjects_.push_back(names_.sharedObject(task.name->threads[block * shape.blockSize()], index));
  }

  Queue queue(size);
  const auto work = [&](uint32_t worker) {
    BlockRunner& runner = runnerFor(worker, shape.block);
    const size_t named = launch.sharedIndices.size();
    uint32_t position = 0;
    const std::function<void()> pollBlock = [&] {
      if (worker == 0) poll();
      declineUnless(position < queue.end());
    };
    while ((position = queue.take()) < queue.end()) {
      const Assignment assignment{task.startedBlocks + position,
                                  std::span(sharedObjects_).subspan(position * named, named)};
      if (!runner.run(launch, assignment, effects_[position], pollBlock)) queue.cut(position);
      queue.noteBytes(effects_[position].bytes());
    }
  };
  std::atomic<uint32_t> helpersAtWork = pool_.size() - 1;
  const auto serve = [&](uint32_t worker) {
    try {
      work(worker);
      // A block may take long, and limits must be checked meanwhile.
      for (; worker == 0 && helpersAtWork != 0 && queue.end() != 0; std::this_thread::sleep_for(pollInterval)) poll();
    } catch (...) {
      queue.cut(0);
      throw;
    }
    if (worker != 0) --helpersAtWork;
  };
  size == 1 ? work(0) : pool_.run(serve);
  return std::span(effects_).first(queue.end());
}

}  // namespace turnstile::model::lanes
