#include "explorer/axioms.h"

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

namespace turnstile::sketch {
namespace {

constexpr size_t maxEvents = 40;
constexpr uint64_t maxCandidates = 200'000;
constexpr size_t cellCount = 4;
constexpr int none = -1;

// A set of successors for each event.
struct Relation {
  std::array<uint64_t, maxEvents> rows{};

  [[nodiscard]] bool has(size_t from, size_t to) const { return (rows[from] >> to & 1U) != 0; }
  void add(size_t from, size_t to) { rows[from] |= uint64_t{1} << to; }
  [[nodiscard]] bool isIrreflexive() const {
    for (size_t event = 0; event < maxEvents; ++event) {
      if (has(event, event)) return false;
    }
    return true;
  }
};

Relation operator|(Relation one, const Relation& other) {
  for (size_t from = 0; from < maxEvents; ++from) one.rows[from] |= other.rows[from];
  return one;
}

Relation operator&(Relation one, const Relation& other) {
  for (size_t from = 0; from < maxEvents; ++from) one.rows[from] &= other.rows[from];
  return one;
}

// One and then the other.
Relation operator*(const Relation& one, const Relation& other) {
  Relation both;
  for (size_t from = 0; from < maxEvents; ++from) {
    for (uint64_t left = one.rows[from]; left != 0; left &= left - 1)
      both.rows[from] |= other.rows[std::countr_zero(left)];
  }
  return both;
}

Relation closureOf(Relation relation) {
  for (size_t by = 0; by < maxEvents; ++by) {
    for (size_t from = 0; from < maxEvents && relation.rows[by] != 0; ++from)
      relation.rows[from] |= relation.has(from, by) ? relation.rows[by] : 0;
  }
  return relation;
}

bool isAcyclic(const Relation& relation) { return closureOf(relation).isIrreflexive(); }

struct Event {
  enum class Kind : uint8_t { Read, Write, Fence, Barrier };
  Kind kind{};
  uint32_t thread = 0;
  uint32_t block = 0;
  const Statement* statement = nullptr;
  bool isStrong = true;
  bool acquires = false;
  bool releases = false;
  bool isOrdered = false;     // a fence in the order of sequentially consistent ones
  bool isOfUpdate = false;    // then the write follows the read
  int lastRead = none;        // that set r before it
  std::vector<int> controls;  // reads that an earlier branch has tested
  uint32_t barriersBefore = 0;

  [[nodiscard]] bool accesses() const { return kind <= Kind::Write; }
};

// One path of each thread.
struct Paths {
  struct Guess {
    int read = none;
    uint64_t number = 0;
    uint64_t mask = 0;
    bool isEqual = false;
  };
  std::vector<Event> events;
  std::vector<Guess> guesses;
  std::vector<std::pair<uint32_t, int>> kept;  // by a thread, from a read
  size_t branches = 0;
};

// Takes each branch as the next bit of `ways` says.
class Unfolder {
 public:
  Unfolder(const Sketch& sketch, uint64_t ways) : sketch_(sketch), ways_(ways) {}

  Paths unfold() {
    const Statement& launch = sketch_.statements.at(1);
    if (launch.verb != Verb::Launch) throw std::invalid_argument("the axioms are for one launch");
    for (uint32_t thread = 0; thread < launch.blocks * launch.threads; ++thread) {
      next_ = {.thread = thread, .block = thread / launch.threads};
      for (uint32_t index = 2; index < launch.partner; ++index) {
        const Statement& statement = sketch_.statements[index];
        next_.statement = &statement;
        if (statement.opens() && !enters(statement, thread % launch.threads)) index = statement.partner;
        if (!statement.opens()) add(statement);
      }
    }
    return std::move(paths_);
  }

 private:
  bool guess(int read, uint64_t number, uint64_t mask) {
    if (read == none) return number == 0;
    return paths_.guesses.emplace_back(Paths::Guess{read, number, mask, (ways_ >> paths_.branches++ & 1U) != 0})
        .isEqual;
  }

