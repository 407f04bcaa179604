#include "proof/conflicts.h"

#include <map>
#include <set>
#include <span>

#include "proof/tuning.h"

namespace turnstile::proof {
namespace {

using model::Conflict;
using model::Scope;

// A copy of the generic thread with coordinates and iterations of its own. `common` is the scope that holds the two.
class SecondThread {
 public:
  SecondThread(Formulas& formulas, const Log& log, Scope common, bool allowsSameValue)
      : formulas_(formulas), common_(common), allowsSameValue_(allowsSameValue), gatherings_(log.gatherings) {
    const Coordinates& where = log.coordinates;
    for (const Term iteration : log.iterations) copy(iteration);
    for (size_t axis = 0; axis < 3; ++axis) {
      const Term inThread = copy(where.thread[axis]);
      exists_ = formulas.either(exists_, common == Scope::Block ? inThread : copy(where.block[axis]));
    }
    isInSameWarp_ = formulas.equal(where.warp, of(where.warp));
    const Term assumedOfFirst = formulas.substitute(of(log.assumedOfPartner), log.partner, where.globalRank);
    exists_ = formulas.both(exists_, formulas.both(log.assumedOf(formulas, of(where.globalRank)), assumedOfFirst));
  }

  [[nodiscard]] Term exists() const { return exists_; }

  // Given that the generic thread makes the first access.
  Term races(const Access& mine, const Access& theirs) {
    const Conflict conflict = model::conflictBetween(mine.mode, theirs.mode, common_);
    if (conflict <= Conflict::Coherent) return formulas_.truth(false);
    Term race = areUnordered(mine.phase, theirs.phase);
    if (formulas_.isFalse(race)) return race;
    const Term offset = of(theirs.offset);
    race = formulas_.both(race, formulas_.overlap(mine.offset, mine.size, offset, theirs.size));
    if (formulas_.isFalse(race)) return race;
    if (conflict == Conflict::RaceUnlessSameValue && allowsSameValue_ && mine.size == theirs.size) {
      const Term isSame =
          formulas_.both(formulas_.equal(mine.offset, offset), formulas_.equal(mine.stored, of(theirs.stored)));
      race = formulas_.both(race, formulas_.no(isSame));
    }
    return formulas_.all({race, formulas_.no(meetBetween(mine, theirs)), of(theirs.when)});
  }

  // Whether this thread, or the generic thread itself in any iteration, relies on a write's bytes being read-only.
  Term reliesOn(const Access& write, const Access& promised) {
    return formulas_.both(of(promised.when),
                          formulas_.overlap(write.offset, write.size, of(promised.offset), promised.size));
  }

 private:
  Term of(Term term) { return formulas_.substitute(term, renaming_); }

  // Gives the condition that the copy differs.
  Term copy(Term variable) {
    return formulas_.no(formulas_.equal(variable, formulas_.renameApart(renaming_, variable)));
  }

  Term areUnordered(Phase mine, Phase theirs) {
    if (common_ != Scope::Block) return formulas_.truth(true);
    const Term isSamePhase = formulas_.equal(mine.block, of(theirs.block));
    if (formulas_.isFalse(isSamePhase)) return isSamePhase;
    return formulas_.both(isSamePhase, formulas_.implies(isInSameWarp_, formulas_.equal(mine.warp, of(theirs.warp))));
  }

  // Whether the two are lanes of a warp in lockstep, and both get to some place after one access and before the other.
  Term meetBetween(const Access& mine, const Access& theirs) {
    Term meet = formulas_.truth(false);
    if (common_ != Scope::Block || !mine.gatherings || !theirs.gatherings) return meet;
    const auto [first, last] = std::minmax(*mine.gatherings, *theirs.gatherings);
    const std::span between = gatherings_.subspan(first, last - first);
    for (const Term guard : std::set(between.begin(), between.end()))
      meet = formulas_.either(meet, formulas_.both(guard, of(guard)));
    return formulas_.both(isInSameWarp_, meet);
  }

  Formulas& formulas_;
  Scope common_;
  bool allowsSameValue_;
  std::span<const Term> gatherings_;
  Renaming renaming_;
  Term exists_ = formulas_.truth(false);
  Term isInSameWarp_{};
};

// By region, writes first. Accesses that differ only in their guards count as one.
std::map<uint32_t, std::vector<Access>> distinctAccesses(Formulas& formulas, const Log& log, bool byValue) {
  std::map<uint32_t, std::vector<Access>> regions;
  std::map<std::tuple<uint32_t, Term, uint32_t, model::AccessMode, Term, Term, Term, std::optional<size_t>>, size_t>
      places;
  for (const Access& access : log.accesses) {
    std::vector<Access>& accesses = regions[access.region];
    const auto [place, isNew] =
        places.try_emplace({access.region, access.offset, access.size, access.mode, access.phase.block,
                            access.phase.warp, byValue ? access.stored : noTerm, access.gatherings},
                           accesses.size());
    if (isNew) accesses.push_back(access);
    accesses[place->second].when = formulas.either(accesses[place->second].when, access.when);
  }
  for (auto& [region, accesses] : regions) std::ranges::stable_partition(accesses, &Access::writes);
  return regions;
}

std::vector<Obligation> readOnlyObligations(Formulas& formulas, const Log& log) {
  std::vector<Obligation> obligations;
  if (log.readOnly.empty()) return obligations;
  SecondThread anyThread(formulas, log, Scope::Device, false);
  for (const Access& write : log.accesses) {
    Term isReliedOn = formulas.truth(false);
    for (const Access& promised : log.readOnly) {
      if (write.writes() && promised.region == write.region)
        isReliedOn = formulas.either(isReliedOn, anyThread.reliesOn(write, promised));
    }
    if (formulas.isFalse(isReliedOn)) continue;
    obligations.push_back({formulas.both(write.when, isReliedOn),
                           write.site,
                           "a write may change what the read-only path reads",
                           {},
                           write.offset});
  }
  return obligations;
}

}  // namespace

std::vector<Obligation> conflictObligations(Formulas& formulas, const Log& log, bool allowsSameValue) {
  std::vector<Obligation> obligations = readOnlyObligations(formulas, log);
  size_t pairs = 0;
  for (const Scope common : {Scope::Block, Scope::Device}) {
    SecondThread second(formulas, log, common, allowsSameValue);
    if (formulas.isFalse(second.exists())) continue;
    for (const auto& [region, accesses] : distinctAccesses(formulas, log, allowsSameValue)) {
      if (accesses.front().isShared && common != Scope::Block) continue;
      for (auto write = accesses.begin(); write != accesses.end() && write->writes(); ++write) {
        Term race = formulas.truth(false);
        for (const Access& other : std::span(write, accesses.end()))
          race = formulas.either(race, second.races(*write, other));
        pairs += static_cast<size_t>(accesses.end() - write);
        if (pairs > tuning::maxAccessPairs) throw Obstacle("too many accesses, once unrolled");
        obligations.push_back(
            {formulas.all({second.exists(), write->when, race}), write->site, "a write may race", {}, write->offset});
      }
    }
  }
  return obligations;
}

}  // namespace turnstile::proof
