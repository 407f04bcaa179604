// Follows values through shared memory from one thread to another, as a scan or a reduction passes them on.
//
// Where each thread of the block writes at constant offsets, the generic thread's writes are listed for each of them in
// turn. That gives a table of exact terms for what the region holds at a barrier. It is sound because all threads have
// come to the barrier without a race: each has made its instance of those writes, and any two writes of one word are in
// one thread or in different phases, so their order is that of the code.
#include "proof/memory/store.h"
#include "proof/tuning.h"

namespace turnstile::proof {

std::optional<Store::Table> Store::tabulate(uint32_t id, uint32_t size, const std::vector<const Write*>& writes) {
  const Coordinates& where = thread_.where();
  std::vector<Renaming> threads;
  threads.reserve(where.threadsInBlock());
  for (uint32_t rank = 0; rank < where.threadsInBlock(); ++rank) threads.push_back(thread_.asRank(rank));
  std::map<uint64_t, Term> entries;
  const auto entryAt = [&](uint64_t at) {
    return entries.contains(at) ? entries.at(at) : symbols_.numberOf(readStart(id, formulas_.word(at), size), 8 * size);
  };
  for (const Write* write : writes) {
    for (Renaming& thread : threads) {
      const Term when = formulas_.substitute(write->guard.term, thread);
      if (formulas_.isFalse(when)) continue;
      const std::optional<uint64_t> at = formulas_.valueOf(formulas_.substitute(write->offset, thread));
      if (!at || *at >= tuning::maxWordsTabulated * size) return std::nullopt;
      const Term value = formulas_.substitute(symbols_.numberOf(write->value, 8 * size), thread);
      const Term entry = formulas_.isTrue(when) ? value : formulas_.select(when, value, entryAt(*at));
      entries[*at] = entry;
    }
  }
  if (entries.empty()) return std::nullopt;
  Table table{.first = entries.begin()->first, .last = entries.rbegin()->first};
  for (uint64_t at = table.first; at < table.last; at += size) entries.emplace(at, entryAt(at));
  table.contents = formulas_.declareTable(std::move(entries), {where.block.begin(), where.block.end()});
  return table;
}

Term Store::readTabulated(uint32_t id, Term offset, uint32_t size, Phase phase, Term unknown) {
  const Coordinates& where = thread_.where();
  const auto barriersBefore = [&](Phase some) {
    return formulas_.valueOf(some.warp) == 0 ? formulas_.valueOf(some.block) : std::nullopt;
  };
  const std::optional<uint64_t> now = barriersBefore(phase);
  if (!now || !thread_.loops.empty() || !formulas_.isAligned(offset, size) || !formulas_.isTrue(where.isInBlock) ||
      where.threadsInBlock() > tuning::maxThreadsTabulated)
    return unknown;
  std::vector<const Write*> earlier;
  for (const Write& write : regions_.at(id).writes) {
    const std::optional<uint64_t> then = barriersBefore(write.phase);
    if (!then || write.kind != Write::Kind::Exact || write.size != size || write.value.region != noTerm ||
        !formulas_.isAligned(write.offset, size))
      return unknown;
    if (*then < *now) earlier.push_back(&write);
  }
  untabulated_.insert(formulas_.applicationOf(unknown)->function);
  if (!tabulates_) return unknown;
  const auto [entry, isNew] = tables_.try_emplace({id, phase.block, earlier.size()});
  if (isNew) entry->second = tabulate(id, size, earlier);
  const std::optional<Table> table = entry->second;
  if (!table) return unknown;
  const Term isListed =
      formulas_.atMost(formulas_.subtract(offset, formulas_.word(table->first)), table->last - table->first);
  return formulas_.select(
      isListed, formulas_.apply(table->contents, {offset, where.block[0], where.block[1], where.block[2]}), unknown);
}

}  // namespace turnstile::proof
