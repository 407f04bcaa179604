#include "proof/memory/store.h"

#include <ranges>

#include "model/state/pointer.h"
#include "proof/execution/operations.h"
#include "proof/tuning.h"

namespace turnstile::proof {
namespace {

using Kind = Write::Kind;
using model::Space;

uint64_t bitsAt(const model::Global& global, uint64_t offset, uint32_t size) {
  uint64_t bits = 0;
  for (uint64_t at = offset + size; at-- > offset;)
    bits = bits << 8U | (at < global.bytes.size() ? static_cast<uint8_t>(global.bytes[at]) : 0U);
  return bits;
}

Term isInRanges(Formulas& formulas, Term bits, const model::Variable::Field& field) {
  const auto number = [&](uint64_t value) { return formulas.number(field.type.width, value); };
  Term holds = formulas.truth(false);
  for (const auto& [low, high] : field.ranges) {
    const bool areFloats = field.type.kind == model::Type::Kind::Float && low != high;
    const auto atMost = [&](Term left, Term right) {
      return compareFloats(formulas, model::Comparison::LessEqual, left, right);
    };
    holds = formulas.either(
        holds, areFloats ? formulas.both(atMost(number(low), bits), atMost(bits, number(high)))
                         : formulas.atMost(formulas.subtract(bits, number(low)), (high - low) & field.type.mask()));
  }
  return holds;
}

}  // namespace

Store::Store(GenericThread& thread, bool mayGuess, bool tabulates)
    : thread_(thread), mayGuess_(mayGuess), tabulates_(tabulates), nextId_(model::namedObjectTag) {
  for (const model::Global& global : thread.program.globals) {
    const model::Variable& variable = thread.program.variables[raw(global.variable)];
    add({variable.space, variable.standsForLarger ? noTerm : formulas_.word(global.size), &variable, &global,
         variable.alignment, global.readOnly});
  }
}

uint32_t Store::add(Region region) {
  regions_[nextId_] = std::move(region);
  return nextId_++;
}

std::vector<std::pair<uint32_t, Region*>> Store::regionsOf(const Symbol& pointer) {
  std::vector<std::pair<uint32_t, Region*>> found;
  for (const uint64_t id : pointer.region == noTerm ? std::vector<uint64_t>() : formulas_.casesOf(pointer.region)) {
    const auto region = regions_.find(static_cast<uint32_t>(id));
    if (region != regions_.end()) found.emplace_back(region->first, &region->second);
  }
  return found;
}

const Region* Store::soleRegionOf(const Symbol& pointer) {
  const auto found = regionsOf(pointer);
  return !found.empty() && formulas_.valueOf(pointer.region) ? found.front().second : nullptr;
}

size_t Store::countPointersTo(uint32_t id) {
  size_t count = 0;
  for (const auto& [holder, region] : regions_) {
    if (region.space <= Space::Host || std::ranges::count(region.writes, Kind::End, &Write::kind) != 0) continue;
    count += std::ranges::count_if(region.writes, [&](const Write& write) {
      return write.value.region != noTerm && !formulas_.isFalse(formulas_.is(write.value.region, id));
    });
  }
  return count;
}

Term Store::sizeOf(const Region& region) {
  if (region.size != noTerm || !region.variable->count) return region.size;
  const uint32_t holder = model::objectPart(model::pointerTo(*region.variable->count));
  const Symbol count = read(holder, formulas_.word(0), 8, {formulas_.truth(true)}, {});
  return formulas_.times(symbols_.numberOf(count, 64), region.variable->elementBytes);
}

void Store::forget(Region& region) {
  const auto undefines = [&](const Write& write) {
    return write.kind != Kind::End && !formulas_.isFalse(write.value.isUndefined);
  };
  if (region.startsDefined() && std::ranges::any_of(region.writes, undefines))
    throw Obstacle("uninitialised bytes in a variable");
  if (std::ranges::any_of(region.writes, undefines)) region.transfer.reset();
  std::erase_if(region.writes, [](const Write& write) { return write.kind != Kind::End; });
  region.version = formulas_.variable(1, 0);
  if (region.transfer) region.transfer->byte.reset();
}

void Store::forgetWritesOfLaunch() {
  coverages_.clear();
  for (auto& [id, region] : regions_) {
    if (std::ranges::any_of(region.writes, [](const Write& write) { return write.phase.block != noTerm; }))
      forget(region);
  }
}

Store::Checkpoint Store::checkpoint() const {
  Checkpoint counts;
  for (const auto& [id, region] : regions_) counts[id] = region.writes.size();
  return counts;
}

Changes Store::rollBack(const Checkpoint& checkpoint) {
  Changes changes;
  std::erase_if(regions_, [&](const auto& entry) {
    return !checkpoint.contains(entry.first) && entry.second.space != Space::Shared;
  });
  for (auto& [id, region] : regions_) {
    const size_t count = checkpoint.contains(id) ? checkpoint.at(id) : 0;
    for (const Write& write : std::span(region.writes).subspan(count)) {
      changes.written.insert(id);
      if (write.kind != Kind::End && !formulas_.isFalse(write.value.isUndefined)) changes.undefined.insert(id);
    }
    region.writes.resize(count);
  }
  return changes;
}

bool Store::areGlobal(const Changes& changes) const {
  return !changes.written.empty() && std::ranges::all_of(changes.written, [&](uint32_t id) {
    return regions_.at(id).space != Space::Private && regions_.at(id).space != Space::Shared;
  });
}

void Store::havoc(const Changes& changes, const Path& path, const LoopWrites& certain) {
  for (const uint32_t id : changes.written) {
    Region& region = regions_.at(id);
    const bool undefines = changes.undefined.contains(id);
    region.writes.push_back({.kind = Kind::Havoc,
                             .guard = path.guard,
                             .value = {thread_.fresh(64), noTerm, formulas_.truth(undefines)},
                             .phase = thread_.phaseOf(path, region.space),
                             .loopDepth = thread_.loops.size()});
    if (!undefines && certain.contains(id)) region.writes.back().certain = certain.at(id);
  }
}

Function Store::functionFor(uint32_t id, uint32_t size, Source source, Term key) {
  const auto [entry, isNew] = functions_.try_emplace({id, size, source, key});
  if (isNew) entry->second = formulas_.declare(8 * size);
  return entry->second;
}

Term Store::isVisible(const Write& write, const Guard& guard, Phase phase) {
  const Term happened = thread_.guards.implies(guard, write.guard) ? formulas_.truth(true) : write.guard.term;
  if (write.phase.block == noTerm) return happened;
  return formulas_.both(happened, formulas_.both(formulas_.equal(write.phase.block, phase.block),
                                                 formulas_.equal(write.phase.warp, phase.warp)));
}

Term Store::overlaps(const Write& write, Term offset, uint32_t size) {
  if (write.kind == Kind::End || write.kind == Kind::Havoc) return formulas_.truth(write.kind != Kind::End);
  const auto here = formulas_.valueOf(offset);
  const auto there = formulas_.valueOf(write.offset);
  if (here && there) return formulas_.truth(*here - *there < write.size || *there - *here < size);
  return formulas_.overlap(offset, size, write.offset, write.size);
}

// What the read gets if it overlaps the write. None if it may then need other bytes too.
std::optional<Symbol> Store::partOf(const Write& write, Term offset, uint32_t size) {
  const Term distance = formulas_.subtract(offset, write.offset);
  const std::optional<uint64_t> known = formulas_.valueOf(distance);
  const bool isWithin = size <= write.size && (known ? *known <= write.size - size
                                                     : write.size % size == 0 && formulas_.isAligned(offset, size) &&
                                                           formulas_.isAligned(write.offset, size));
  if (!isWithin) return std::nullopt;
  if (size == write.size) return write.value;
  const Term whole = symbols_.numberOf(write.value, 8 * write.size);
  const Term shift = formulas_.resize(formulas_.times(distance, 8), 8 * write.size);
  const Term part = known ? formulas_.extract(whole, 8 * static_cast<unsigned>(*known), 8 * size)
                          : formulas_.resize(formulas_.binary(Operator::ShiftRightUnsigned, whole, shift), 8 * size);
  return Symbol{part, noTerm, write.value.isUndefined};
}

Symbol Store::readBytewise(uint32_t id, Term offset, uint32_t size, const Guard& guard, Phase phase) {
  Symbol whole = symbols_.of(noTerm);
  for (uint32_t i = 0; i < size; ++i) {
    const Symbol byte = read(id, formulas_.add(offset, formulas_.word(i)), 1, guard, phase);
    const Term bits = symbols_.numberOf(byte, 8);
    whole.bits = i == 0 ? bits : formulas_.concatenate(bits, whole.bits);
    whole.isUndefined = formulas_.either(whole.isUndefined, byte.isUndefined);
  }
  return whole;
}

// Unknown bytes are initialised, unless the write says otherwise. But a loop may have written none of them.
Term Store::isLeftUndefined(const Write& write, Term wasUndefined, Term offset, uint32_t size) {
  Term isUndefined = wasUndefined;
  for (const LoopWrite& certain : write.certain) {
    if (formulas_.isFalse(isUndefined)) break;
    isUndefined = formulas_.both(isUndefined, formulas_.no(covers(certain, offset, size, false)));
  }
  return formulas_.either(isUndefined, write.value.isUndefined);
}

Symbol Store::read(uint32_t id, Term offset, uint32_t size, const Guard& guard, Phase phase) {
  const Region& region = regions_.at(id);
  const auto isByDevice = [](const Write& write) { return write.phase.block != noTerm; };
  const bool isWrittenByDevice = std::ranges::any_of(region.writes, isByDevice);
  if (!isWrittenByDevice && region.space == Space::Constant && region.startsDefined() && !formulas_.valueOf(offset) &&
      region.writes.size() > tuning::maxTableEntries) {
    return symbols_.of(formulas_.apply(functionFor(id, size, Source::Unknown, region.version), {offset}));
  }
  struct Layer {
    Term applies{};
    Symbol value;
    const Write* unknown = nullptr;
  };
  std::vector<Layer> layers;
  for (const Write& write : region.writes | std::views::reverse) {
    if (isWrittenByDevice && !isByDevice(write)) throw Obstacle("memory that both the host and the device write");
    Term applies = overlaps(write, offset, size);
    if (!formulas_.isFalse(applies)) applies = formulas_.both(applies, isVisible(write, guard, phase));
    if (formulas_.isFalse(applies)) continue;
    if (write.kind == Kind::Exact) {
      const std::optional<Symbol> part = partOf(write, offset, size);
      if (!part) return readBytewise(id, offset, size, guard, phase);
      layers.push_back({applies, *part});
      if (formulas_.isTrue(applies)) break;
    } else {
      const Function function = functionFor(id, size, Source::Unknown, write.value.bits);
      layers.push_back({applies, symbols_.of(formulas_.apply(function, {write.value.bits, offset})), &write});
    }
  }
  Symbol value = readOld(id, offset, size, phase);
  for (Layer& layer : layers | std::views::reverse) {
    const Term wasUndefined = value.isUndefined;
    if (layer.unknown != nullptr) value.isUndefined = formulas_.truth(false);
    value = symbols_.select(layer.applies, layer.value, value);
    if (layer.unknown != nullptr) {
      value.isUndefined =
          formulas_.select(layer.applies, isLeftUndefined(*layer.unknown, wasUndefined, offset, size), wasUndefined);
    }
  }
  return value;
}

// The value of these bytes, if each write that may have reached them in an earlier phase stores that one value.
std::optional<Symbol> Store::soleValue(const Region& region, Term offset, uint32_t size, Phase phase) {
  const Range read = formulas_.rangeOf(offset, Signedness::Signed);
  std::optional<Symbol> sole;
  for (const Write& write : region.writes) {
    if (write.kind == Kind::Havoc) return std::nullopt;
    const Range written = formulas_.rangeOf(write.offset, Signedness::Signed);
    if (write.phase == phase || written.high + write.size <= read.low || read.high + size <= written.low) continue;
    if (write.kind != Kind::Exact || write.size != size || !formulas_.isAligned(write.offset, size) ||
        (formulas_.dependenceOf(symbols_.numberOf(write.value, 64)) & ~onBlock) != 0 ||
        sole.value_or(write.value) != write.value) {
      return std::nullopt;
    }
    sole = write.value;
  }
  return formulas_.isAligned(offset, size) ? sole : std::nullopt;
}

Symbol Store::readOld(uint32_t id, Term offset, uint32_t size, Phase phase) {
  const Region& region = regions_.at(id);
  const bool mayHaveChanged = std::ranges::any_of(region.writes, [&](const Write& write) {
    return write.phase.block != noTerm && (write.phase != phase || write.kind == Kind::Havoc);
  });
  if (!mayHaveChanged) return readStart(id, offset, size);
  // Such a read comes with the obligation that some thread has written the bytes.
  if (region.space == Space::Shared && startsUndefined(region)) {
    if (const std::optional<Symbol> sole = soleValue(region, offset, size, phase)) return *sole;
  }
  const Coordinates& where = thread_.where();
  const Term hasWarpSynced = formulas_.no(formulas_.is(phase.warp, 0));
  const Term warp = formulas_.select(hasWarpSynced, where.warp, formulas_.number(formulas_.widthOf(where.warp), 0));
  Symbol old = symbols_.of(
      formulas_.apply(functionFor(id, size, Source::Phase, region.version),
                      {offset, phase.block, phase.warp, warp, where.block[0], where.block[1], where.block[2]}));
  if (region.space == Space::Shared) old.bits = readTabulated(id, offset, size, phase, old.bits);
  if (region.space != Space::Shared && startsUndefined(region))
    old.isUndefined = readStart(id, offset, size).isUndefined;
  return old;
}

std::optional<Symbol> Store::readTable(const model::Global& global, Term offset, uint32_t size) {
  if (const auto known = formulas_.valueOf(offset)) return thread_.constant(8 * size, bitsAt(global, *known, size));
  if (global.bytes.find_first_not_of('\0') == std::string::npos) return thread_.constant(8 * size, 0);
  if (global.size > tuning::maxTableEntries * size || !formulas_.isAligned(offset, size)) return std::nullopt;
  Symbol value = thread_.constant(8 * size, bitsAt(global, 0, size));
  for (uint64_t at = size; at + size <= global.size; at += size) {
    const Term isHere = formulas_.is(offset, at);
    value = symbols_.select(isHere, thread_.constant(8 * size, bitsAt(global, at, size)), value);
  }
  return value;
}

// The function that gives so many bytes of an arbitrary buffer, with the fact that each field among them is in its
// ranges. Where the read is of a whole element, intervals know that too.
Function Store::readerOfInput(uint32_t id, Term offset, uint32_t size) {
  const model::Variable& buffer = *regions_.at(id).variable;
  const model::Variable::Field& first = buffer.arbitraryFields.front();
  const bool isWholeElement = !first.ranges.empty() && first.type.kind == model::Type::Kind::Bits &&
                              first.ranges.front().first <= first.ranges.back().second && first.type.bytes() == size &&
                              buffer.elementBytes == size && formulas_.isAligned(offset, size);
  const auto [entry, isNew] =
      functions_.try_emplace({id, size, isWholeElement ? Source::WholeElement : Source::Start, noTerm});
  if (!isNew) return entry->second;
  const Function reader = entry->second =
      formulas_.declare(8 * size, isWholeElement ? first.ranges.back().second : UINT64_MAX);
  inputReads_[reader] = &buffer;
  if (std::ranges::all_of(buffer.arbitraryFields, [](const auto& field) { return field.ranges.empty(); }))
    return reader;
  const Term anywhere = formulas_.variable(64, onPartner);
  const Term bytes = formulas_.apply(reader, {anywhere});
  Term fact = formulas_.truth(true);
  for (const model::Variable::Field& field : buffer.arbitraryFields) {
    for (uint32_t at = 0; !field.ranges.empty() && at + field.type.bytes() <= size; at += field.type.bytes()) {
      const Term place = formulas_.binary(Operator::RemainderUnsigned, formulas_.add(anywhere, formulas_.word(at)),
                                          formulas_.word(buffer.elementBytes));
      const Term isField = isWholeElement ? formulas_.truth(true) : formulas_.is(place, field.offset);
      fact = formulas_.both(
          fact,
          formulas_.implies(isField, isInRanges(formulas_, formulas_.extract(bytes, 8 * at, field.type.width), field)));
    }
  }
  formulas_.define(bytes, fact);
  return reader;
}

Symbol Store::readStart(uint32_t id, Term offset, uint32_t size) {
  const Region& region = regions_.at(id);
  const bool isOriginal = region.version == noTerm;
  if (isOriginal && region.isArbitrary())
    return symbols_.of(formulas_.settle(formulas_.apply(readerOfInput(id, offset, size), {offset})));
  if (isOriginal && region.startsDefined()) {
    if (const std::optional<Symbol> entry = readTable(*region.global, offset, size)) return *entry;
  }
  const bool isUndefined = region.space != Space::Shared && startsUndefined(region);
  if (isUndefined && !region.transfer) return symbols_.undefined();
  std::vector<Term> arguments{offset};
  const Coordinates& where = thread_.where();
  if (region.space == Space::Shared || region.space == Space::Private)
    arguments.insert(arguments.end(), where.block.begin(), where.block.end());
  if (region.space == Space::Private) arguments.push_back(region.identity);
  Symbol value =
      symbols_.of(formulas_.apply(functionFor(id, size, Source::Start, region.version), std::move(arguments)));
  if (!region.transfer) return value;
  const auto& [begin, length, byte] = *region.transfer;
  const Term isTransferred = fitsIn(formulas_, formulas_.subtract(offset, begin), formulas_.word(size), length);
  if (byte)
    value.bits =
        formulas_.select(isTransferred, formulas_.number(8 * size, *byte * 0x0101'0101'0101'0101U), value.bits);
  if (isUndefined) value.isUndefined = formulas_.no(isTransferred);
  return value;
}

Term fitsIn(Formulas& formulas, Term offset, Term count, Term size) {
  return formulas.both(formulas.binary(Operator::LessEqualUnsigned, count, size),
                       formulas.binary(Operator::LessEqualUnsigned, offset, formulas.subtract(size, count)));
}

}  // namespace turnstile::proof
