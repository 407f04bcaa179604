// The user's assertions, and the values that a replayed execution compares in them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "explorer/recording/value_printer.h"

namespace turnstile::explorer {

// A comparison in an assertion.
struct ObservedTest {
  model::ThreadId thread{};
  model::InstructionId site{};
  size_t assertion = 0;
  std::array<model::Value, 2> operands;
  std::optional<ObservedAccess> lastRead;  // by that thread, which may tell their type
};

class AssertionLog {
 public:
  struct Assertion {
    model::InstructionId site{};
    bool isReached = false;
    std::optional<ObservedTest> last;
  };

  AssertionLog(Workspace& workspace, const ValuePrinter& values) : workspace_(&workspace), values_(&values) {}

  // Finds the assertions, and gives the instructions that evaluate them.
  std::vector<model::InstructionId> findTests();
  void addRead(const ObservedAccess& read) { lastRead_ = read; }
  // Null unless the thread's instruction is a comparison among those.
  const ObservedTest* addTest(const model::Thread& thread);

  [[nodiscard]] std::string actionOf(const ObservedTest& test) const;  // "compares 280 with 280"
  [[nodiscard]] const std::vector<Assertion>& assertions() const { return assertions_; }

 private:
  [[nodiscard]] bool isAssertion(const model::Instruction& instruction) const;

  Workspace* workspace_;
  const ValuePrinter* values_;
  std::vector<Assertion> assertions_;
  std::map<model::InstructionId, size_t> assertionOfTest_;
  std::optional<ObservedAccess> lastRead_;
};

}  // namespace turnstile::explorer
