// The accesses of a replayed execution, each with the bytes that it has read or written.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "explorer/workspace.h"

namespace turnstile::explorer {

// Enough of an object to name it after it has gone.
struct ObjectLabel {
  static ObjectLabel of(const model::Object& object);
  [[nodiscard]] model::Object standIn() const;

  model::ObjectId id{};
  model::VariableId variable{};
  model::InstructionId madeAt{};
  model::Role role{};
  model::Space space{};
  model::ThreadId firstUser{};
  uint32_t size = 0;
};

struct ObservedAccess {
  static constexpr uint32_t maxBytesKept = 16;

  [[nodiscard]] bool reads() const { return kind == model::AccessKind::Read || kind == model::AccessKind::AtomicRead; }
  [[nodiscard]] bool isAtomic() const { return kind >= model::AccessKind::AtomicRead; }
  void keepBytes(const model::Contents& contents, uint32_t from);
  [[nodiscard]] model::Contents keptContents() const;

  uint64_t number = 0;  // from 1, in the order of the execution
  model::ThreadId thread{};
  model::InstructionId site{};
  model::AccessKind kind{};
  ObjectLabel object;
  int32_t offset = 0;
  uint32_t size = 0;
  std::optional<model::Type> type;  // if it is of one value
  model::AsyncQueue queue = model::AsyncQueue::None;
  bool isHidden = false;      // it is the runtime's or the compiler's business
  bool isOfRuntime = false;   // its object
  bool isPrivileged = false;  // as the copies of a runtime are
  uint32_t keptCount = 0;     // 0 while its value is unknown
  std::array<model::Contents::Cell, maxBytesKept> kept{};
};

model::Value operandOf(const model::Code& code, const model::Thread& thread, model::Operand operand);

// Whether a location of a trace, which has only words, is about that thread or block. "block 1 thread 3" names
// "block 1", but "block 12" does not.
bool names(const Location& location, const std::string& name);

class AccessLog {
 public:
  // `sought` may be null.
  AccessLog(Workspace& workspace, const Violation* sought);

  // For an access that is about to take effect.
  ObservedAccess observe(const model::Thread& thread, const model::Object& object, model::Access access);
  // What the thread's instruction would access; of a copy, the side that is out of bounds if one is.
  [[nodiscard]] std::optional<ObservedAccess> nextAccessOf(const model::Thread& thread,
                                                           const model::State& state) const;

  // Gives false unless the access, which is complete, may turn out to be the earlier one of the race.
  bool keepIfMayRace(const ObservedAccess& access);
  [[nodiscard]] const ObservedAccess* earlierRacer(const ObservedAccess& later, const model::Finding& race) const;

 private:
  [[nodiscard]] ObservedAccess describe(const model::Thread& thread, const model::Object& object,
                                        model::AccessKind kind, int32_t offset, uint32_t size) const;
  [[nodiscard]] bool isHidden(const model::Thread& thread, const model::Object& object, model::AccessKind kind) const;

  Workspace* workspace_;
  model::Describer describer_;
  const Location* earlier_;  // of the race sought
  std::deque<ObservedAccess> candidates_;
  uint64_t count_ = 0;
};

}  // namespace turnstile::explorer
