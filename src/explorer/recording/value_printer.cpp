#include "explorer/recording/value_printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "explorer/tuning.h"
#include "model/machine/interruptions.h"

namespace turnstile::explorer {
namespace {

using model::AccessKind;
using model::SourceScalar;
using Notation = SourceScalar::Notation;
using Source = Layout::Source;

float decodeSmallFloat(uint64_t bits, int exponentBits, int fractionBits, bool hasInfinity) {
  const uint64_t fractionMask = (uint64_t{1} << fractionBits) - 1;
  const int topExponent = (1 << exponentBits) - 1;
  const uint64_t fraction = bits & fractionMask;
  const int exponent = static_cast<int>(bits >> fractionBits) & topExponent;
  float magnitude = std::ldexp(static_cast<float>(exponent == 0 ? fraction : fraction + fractionMask + 1),
                               std::max(exponent, 1) - (topExponent / 2) - fractionBits);
  if (exponent == topExponent && (hasInfinity || fraction == fractionMask)) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits >> (exponentBits + fractionBits) & 1U) != 0 ? -magnitude : magnitude;
}

// Floats get the fewest digits that tell them from their neighbours.
std::string textOfBits(uint64_t bits, const SourceScalar& scalar) {
  switch (scalar.notation) {
    case Notation::Unsigned: return std::to_string(bits);
    case Notation::Boolean: return bits > 1 ? std::to_string(bits) : bits == 1 ? "true" : "false";
    case Notation::Pointer: return bits == 0 ? "null" : "ptr";
    case Notation::BrainFloat: return fmt::to_string(decodeSmallFloat(bits, 8, 7, true));
    case Notation::FloatE4M3: return fmt::to_string(decodeSmallFloat(bits, 4, 3, false));
    case Notation::FloatE5M2: return fmt::to_string(decodeSmallFloat(bits, 5, 2, true));
    case Notation::Float:
      if (scalar.bytes == sizeof(double)) return fmt::to_string(std::bit_cast<double>(bits));
      return fmt::to_string(scalar.bytes == sizeof(float) ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                                          : decodeSmallFloat(bits, 5, 10, true));
    case Notation::Signed: break;
  }
  return std::to_string(model::types::bits(8U * scalar.bytes).signExtend(bits));
}

bool isPadding(const Layout& layout, const ObservedAccess& access) {
  return !layout.scalars.empty() && std::ranges::none_of(layout.scalars, [&](const SourceScalar& scalar) {
    const uint32_t start = access.offset % layout.period;
    return start + access.size > layout.period ||
           (scalar.offset < start + access.size && start < scalar.offset + scalar.bytes);
  });
}

// An integer instruction may move anything, but a buffer of bytes is usually cast to the type that is meant.
bool fits(const Layout& layout, const ObservedAccess& access) {
  if (layout.scalars.empty() || !access.type) return !layout.scalars.empty();
  const std::vector<SourceScalar> covered = layout.scalarsIn(access.offset, access.size);
  const bool isFloat = access.type->kind == model::Type::Kind::Float;
  if (covered.size() != 1) return !covered.empty() && !isFloat && layout.period > 1;
  return covered.front().bytes == access.size && (!isFloat || covered.front().notation == Notation::Float);
}

}  // namespace

SourceScalar scalarOf(model::Type type) {
  return {.bytes = static_cast<uint8_t>(type.bytes()),
          .notation = type.kind == model::Type::Kind::Float ? Notation::Float : Notation::Signed};
}

std::vector<SourceScalar> Layout::scalarsIn(int64_t offset, uint32_t size) const {
  std::vector<SourceScalar> found;
  if (scalars.empty() || offset < 0) return found;
  for (int64_t start = offset - (offset % period); start < offset + size; start += period) {
    for (const SourceScalar& scalar : scalars) {
      const int64_t at = start + scalar.offset;
      if (at >= offset && at + scalar.bytes <= offset + size)
        found.emplace_back(scalar).offset = static_cast<uint32_t>(at);
    }
  }
  return found;
}

const model::Variable& ValuePrinter::variableOf(const ObjectLabel& object) const {
  return describer_.variableOf(object.standIn());
}

Layout ValuePrinter::declaredLayoutOf(const ObjectLabel& object) const {
  const model::Variable& variable = variableOf(object);
  const uint32_t period = variable.elementBytes != 0 ? variable.elementBytes : object.size;
  if (variable.scalars.empty() || period == 0) return {};
  return {period == 1 ? Source::DeclaredBytes : Source::Declaration, period, variable.scalars};
}

Layout ValuePrinter::pointedLayoutAt(model::InstructionId site) const {
  const auto [entry, isNew] = pointedLayouts_.try_emplace(site);
  const model::Program& program = workspace_->program;
  for (size_t i = 0; isNew && i < program.accessPointers.size(); ++i) {
    if (program.accessPointers[i].access != program.positions[raw(site)]) continue;
    const model::Variable& pointee = program.variables[raw(program.accessPointers[i].variable)];
    // The instances of a template share a position.
    if (entry->second.source != Source::None && entry->second.scalars != pointee.scalars) return entry->second = {};
    entry->second = {pointee.elementBytes == 1 ? Source::DeclaredBytes : Source::Pointer, pointee.elementBytes,
                     pointee.scalars};
  }
  return entry->second;
}