  bool enters(const Statement& statement, uint32_t rank) {
    if (statement.verb == Verb::IfRank) return rank == statement.number;
    if (statement.verb == Verb::IfBlock) return next_.block == statement.number;
    if (statement.verb != Verb::If) throw std::invalid_argument("the axioms know no loops");
    if (next_.lastRead != none) next_.controls.push_back(next_.lastRead);
    return guess(next_.lastRead, statement.number, 3);
  }

  Event& push(Event::Kind kind) {
    next_.kind = kind;
    return paths_.events.emplace_back(next_);
  }

  void add(const Statement& statement) {
    const model::Ordering ordering = statement.ordering;
    if (statement.verb == Verb::Keep) {
      paths_.kept.emplace_back(next_.thread, next_.lastRead);
    } else if (statement.verb == Verb::Barrier) {
      push(Event::Kind::Barrier);
      ++next_.barriersBefore;
    } else if (statement.verb == Verb::Fence) {
      Event& fence = push(Event::Kind::Fence);
      fence.acquires = ordering.acquires();
      fence.releases = ordering.releases();
      fence.isOrdered = ordering.isSequential;
    } else if (statement.verb != Verb::End) {
      addAccess(statement);
    }
  }

  void addAccess(const Statement& statement) {
    const Verb verb = statement.verb;
    const bool isStrong = verb >= Verb::AtomicLoad;
    if (isStrong && statement.ordering.isSequential) push(Event::Kind::Fence).isOrdered = true;
    const bool reads = verb != Verb::Store && verb != Verb::AtomicStore;
    const auto read = static_cast<int>(paths_.events.size());
    const bool writes =
        verb == Verb::Swap ? guess(read, 0, UINT32_MAX) : verb != Verb::Load && verb != Verb::AtomicLoad;
    for (const Event::Kind kind : {Event::Kind::Read, Event::Kind::Write}) {
      if (!(kind == Event::Kind::Read ? reads : writes)) continue;
      Event& event = push(kind);
      event.isStrong = isStrong;
      event.acquires = kind == Event::Kind::Read && isStrong && statement.ordering.acquires();
      event.releases = kind == Event::Kind::Write && isStrong && statement.ordering.releases();
      event.isOfUpdate = reads && writes;
    }
    if (reads && !statement.unused) next_.lastRead = read;
  }

  const Sketch& sketch_;
  uint64_t ways_;
  Event next_;
  Paths paths_;
};

class Executions {
 public:
  Executions(const Paths& paths, uint32_t threads, AxiomaticBehaviour& behaviour, uint64_t& candidates)
      : paths_(paths),
        events_(paths.events),
        threads_(threads),
        behaviour_(behaviour),
        candidates_(candidates),
        source_(events_.size(), none) {
    for (size_t one = 0; one < events_.size(); ++one) {
      const Event& event = events_[one];
      if (event.kind == Event::Kind::Write) stores_[event.statement->cell].push_back(one);
      if (event.kind == Event::Kind::Read && !event.isOfUpdate) loads_.push_back(one);
      if (event.isOrdered) fences_.push_back(one);
      for (size_t other = 0; other < events_.size(); ++other) relate(one, other);
    }
  }

  void enumerate(size_t cell = 0) {
    if (cell == cellCount) return matchLoads(0);
    do {
      const auto& order = stores_[cell];
      bool followsProgram = true;
      for (size_t later = 0; later < order.size(); ++later) {
        for (size_t earlier = 0; earlier < later; ++earlier)
          followsProgram &= !program_.has(order[later], order[earlier]);
        // Atomicity: an update reads the store just before its own.
        if (events_[order[later]].isOfUpdate)
          source_[order[later] - 1] = later == 0 ? none : static_cast<int>(order[later - 1]);
      }
      if (followsProgram) enumerate(cell + 1);
    } while (candidates_ < maxCandidates && std::ranges::next_permutation(stores_[cell]).found);
  }

