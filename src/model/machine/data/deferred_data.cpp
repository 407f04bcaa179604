#include "model/machine/data/deferred_data.h"

#include <algorithm>

#include "prover/forms/deferred_floats.h"

namespace turnstile::model {

DeferredData::DeferredData(const MachinePart& core) : DataDomain(core) {
  memory_.nameOnDemand([this](Object& object, uint32_t offset) { nameElement(object, offset); });
}

void DeferredData::fill(Object& object, uint32_t from) {
  const Variable& buffer = program_.variables[raw(object.variable)];
  if (std::ranges::any_of(buffer.arbitraryFields, &Variable::Field::isPointer)) return DataDomain::fill(object, from);
  listener_.aboutToUse(2 * uint64_t{object.contents.size() - from});
  object.contents.fillUnnamed(from, object.contents.size() - from);
}

// A float is a deferred term from the start, so that its node is at hand for each operation.
Value DeferredData::valueOf(const Variable& buffer, uint32_t index, const Variable::Field& field) {
  if (field.type.kind != Type::Kind::Float || !field.ranges.empty() || settings_.director != nullptr)
    return elementVariable(buffer, index, field);
  SparseVector<prover::Term>& known = floats_[{buffer.name, field.path, field.type.width}];
  if (index >= known.size()) {
    SparseVector<prover::Term> larger(2 * (size_t{index} + 1));
    for (size_t i = 0; i < known.size(); ++i) {
      if (known[i] != prover::Term{}) larger[i] = known[i];
    }
    known = std::move(larger);
  }
  if (known[index] == prover::Term{}) {
    const prover::Term variable = elementVariable(buffer, index, field).term();
    known[index] = prover::DeferredFloats::termOf(
        prover_.deferredFloats()->numberIn(variable, prover::forms::formatOf(field.type.width)));
  }
  return Value::ofTerm(known[index]);
}

// A concrete store may have replaced some of its bytes without asking.
void DeferredData::nameElement(Object& object, uint32_t offset) {
  const Variable& buffer = program_.variables[raw(object.variable)];
  const uint32_t index = offset / buffer.elementBytes;
  const uint32_t start = index * buffer.elementBytes;
  if (element_.size() != buffer.elementBytes) element_.reset(buffer.elementBytes);
  element_.fill(0, buffer.elementBytes, Value::of(0));
  for (const Variable::Field& field : buffer.arbitraryFields)
    element_.write(field.offset, field.type, valueOf(buffer, index, field));
  for (uint32_t i = 0; i < std::min(buffer.elementBytes, object.contents.size() - start); ++i) {
    if (object.contents.isUnnamed(start + i)) object.contents.copy(start + i, element_, i, 1);
  }
  state_.touch(object);
}

// A normal form knows nothing of the path, so a count that the path has fixed must become a number.
bool DeferredData::splitsBeforeConverting(Value integer) {
  const std::optional<prover::Bounds> bounds = prover_.bounds(state_.path, integer.term());
  return bounds && bounds->low == bounds->high;
}

}  // namespace turnstile::model
