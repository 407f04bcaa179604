// Shows that bytes have been written, by listing what each thread of the block writes, or by guessing one writer. A
// guess is sound, since the condition that it gives says that this writer's guard holds and its bytes cover the read.
#include "proof/memory/store.h"
#include "proof/tuning.h"

namespace turnstile::proof {
namespace {

void addRun(std::map<int64_t, int64_t>& runs, int64_t begin, int64_t end) {
  auto next = runs.upper_bound(end);
  while (next != runs.begin() && std::prev(next)->second >= begin) {
    begin = std::min(begin, std::prev(next)->first);
    end = std::max(end, std::prev(next)->second);
    next = runs.erase(std::prev(next));
  }
  runs[begin] = end;
}

}  // namespace

// The writer is guessed as if the offset were a number whose digits are the thread and the iterations.
Term Store::covers(const LoopWrite& write, Term offset, uint32_t size, bool inAnyThread) {
  if (size > write.size) return formulas_.truth(false);
  std::vector<Term> digits = write.iterations;
  if (inAnyThread) std::ranges::copy(thread_.where().thread, std::back_inserter(digits));
  std::erase_if(digits, [&](Term digit) { return formulas_.valueOf(digit).has_value(); });
  const auto offsetWithOne = [&](Term one) {
    Renaming renaming;
    for (const Term digit : digits)
      formulas_.rename(renaming, digit, formulas_.fitTo(digit, formulas_.word(digit == one ? 1 : 0)));
    return formulas_.substitute(write.offset, renaming);
  };
  const Term base = offsetWithOne(noTerm);
  std::multimap<uint64_t, Term, std::greater<>> byStride;
  for (const Term digit : digits)
    byStride.emplace(formulas_.valueOf(formulas_.subtract(offsetWithOne(digit), base)).value_or(0), digit);
  Renaming writer;
  Term rest = formulas_.subtract(offset, base);
  for (const auto& [stride, digit] : byStride) {
    Term value = formulas_.word(0);
    if (stride != 0) {
      value = formulas_.binary(Operator::DivideUnsigned, rest, formulas_.word(stride));
      rest = formulas_.binary(Operator::RemainderUnsigned, rest, formulas_.word(stride));
    }
    formulas_.rename(writer, digit, formulas_.fitTo(digit, value));
  }
  const Term into = formulas_.subtract(offset, formulas_.substitute(write.offset, writer));
  const Term when = inAnyThread ? formulas_.both(write.when, thread_.where().isInBlock) : write.when;
  return formulas_.both(formulas_.substitute(when, writer), formulas_.atMost(into, write.size - size));
}

const Store::Coverage& Store::coverageOf(Term when, Term offset, uint32_t size, bool isOfWarp) {
  const Coordinates& where = thread_.where();
  const auto [entry, isNew] = coverages_.try_emplace({when, offset, size, isOfWarp});
  for (uint32_t rank = 0; isNew && rank < where.threadsInBlock(); ++rank) {
    Renaming renaming = thread_.asRank(rank);
    Term guard = formulas_.substitute(when, renaming);
    if (isOfWarp)
      guard = formulas_.both(guard, formulas_.equal(where.warp, formulas_.substitute(where.warp, renaming)));
    if (formulas_.isFalse(guard)) continue;
    const auto [part, constant] = formulas_.split(formulas_.substitute(offset, renaming));
    const auto begin = static_cast<int64_t>(constant);
    if (begin == static_cast<int32_t>(begin)) addRun(entry->second[{guard, part}], begin, begin + size);
  }
  return entry->second;
}

Term Store::isWritten(const Region& region, Term offset, uint32_t size, const Guard& guard) {
  // Another thread's write in a summarised loop counts only if that thread is known to go round the loop with this one.
  const std::vector<SummarizedLoop>& loops = thread_.loops;
  size_t blockDepth = 0;
  while (blockDepth < loops.size() && loops[blockDepth].hasBarrier) ++blockDepth;
  size_t warpDepth = blockDepth;
  while (warpDepth < loops.size() && (loops[warpDepth].hasBarrier || loops[warpDepth].hasWarpOperation)) ++warpDepth;
  Term isCovered = formulas_.truth(false);
  std::map<std::tuple<Term, uint32_t, bool>, Guard> places;
  for (const Write& write : region.writes) {
    for (const LoopWrite& certain : write.certain)
      isCovered = formulas_.either(isCovered, covers(certain, offset, size, write.loopDepth <= blockDepth));
    if (write.kind != Write::Kind::Exact) continue;
    if (write.offset == offset && write.size >= size) {
      if (thread_.guards.implies(guard, write.guard)) return formulas_.truth(true);
      isCovered = formulas_.either(isCovered, write.guard.term);
    }
    if (write.loopDepth > warpDepth) continue;
    const auto [place, isNew] =
        places.try_emplace({write.offset, write.size, write.loopDepth > blockDepth}, write.guard);
    if (!isNew) place->second = thread_.guards.unite(place->second, write.guard);
  }
  Coverage all;
  for (const auto& [place, written] : places) {
    const auto& [start, length, isOfWarp] = place;
    // What holds for the whole block needs no copy for each thread.
    const bool isCertain = !formulas_.dependsOn(written.term, onThread) && thread_.guards.implies(guard, written);
    const Term when = isCertain ? formulas_.truth(true) : written.term;
    // The threads of a block whose size is a term cannot be listed.
    if (!formulas_.isTrue(thread_.where().isInBlock)) {
      isCovered = formulas_.either(isCovered, covers({when, start, length}, offset, size, !isOfWarp));
      continue;
    }
    const Coverage& coverage = coverageOf(when, start, length, isOfWarp);
    if (mayGuess_ && coverage.size() > tuning::maxListedWriters && !isOfWarp) {
      hasGuessed_ = true;
      isCovered = formulas_.either(isCovered, covers({when, start, length}, offset, size, true));
      continue;
    }
    for (const auto& [key, runs] : coverage) {
      for (const auto& [begin, end] : runs) addRun(all[key], begin, end);
    }
  }
  for (const auto& [key, runs] : all) {
    const Term rest = key.second == noTerm ? offset : formulas_.subtract(offset, key.second);
    for (const auto& [begin, end] : runs) {
      if (end - begin < size) continue;
      const Term into = formulas_.subtract(rest, formulas_.word(static_cast<uint64_t>(begin)));
      const Term isInRun = formulas_.atMost(into, static_cast<uint64_t>(end - begin - size));
      isCovered = formulas_.either(isCovered, formulas_.both(key.first, isInRun));
    }
  }
  return isCovered;
}

Store::LoopWrites Store::loopWritesSince(const Checkpoint& checkpoint, Term iteration, Term wasRun) {
  LoopWrites all;
  for (const auto& [id, count] : checkpoint) {
    if (!startsUndefined(regions_.at(id))) continue;
    std::vector<LoopWrite>& found = all[id];
    for (const Write& write : std::span(regions_.at(id).writes).subspan(count)) {
      if (write.kind == Write::Kind::Exact) found.push_back({write.guard.term, write.offset, write.size});
      found.insert(found.end(), write.certain.begin(), write.certain.end());
    }
    found.resize(std::min(found.size(), tuning::maxLoopWrites));
    for (LoopWrite& write : found) {
      write.when = formulas_.both(write.when, wasRun);
      write.iterations.push_back(iteration);
    }
  }
  return all;
}

}  // namespace turnstile::proof