 private:
  void relate(size_t from, size_t to) {
    const Event& one = events_[from];
    const Event& other = events_[to];
    const bool precedes = one.thread == other.thread && from < to;
    const bool overlap = one.accesses() && other.accesses() && one.statement->cell == other.statement->cell;
    const auto covers = [&](const Event& event) {
      return event.isStrong && (one.block == other.block || event.statement->ordering.scope >= model::Scope::Device);
    };
    const auto addIf = [&](Relation& relation, bool holds) { relation.rows[from] |= holds ? uint64_t{1} << to : 0; };
    const bool leadsOn = (from == to || (precedes && overlap));
    addIf(program_, precedes);
    addIf(location_, overlap);
    addIf(strong_, from != to && (one.thread == other.thread || (covers(one) && covers(other))) &&
                       (overlap || !one.accesses() || !other.accesses()));
    addIf(update_, one.isOfUpdate && one.kind == Event::Kind::Read && to == from + 1);
    addIf(releasePattern_, one.releases && other.kind == Event::Kind::Write && other.isStrong &&
                               (one.kind == Event::Kind::Fence ? precedes : leadsOn));
    addIf(acquirePattern_, other.acquires && one.kind == Event::Kind::Read && one.isStrong &&
                               (other.kind == Event::Kind::Fence ? precedes : leadsOn));
    addIf(barrier_,
          one.kind == Event::Kind::Barrier && one.block == other.block && other.barriersBefore > one.barriersBefore);
    const bool computes =
        other.kind == Event::Kind::Write && other.statement->next && other.lastRead == static_cast<int>(from);
    addIf(dependency_, computes || std::ranges::count(other.controls, static_cast<int>(from)) != 0 ||
                           (update_.has(from, to) && one.statement->verb != Verb::Exchange));
  }

  void matchLoads(size_t index) {
    if (index == loads_.size()) return judge();
    source_[loads_[index]] = none;
    matchLoads(index + 1);
    for (const size_t store : stores_[events_[loads_[index]].statement->cell]) {
      source_[loads_[index]] = static_cast<int>(store);
      if (!program_.has(loads_[index], store) && candidates_ < maxCandidates) matchLoads(index + 1);
    }
  }

  // There is no cycle of reads and dependencies, so this ends.
  [[nodiscard]] uint64_t valueOf(int index) const {
    if (index == none) return 0;
    const Event& event = events_[index];
    if (event.kind == Event::Kind::Read) return valueOf(source_[index]);
    const Statement& statement = *event.statement;
    const uint64_t operand = statement.next ? (valueOf(event.lastRead) + 1) % 4 : statement.number;
    if (statement.verb == Verb::Add) return valueOf(index - 1) + operand;
    return statement.verb == Verb::Max ? std::max(valueOf(index - 1), operand) : operand;
  }

  [[nodiscard]] std::vector<uint64_t> finalState() const {
    std::vector<uint64_t> values(threads_);
    for (const auto& [thread, read] : paths_.kept) values[thread] = (4 * values[thread]) + (valueOf(read) % 4);
    for (const auto& order : stores_) values.push_back(order.empty() ? 0 : valueOf(static_cast<int>(order.back())));
    return values;
  }

  struct Communication {
    Relation readsFrom;
    Relation coherence;
    Relation fromRead;
  };

  [[nodiscard]] Communication communication() const {
    Communication all;
    for (const auto& order : stores_) {
      for (size_t later = 0; later < order.size(); ++later) {
        for (size_t earlier = 0; earlier < later; ++earlier) all.coherence.add(order[earlier], order[later]);
      }
    }
    for (size_t read = 0; read < events_.size(); ++read) {
      if (events_[read].kind != Event::Kind::Read) continue;
      if (source_[read] != none) all.readsFrom.add(source_[read], read);
      for (const size_t store : stores_[events_[read].statement->cell]) {
        if (source_[read] == none || all.coherence.has(source_[read], store)) all.fromRead.add(read, store);
      }
    }
    return all;
  }

