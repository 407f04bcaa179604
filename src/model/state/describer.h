// Puts threads, objects and places into the words of the checked program.
#pragma once

#include <span>
#include <string>

#include "model/ir/program.h"
#include "model/state/state.h"

namespace turnstile::model {

// A Location, with the facts behind its words.
struct ThreadLocation : Location {
  std::optional<ThreadId> onlyThread;
  std::optional<uint32_t> onlyBlock;  // its index, if the threads are all of one block of a grid
  bool isWaiting = false;
  std::optional<ThreadId> firstThread;
};

class Describer {
 public:
  Describer(const Program& program, const Names& names) : program_(&program), names_(&names) {}

  // The thread's instruction, or the call that led from the user's code to it.
  [[nodiscard]] InstructionId siteOf(const Thread& thread) const;

  [[nodiscard]] std::string thread(ThreadId id) const;
  // "block 0 threads 0-3, 8". They are sorted and belong to one task.
  [[nodiscard]] std::string threads(std::span<const ThreadId> ids) const;
  [[nodiscard]] std::string launchOf(ThreadId id) const;  // " of kernel `scan`", or nothing for a spawned thread
  [[nodiscard]] std::string block(const Block& block) const;
  [[nodiscard]] std::string blockOf(ThreadId member) const;
  [[nodiscard]] std::string agent(ThreadId id, const State& state) const;  // "a bulk copy of block 0 thread 3"
  [[nodiscard]] std::string task(const TaskName& name) const;
  [[nodiscard]] const std::string& functionOf(const TaskShape& shape) const;  // or the task's label, if it has one
  [[nodiscard]] const Variable& variableOf(const Object& object) const;       // one without a name if there is none
  // "`cache`" and "`cache[3]`". The origin says where memory was allocated that is named after a pointer to it.
  [[nodiscard]] std::string object(const Object& object, bool withOrigin = true) const;
  [[nodiscard]] std::string element(const Object& object, int64_t offset, bool withOrigin = true) const;
  [[nodiscard]] std::string place(InstructionId site) const;  // "dot.cu:12"

  [[nodiscard]] ThreadLocation locate(std::span<const ThreadId> ids, InstructionId site, std::string note) const;
  [[nodiscard]] ThreadLocation locate(const Thread& thread, std::string note) const;  // with its callers
  // One location for each set of threads of a task that stand at the same place for the same reason.
  [[nodiscard]] std::vector<ThreadLocation> locateAll(std::span<const Thread* const> threads) const;
  [[nodiscard]] static const char* doing(Status status, bool plural);

 private:
  [[nodiscard]] std::vector<SourcePosition> callersOf(const Thread& thread) const;
  [[nodiscard]] std::string originOf(const Object& object) const;

  const Program* program_;
  const Names* names_;
};

}  // namespace turnstile::model
