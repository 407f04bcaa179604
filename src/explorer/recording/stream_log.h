// What the host of a replayed execution puts into streams, and the order between those operations.
//
// The runtime's notes say which stream each task is in, and where events are recorded and awaited. The rest of the
// order is that of the joins that the tasks really make, so this file holds no rule of any API.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "explorer/recording/value_printer.h"
#include "model/timeline.h"

namespace turnstile::explorer {

// Whether the runtime has spawned it, as for a launch or a copy.
bool isOfRuntime(const model::Program& program, const model::TaskName& task);

// A task, and the operation that it does at this point of the execution. Later tasks may take over its name.
struct Work {
  const model::TaskName* task = nullptr;
  std::optional<uint64_t> operation;

  friend bool operator==(const Work&, const Work&) = default;
};

class StreamLog {
 public:
  using Kind = model::Timeline::Operation::Kind;
  static constexpr uint32_t hostLane = 0;

  struct Operation {
    Kind kind = Kind::Work;
    uint32_t lane = hostLane;
    model::InstructionId site{};
    std::string subject;  // the work, such as "kernel `scan`", or the event
    std::set<uint64_t> after;
  };

  StreamLog(Workspace& workspace, const ValuePrinter& values);

  // For a thread at a note about streams. Gives the operation, if the note makes one.
  std::optional<uint64_t> addNote(const model::Thread& thread, const model::State& state);
  void addJoin(const model::Thread& thread, const model::State& state);  // the thread is at a Join or a Poll
  void addHostCopy(const ObservedAccess& write);                         // that the host waits for
  void forget(const model::TaskName& task);                              // whose name a new task has taken

  Work workOf(const model::TaskName& task);
  std::optional<Work> workAwaitedBy(const model::Thread& thread, const model::State& state);

  // Streams are named only in a program that has several.
  [[nodiscard]] bool hasSeveralStreams() const { return lanes_.size() > 2; }
  [[nodiscard]] bool mayExplainViolation() const { return hasSeveralStreams() || hasRace_; }
  [[nodiscard]] std::string whereIs(const Work& work) const;  // " in stream `a`", or nothing
  [[nodiscard]] std::string nameOf(const Work& work) const;   // "kernel `scan` in stream `a`"
  [[nodiscard]] std::string threadsOf(const Work& work, std::span<const model::ThreadId> threads) const;
  [[nodiscard]] std::string callOf(uint64_t operation) const;  // "records event `done` in stream `a`"
  [[nodiscard]] std::string textOf(const Operation& operation) const;

  // Names the launches and streams of a race between operations, and says how to order them.
  void explainRace(Violation& race, model::ThreadId later, model::ThreadId earlier);

  [[nodiscard]] const std::vector<std::string>& lanes() const { return lanes_; }
  // Operations are numbered in the order of their calls, and the oldest are dropped.
  [[nodiscard]] uint64_t end() const { return first_ + operations_.size(); }
  [[nodiscard]] const Operation* find(std::optional<uint64_t> number) const;

 private:
  void nameHandle(const std::string& kind, uint64_t handle, uint64_t holder, const model::State& state);
  uint32_t laneOf(uint64_t stream);
  uint64_t add(Operation operation, bool isInOrder = true);
  Operation* edit(std::optional<uint64_t> number);

  Workspace* workspace_;
  const ValuePrinter* values_;
  model::Describer describer_;
  std::map<uint64_t, std::string> handleNames_;
  std::map<std::string, uint32_t> usesOfNames_;
  std::vector<std::string> lanes_;
  std::map<uint64_t, uint32_t> laneOfHandle_;
  std::map<uint32_t, uint64_t> lastInLane_;
  std::map<uint64_t, uint64_t> records_;  // the latest of each event
  std::deque<Operation> operations_;
  uint64_t first_ = 0;
  bool hasRace_ = false;  // between operations
  std::map<const model::TaskName*, uint64_t> operationOfTask_;
  std::map<const model::TaskName*, std::set<uint64_t>> joinedByHelper_;  // for tasks that only wait for others
};

}  // namespace turnstile::explorer
