#include "proof/memory/atomics.h"

namespace turnstile::proof {

void Atomics::execute(Path& path, const Instruction& instruction) {
  const model::Type type = instruction.type;
  const uint32_t size = type.bytes();
  const auto operation = instruction.as<model::AtomicOperation>();
  const bool writes = operation != model::AtomicOperation::Load;
  const model::AccessMode mode{writes ? model::AccessKind::AtomicWrite : model::AccessKind::AtomicRead, 0,
                               static_cast<uint8_t>(size), model::Ordering::unpack(instruction.x).scope};
  const Symbol pointer = thread_.get(path, instruction.a);
  const Term amount = instruction.b.exists() ? thread_.use(path, instruction.b, type) : noTerm;
  if (instruction.c.exists()) thread_.use(path, instruction.c, type);
  const Term result = thread_.fresh(type.width);
  for (const Memory::Target& target : memory_.targetsOf(path, pointer)) {
    Region& region = *target.region;
    const Phase phase = thread_.phaseOf(path, region.space);
    const bool isShared = region.space == model::Space::Shared;
    if (phase.block == noTerm) throw Obstacle("an atomic on a local variable");
    if (!isShared && !region.startsDefined()) {
      thread_.require(target.guard, formulas_.no(store_.readStart(target.id, pointer.bits, size).isUndefined),
                      "an atomic may use an uninitialised value");
    }
    memory_.touch(path, target, {.mode = mode, .offset = pointer.bits, .size = size}, instruction);
    if (!writes) continue;
    const Symbol first = isShared ? store_.readOld(target.id, pointer.bits, size, {phase.block, formulas_.word(0)})
                                  : store_.readStart(target.id, pointer.bits, size);
    std::optional<Term> start = thread_.symbols.numberOf(first, type.width);
    // What the host has stored comes between the region's start and the launch.
    for (const Write& write : region.writes) {
      if (write.phase.block != noTerm || write.kind == Write::Kind::End) continue;
      const bool isCounter = write.kind == Write::Kind::Exact && write.offset == pointer.bits && write.size == size;
      if (isCounter) start = thread_.symbols.numberOf(write.value, type.width);
      if (!isCounter && !formulas_.isFalse(formulas_.overlap(pointer.bits, size, write.offset, write.size)))
        start.reset();
    }
    const bool adds = operation == model::AtomicOperation::Add && type.kind == model::Type::Kind::Bits &&
                      formulas_.valueOf(pointer.region) && start;
    prover::Wide repeats = 1;
    for (const SummarizedLoop& loop : thread_.loops)
      repeats = std::min(repeats * (prover::Wide{formulas_.highestOf(loop.iteration)} + 1), prover::Wide{UINT64_MAX});
    if (!thread_.isInTrial()) {
      updates_.push_back({target.id, isShared, result, target.guard.term, pointer.bits, adds ? amount : noTerm,
                          start.value_or(noTerm), phase.block, repeats});
    }
    region.writes.push_back(
        {Write::Kind::Unknown, target.guard, pointer.bits, size, thread_.symbols.of(thread_.fresh(64)), phase});
  }
  path.set(instruction.result, thread_.symbols.of(result));
  for (const Operand success : thread_.program.lists[instruction.list].results)
    path.set(success, thread_.symbols.of(thread_.fresh(1)));
}

// That a ticket goes to one thread is said by functions from the ticket to the coordinates of its owner.
void Atomics::defineTickets() {
  const Coordinates& where = thread_.where();
  const bool hasFewBlocks =
      prover::Wide{where.gridSize[0]} * where.gridSize[1] * where.gridSize[2] * where.threadsInBlock() <= UINT32_MAX;
  std::map<std::pair<uint32_t, size_t>, Function> owners;
  for (const Update& update : updates_) {
    const auto mayMeet = [&](uint32_t region, Term phase) {
      const bool areKnown = formulas_.valueOf(phase) && formulas_.valueOf(update.phase);
      return region == update.region && (!update.isShared || !areKnown || phase == update.phase);
    };
    const uint64_t amount = update.amount == noTerm ? 0 : formulas_.valueOf(update.amount).value_or(0);
    bool isCounter =
        amount != 0 && amount <= INT32_MAX && hasFewBlocks &&
        std::ranges::none_of(thread_.log.accesses, [&](const Access& access) {
          return access.mode.kind == model::AccessKind::Write && mayMeet(access.region, access.phase.block);
        });
    prover::Wide tickets = 0;
    for (const Update& other : updates_) {
      if (!mayMeet(other.region, other.phase)) continue;
      isCounter &= other.amount == update.amount;
      tickets += other.repeats * where.threadsInBlock() * (update.isShared ? 1 : where.blocks());
    }
    if (!isCounter || tickets > (prover::Wide{1} << std::min(formulas_.widthOf(update.result), 62U)) / amount) continue;
    const Term distance = formulas_.subtract(update.result, update.first);
    const Term rest = formulas_.binary(Operator::RemainderUnsigned, distance, update.amount);
    Term fact = formulas_.both(formulas_.atMost(distance, static_cast<uint64_t>((tickets - 1) * amount)),
                               formulas_.is(rest, 0));
    std::vector<Term> key{update.offset, formulas_.resize(update.result, 64)};
    if (update.isShared) key.insert(key.end(), {update.phase, where.block[0], where.block[1], where.block[2]});
    const std::array parts{where.rank, where.block[0], where.block[1], where.block[2]};
    for (size_t i = 0; i < parts.size(); ++i) {
      const auto [owner, isNew] = owners.try_emplace({update.region, i});
      if (isNew) owner->second = formulas_.declare(formulas_.widthOf(parts[i]));
      fact = formulas_.both(fact, formulas_.equal(formulas_.apply(owner->second, key), parts[i]));
    }
    formulas_.define(update.result, formulas_.implies(update.when, fact));
  }
  updates_.clear();
}

}  // namespace turnstile::proof