  // Whether some order of the fences meets the axioms of coherence, Fence-SC and causality.
  bool isCausal(const Relation& base, const Relation& observation, const Relation& communicates) {
    std::ranges::sort(fences_);
    do {
      Relation fenceOrder;
      for (size_t later = 0; later < fences_.size(); ++later) {
        for (size_t earlier = 0; earlier < later; ++earlier) fenceOrder.add(fences_[earlier], fences_[later]);
      }
      const Relation ordered = closureOf(base | (fenceOrder & strong_));
      const Relation causality = ordered | (observation * ordered);
      if (ordered.isIrreflexive() && (communicates * causality).isIrreflexive()) return true;
      ++candidates_;
    } while (std::ranges::next_permutation(fences_).found);
    return false;
  }

  // The order of fences does not excuse a race, as in C++ and OpenCL.
  [[nodiscard]] bool hasRace(const Relation& base) const {
    for (size_t one = 0; one < events_.size(); ++one) {
      for (size_t other = 0; other < events_.size() && events_[one].kind == Event::Kind::Write; ++other) {
        if (one != other && location_.has(one, other) && !strong_.has(one, other) && !base.has(one, other) &&
            !base.has(other, one))
          return true;
      }
    }
    return false;
  }

  void judge() {
    ++candidates_;
    const auto [readsFrom, coherence, fromRead] = communication();
    const Relation communicates = readsFrom | coherence | fromRead;
    if (!isAcyclic(readsFrom | dependency_) || !isAcyclic((communicates & strong_) | (program_ & location_))) return;
    const auto holds = [&](const Paths::Guess& guess) {
      return ((valueOf(guess.read) & guess.mask) == guess.number) == guess.isEqual;
    };
    if (!std::ranges::all_of(paths_.guesses, holds)) return;
    const Relation direct = readsFrom & strong_;
    const Relation observation = direct | (closureOf(direct * update_) * direct);
    const Relation base =
        closureOf(program_ | barrier_ | ((releasePattern_ * observation * acquirePattern_) & strong_));
    if (!isCausal(base, observation, communicates)) return;
    const auto addTo = [&](Outcomes& outcomes) {
      outcomes.finals.insert(finalState());
      outcomes.races |= hasRace(base);
    };
    addTo(behaviour_.allowed);
    if (isAcyclic(program_ | barrier_ | readsFrom)) addTo(behaviour_.withoutLoadBuffering);
    if (isAcyclic(program_ | barrier_ | communicates)) addTo(behaviour_.interleaved);
  }

  const Paths& paths_;
  const std::vector<Event>& events_;
  uint32_t threads_;
  AxiomaticBehaviour& behaviour_;
  uint64_t& candidates_;
  Relation program_;
  Relation location_;
  Relation strong_;  // morally
  Relation update_;
  Relation releasePattern_;
  Relation acquirePattern_;
  Relation barrier_;
  Relation dependency_;
  std::array<std::vector<size_t>, cellCount> stores_;  // in the order of coherence
  std::vector<size_t> loads_;
  std::vector<size_t> fences_;
  std::vector<int> source_;  // of each read
};

}  // namespace

std::optional<AxiomaticBehaviour> enumerateByAxioms(const Sketch& sketch) {
  AxiomaticBehaviour behaviour;
  uint64_t candidates = 0;
  size_t mostBranches = 0;
  for (uint64_t ways = 0; ways >> mostBranches == 0; ++ways) {
    const Paths paths = Unfolder(sketch, ways).unfold();
    if (paths.events.size() > maxEvents || candidates >= maxCandidates) return std::nullopt;
    mostBranches = std::max(mostBranches, paths.branches);
    if (ways >> paths.branches == 0) Executions(paths, sketch.threadCount - 1, behaviour, candidates).enumerate();
  }
  return candidates < maxCandidates ? std::optional(behaviour) : std::nullopt;
}

}  // namespace turnstile::sketch
