// Prints values and names bytes as the source would: 200 for an `unsigned char`, 1.5 for a half, `v[2].x`.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "explorer/recording/access_log.h"

namespace turnstile::explorer {

// How some memory divides into scalars.
struct Layout {
  // From the least trustworthy up.
  enum class Source : uint8_t { None, DeclaredBytes, Instruction, Pointer, Declaration };

  // Those that lie wholly within the range, at their offsets in the object.
  [[nodiscard]] std::vector<model::SourceScalar> scalarsIn(int64_t offset, uint32_t size) const;

  Source source = Source::None;
  uint32_t period = 0;
  std::vector<model::SourceScalar> scalars;
};

class ValuePrinter {
 public:
  explicit ValuePrinter(Workspace& workspace)
      : workspace_(&workspace), describer_(workspace.program, workspace.names) {}

  [[nodiscard]] const model::Variable& variableOf(const ObjectLabel& object) const;
  [[nodiscard]] Layout declaredLayoutOf(const ObjectLabel& object) const;
  // By the pointer that the access is made through, else by the declaration, and else by the instruction.
  [[nodiscard]] Layout layoutOf(const ObservedAccess& access) const;

  // "?" if it is uninitialised, and empty if it cannot be told.
  [[nodiscard]] std::string textOf(const model::Contents& contents, uint32_t offset,
                                   const model::SourceScalar& scalar) const;
  [[nodiscard]] std::string textOf(model::Value value, const model::SourceScalar& scalar) const;
  // "7", or "(1.5, 2.5)" for several scalars. Empty if it is unknown.
  [[nodiscard]] std::string valueOf(const ObservedAccess& access, const Layout& layout) const;

  [[nodiscard]] std::string nameOf(const ObjectLabel& object, const Layout& layout, int32_t offset,
                                   uint32_t size) const;
  [[nodiscard]] std::string targetOf(const ObservedAccess& access) const;  // "`v[2].x`"
  [[nodiscard]] std::string actionOf(const ObservedAccess& access) const;  // "reads 7 from `v[2].x`"

 private:
  [[nodiscard]] Layout pointedLayoutAt(model::InstructionId site) const;

  Workspace* workspace_;
  model::Describer describer_;
  mutable std::map<model::InstructionId, Layout> pointedLayouts_;
};

model::SourceScalar scalarOf(model::Type type);  // signed, unless it is a float

}  // namespace turnstile::explorer