Layout ValuePrinter::layoutOf(const ObservedAccess& access) const {
  Layout declared = declaredLayoutOf(access.object);
  Layout pointed = pointedLayoutAt(access.site);
  // The two sides of a copy share its position.
  if (fits(pointed, access) && (access.type || declared.source != Source::Declaration)) return pointed;
  if (fits(declared, access)) return declared;
  if (!access.type) return {};
  SourceScalar scalar = scalarOf(*access.type);
  uint64_t bits = 0;
  if (access.type == model::types::pointer && access.keptCount != 0 &&
      access.keptContents().tryRead<uint64_t>(0, bits) && model::isNamedPointer(bits))
    scalar.notation = Notation::Pointer;
  return {Source::Instruction, scalar.bytes, {scalar}};
}

std::string ValuePrinter::textOf(model::Value value, const SourceScalar& scalar) const {
  if (value.isTerm()) {
    const std::string text = workspace_->prover.text(value.term());
    return text.size() > tuning::maxTextOfATerm ? text.substr(0, tuning::maxTextOfATerm) + "..." : text;
  }
  return value.isConcrete() ? textOfBits(value.bits & model::types::bits(8U * scalar.bytes).mask(), scalar) : "?";
}

std::string ValuePrinter::textOf(const model::Contents& contents, uint32_t offset, const SourceScalar& scalar) const
    try {
  if (!contents.isInitialized(offset, scalar.bytes)) return "?";
  return textOf(contents.read(offset, model::types::bits(8U * scalar.bytes), workspace_->prover), scalar);
} catch (const model::Unmodelled&) {
  return {};
}

std::string ValuePrinter::valueOf(const ObservedAccess& access, const Layout& layout) const {
  const model::Contents contents = access.keptContents();
  if (access.keptCount != 0 && !contents.isInitialized(0) && isPadding(declaredLayoutOf(access.object), access))
    return "padding";
  // An access of one value that is not aligned still has its instruction's type.
  const bool isOneValue = layout.source == Source::Instruction && access.keptCount == layout.period;
  if (isOneValue) return textOf(contents, 0, layout.scalars.front());
  std::vector<std::string> parts;
  for (const SourceScalar& scalar : layout.scalarsIn(access.offset, access.keptCount))
    parts.push_back(textOf(contents, scalar.offset - access.offset, scalar));
  if (parts.empty()) return {};
  if (access.keptCount < access.size) parts.emplace_back("...");
  return parts.size() == 1 ? parts.front() : fmt::format("({})", fmt::join(parts, ", "));
}

std::string ValuePrinter::nameOf(const ObjectLabel& object, const Layout& layout, int32_t offset, uint32_t size) const {
  const model::Variable& variable = variableOf(object);
  const std::vector<SourceScalar> covered = layout.scalarsIn(offset, std::min(size, ObservedAccess::maxBytesKept));
  const bool isMember = covered.size() == 1 && covered.front().bytes == size &&
                        (variable.elementBytes == 0 || variable.elementBytes == layout.period);
  const std::string path = isMember ? covered.front().path : "";
  if (offset == 0 && size == object.size && (variable.elementBytes == 0 || size > variable.elementBytes))
    return describer_.object(object.standIn(), /*withOrigin=*/false);
  if (isMember && variable.elementBytes == 0 && !variable.name.empty()) {
    if (!variable.scalars.empty() && !path.empty()) return fmt::format("`{}{}`", variable.name, path);
    if (variable.scalars.empty()) return fmt::format("`{}[{}]{}`", variable.name, offset / layout.period, path);
  }
  std::string name = describer_.element(object.standIn(), offset, /*withOrigin=*/false);
  if (name.starts_with('`')) name.insert(name.size() - 1, path);
  const bool isSeveral = size > std::max<uint32_t>(variable.elementBytes, sizeof(uint64_t));
  return isSeveral ? fmt::format("the {} bytes at {}", size, name) : name;
}

std::string ValuePrinter::targetOf(const ObservedAccess& access) const {
  return nameOf(access.object, layoutOf(access), access.offset, access.size);
}

std::string ValuePrinter::actionOf(const ObservedAccess& access) const {
  const std::string target = targetOf(access);
  if (access.kind == AccessKind::Free) return "frees " + target;
  std::string value = valueOf(access, layoutOf(access));
  if (value == "?") value = "an uninitialised value";
  const char* verb = access.reads() ? "reads" : access.isAtomic() ? "updates" : "writes";
  const char* manner = access.isAtomic()                         ? "atomically "
                       : access.queue != model::AsyncQueue::None ? "asynchronously "
                                                                 : "";
  if (value.empty()) return fmt::format("{}{} {}", manner, verb, target);
  if (access.isAtomic() && !access.reads()) return fmt::format("atomically updates {} to {}", target, value);
  return fmt::format("{}{} {} {} {}", manner, verb, value, access.reads() ? "from" : "to", target);
}

}  // namespace turnstile::explorer
