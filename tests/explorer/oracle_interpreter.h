// The oracle's states, and what each statement does to them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>

#include "explorer/sketch.h"

namespace turnstile::sketch::oracle {

using model::raw;
using model::Scope;

inline constexpr uint32_t maxThreads = 7;
inline constexpr uint8_t nobody = 0xFF;
inline constexpr size_t cellCount = cellNames.size();

struct OutOfReach : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// In place of a vector clock: a bit for the latest execution of each access by each thread. Unlike a count, that lets
// a loop come back to an equal state.
using Accesses = uint64_t;
using ByScope = std::array<Accesses, raw(Scope::System) + 1>;

enum class Status : uint8_t { Absent, Running, Waiting, Stopped, Done };

struct Thread {
  Accesses known = 0;    // all that it comes after
  ByScope released{};    // by its fences
  ByScope acquirable{};  // read by its atomics
  // What the value of each cell would pass to it, under the narrowest scope that covers it and the writer.
  std::array<ByScope, cellCount> offered{};
  uint32_t log = 0;
  uint32_t finalLog = 0;
  uint8_t pc = 0;
  uint8_t r = 0;
  uint8_t iteration = 0;
  uint8_t token = 0;
  uint8_t labels = 0;  // a bit for each task that it knows
  uint8_t depth = 0;   // of atomic sections
  bool yielded = false;
  Status status = Status::Absent;
};

struct State {
  std::array<Thread, maxThreads> threads;
  Accesses made = 0;
  Accesses arriving = 0;  // what the counting barrier's present phase has gathered
  Accesses arrived = 0;   // and the one before
  std::array<uint8_t, firstSharedCell + (2 * maxThreads)> memory{};
  uint8_t holder = nobody;
  uint8_t arrivals = 0;
  uint8_t parity = 0;
  uint8_t input = 0;
  bool freed = false;
};
static_assert(std::has_unique_object_representations_v<State>, "states are compared as bytes");

// Where a thread belongs.
struct ThreadName {
  uint32_t task = 0;  // the statement that starts it
  uint32_t block = 0;
  uint32_t rank = 0;
  uint32_t firstOfBlock = 0;
  bool onDevice = false;
};

struct Access {
  uint32_t thread = 0;
  uint32_t cells = 0;  // a bit for each place in State::memory
  bool writes = false;
  std::optional<Scope> atomicScope;
  Accesses echo = 0;  // of an atomic write: a second bit, for those who come after an atomic that has read it
};

// Executes single statements.
class Interpreter {
 public:
  Interpreter(const Sketch& sketch, Behaviour& behaviour) : sketch_(sketch), behaviour_(behaviour) {
    if (sketch.threadCount > maxThreads || sketch.statements.size() > UINT8_MAX) throw OutOfReach("too long a text");
    for (uint32_t index = 0; index < sketch.statements.size(); ++index) {
      const Statement& task = at(index);
      if (!task.startsTask()) continue;
      if (index != 0) tasksByLabel_[task.number] = index;
      for (uint32_t i = 0; i < task.blocks * task.threads; ++i) {
        names_.push_back({index, i / task.threads, i % task.threads, task.firstThread + i - (i % task.threads),
                          task.verb == Verb::Launch});
      }
    }
  }

  // False if the thread cannot move. It goes on through the statements that no other thread can notice.
  bool move(State& state, uint32_t thread, uint8_t choice) {
    state_ = &state;
    id_ = thread;
    if (me().status != Status::Running) return false;
    heldLock_ = state.holder == thread;
    if (me().depth > 0) state.holder = thread;
    const uint8_t start = me().pc;
    if (!execute(choice)) return false;
    for (uint8_t last = start; me().status == Status::Running && me().pc > last && isLocal(me().pc);) {
      last = me().pc;
      execute(0);
    }
    return true;
  }

  // The oracle does not remember a false guard's read, so it looks at the guard again while another holds the lock.
  void glanceAtGuard(State state, uint32_t thread) {
    state_ = &state;
    id_ = thread;
    if (at(me().pc).verb != Verb::When) return;
    const std::set<ViolationKind> kinds = behaviour_.kinds;
    passGuard(at(me().pc));
    behaviour_.mayRace |= std::exchange(behaviour_.kinds, kinds).contains(ViolationKind::DataRace);
  }

 private:
  [[nodiscard]] const Statement& at(uint32_t index) const { return sketch_.statements[index]; }
  Thread& me() { return state_->threads[id_]; }
  [[nodiscard]] const ThreadName& self() const { return names_[id_]; }
  std::span<Thread> threadsOf(uint32_t task) {
    return std::span(state_->threads).subspan(at(task).firstThread, at(task).blocks * at(task).threads);
  }
  std::span<Thread> myBlock() {
    return std::span(state_->threads).subspan(self().firstOfBlock, at(self().task).threads);
  }

  [[nodiscard]] uint32_t firstOfCluster(uint32_t thread) const {
    const Statement& task = at(names_[thread].task);
    return names_[thread].firstOfBlock - (names_[thread].block % task.blocksInCluster * task.threads);
  }
  std::span<Thread> myCluster() {
    const Statement& task = at(self().task);
    return std::span(state_->threads).subspan(firstOfCluster(id_), task.blocksInCluster * task.threads);
  }

  [[nodiscard]] bool isLocal(uint32_t index) const {
    const Verb verb = at(index).verb;
    if (verb == Verb::End) return !at(at(index).partner).startsTask();
    if (verb == Verb::Wait) return at(index - 1).verb == Verb::Arrive;
    return (verb >= Verb::If && verb <= Verb::IfInput) || verb == Verb::Until || verb == Verb::Repeat ||
           verb >= Verb::Assert;
  }

  // Happens-before

  [[nodiscard]] Scope scopeCovering(uint32_t other) const {
    if (self().firstOfBlock == names_[other].firstOfBlock) return Scope::Block;
    if (firstOfCluster(id_) == firstOfCluster(other)) return Scope::Cluster;
    return self().onDevice && names_[other].onDevice ? Scope::Device : Scope::System;
  }
  [[nodiscard]] Scope scopeOf(const Statement& statement) const {
    return self().onDevice ? statement.ordering.scope : Scope::System;
  }
  [[nodiscard]] Accesses within(uint32_t spaces) const {
    return ((spaces & model::fenceShared) != 0 ? inShared_ : 0) | ((spaces & model::fenceGlobal) != 0 ? ~inShared_ : 0);
  }

  void forget(Accesses gone) {
    for (Thread& thread : state_->threads) {
      thread.known &= ~gone;
      for (size_t scope = 0; scope < thread.released.size(); ++scope) {
        thread.released[scope] &= ~gone;
        thread.acquirable[scope] &= ~gone;
        for (ByScope& offer : thread.offered) offer[scope] &= ~gone;
      }
    }
    state_->arriving &= ~gone;
    state_->arrived &= ~gone;
  }

  void access(uint32_t cells, bool writes, std::optional<Scope> atomicScope = {}) {
    if (sketch_.racesOff) return;
    for (Accesses unordered = state_->made & ~me().known; unordered != 0; unordered &= unordered - 1) {
      const Access& other = accesses_[std::countr_zero(unordered)];
      if (other.thread == id_ || (other.cells & cells) == 0 || (!writes && !other.writes)) continue;
      const bool areCoherent =
          atomicScope && other.atomicScope && std::min(*atomicScope, *other.atomicScope) >= scopeCovering(other.thread);
      const bool isObserved = !atomicScope && (me().known & other.echo) != 0;
      behaviour_.mayRace |= isObserved && hasCommutingUpdate();
      if (!areCoherent && !isObserved) behaviour_.kinds.insert(ViolationKind::DataRace);
    }
    const auto [entry, isNew] = accessNumbers_.try_emplace({id_, (2 * me().pc) + (writes ? 1 : 0)}, accesses_.size());
    if (isNew) accesses_.push_back({id_, cells, writes, atomicScope});
    const bool needsEcho = isNew && writes && atomicScope && mayBeUsedPlainly(at(me().pc));
    if (needsEcho) accesses_.emplace_back();
    if (accesses_.size() > 64) throw OutOfReach("too many accesses");
    const Accesses bit = Accesses{1} << entry->second;
    if (needsEcho) accesses_[entry->second].echo = bit << 1U;
    const Accesses bits = bit | accesses_[entry->second].echo;
    if (cells >= 1U << firstSharedCell) inShared_ |= bits;
    forget(bits);
    state_->made |= bit;
    me().known |= bit;
  }

  // A compiler makes one whose result is dead into a reduction, which reads nothing.
  [[nodiscard]] bool hasCommutingUpdate() const {
    return std::ranges::any_of(sketch_.statements, [](const Statement& each) {
      return !each.unused && (each.verb == Verb::Exchange || each.verb == Verb::Add || each.verb == Verb::Max);
    });
  }

  // Echoes tell many states apart, and matter only to plain accesses.
  [[nodiscard]] bool mayBeUsedPlainly(const Statement& atomic) const {
    const auto objectOf = [](const Statement& each) {
      return each.verb == Verb::Free ? 2 : each.cell < firstSharedCell ? each.cell / 2 : 3;
    };
    return (sketch_.heapInFrame && atomic.cell == heapCell) ||
           std::ranges::any_of(sketch_.statements, [&](const Statement& each) {
             const bool isPlain = (each.verb >= Verb::Load && each.verb <= Verb::Free) ||
                                  (each.verb == Verb::When && !each.guardsAtomically);
             return isPlain && objectOf(each) == objectOf(atomic);
           });
  }

  // As in PTX: at that location alone, it comes after the atomic writes so far.
  void observe(uint32_t cell) {
    for (Accesses made = state_->made; made != 0; made &= made - 1) {
      const Access& other = accesses_[std::countr_zero(made)];
      if (other.cells == 1U << placeOf(cell)) me().known |= other.echo;
    }
  }

  // Whether the other thread means the same memory by this cell's name.
  [[nodiscard]] bool shares(uint32_t other, uint32_t cell) const {
    return cell < firstSharedCell || scopeCovering(other) == Scope::Block;
  }

  void endChain(uint32_t cell) {
    for (uint32_t other = 0; other < names_.size(); ++other) {
      if (shares(other, cell)) state_->threads[other].offered[cell] = {};
    }
  }

  void readAtomically(const Statement& statement, uint32_t cell) {
    for (size_t scope = 0; scope <= raw(scopeOf(statement)); ++scope)
      (statement.ordering.acquires() ? me().known : me().acquirable[scope]) |= me().offered[cell][scope];
  }

  void writeAtomically(const Statement& statement, uint32_t cell) {
    for (uint32_t other = 0; other < names_.size(); ++other) {
      const Scope needed = scopeCovering(other);
      if (!shares(other, cell) || scopeOf(statement) < needed) continue;
      state_->threads[other].offered[cell][raw(needed)] |=
          statement.ordering.releases() ? me().known : me().released[raw(needed)];
    }
  }

  void fence(const Statement& statement) {
    const size_t widest = raw(scopeOf(statement));
    for (size_t scope = 0; scope <= widest && statement.ordering.acquires(); ++scope)
      me().known |= me().acquirable[scope] & within(statement.spaces);
    for (size_t scope = 0; scope <= widest && statement.ordering.releases(); ++scope)
      me().released[scope] |= me().known & within(statement.spaces);
  }

  // Memory

  [[nodiscard]] uint32_t cellOf(const Statement& statement) const {
    if (!statement.own || self().rank % 2 == 0 || statement.cell == heapCell) return statement.cell;
    return statement.cell < heapCell ? statement.cell ^ 1U : (2 * firstSharedCell) + 1 - statement.cell;
  }
  [[nodiscard]] uint32_t placeOf(uint32_t cell) const {
    return cell + (cell < firstSharedCell ? 0 : 2 * self().firstOfBlock);
  }

  bool isDangling(uint32_t cell) {
    if (cell != heapCell || !state_->freed) return false;
    behaviour_.kinds.insert(ViolationKind::InvalidPointer);
    me().status = Status::Stopped;
    return true;
  }

  void freeHeap() {
    access(1U << heapCell, true);
    state_->freed = true;
    for (const Thread& thread : state_->threads)
      behaviour_.mayRace |= !sketch_.racesOff && at(thread.pc).verb == Verb::When && at(thread.pc).cell == heapCell;
  }

  void accessMemory(const Statement& statement) {
    const uint32_t cell = statement.verb == Verb::Free ? heapCell : cellOf(statement);
    if (isDangling(cell)) return;
    uint8_t& place = state_->memory[placeOf(cell)];
    const uint8_t old = place;
    const uint8_t value = statement.next ? (me().r + 1) % 4 : statement.number;
    const uint32_t cells = 1U << placeOf(cell);
    const Verb verb = statement.verb;
    if (verb == Verb::Free) {
      freeHeap();
    } else if (verb == Verb::Load) {
      access(cells, false);
      me().r = old % 4;
    } else if (verb == Verb::Store) {
      access(cells, true);
      place = value;
      endChain(cell);
    } else if (verb == Verb::Clear) {
      access(cells * 3, true);
      for (const uint32_t each : {cell, cell + 1}) {
        state_->memory[placeOf(each)] = 0;
        endChain(each);
      }
    } else {
      access(cells, verb != Verb::AtomicLoad && (verb != Verb::Swap || old == 0), scopeOf(statement));
      if (verb == Verb::AtomicLoad || verb == Verb::Swap || (verb != Verb::AtomicStore && !statement.unused))
        observe(cell);
      verb == Verb::AtomicStore ? endChain(cell) : readAtomically(statement, cell);
      if (verb != Verb::AtomicLoad && (verb != Verb::Swap || old == 0)) {
        place = verb == Verb::Add ? old + value : verb == Verb::Max ? std::max(old, value) : value;
        writeAtomically(statement, cell);
      }
      if (verb != Verb::AtomicStore && !statement.unused) me().r = old % 4;
    }
    ++me().pc;
  }

  // Blocking

  [[nodiscard]] bool blockingGivesUpLock() { return me().yielded || sketch_.blockingReleases; }

  // Giving up the lock is a move, if the thread had it before this one.
  bool blocked(bool heldLock) {
    if (!heldLock || !blockingGivesUpLock()) return false;
    state_->holder = nobody;
    return true;
  }

  void startWaiting() {
    me().status = Status::Waiting;
    if (state_->holder == id_ && blockingGivesUpLock()) state_->holder = nobody;
  }

  void release(std::span<Thread> group, uint32_t spaces) {
    Accesses all = 0;
    for (const Thread& thread : group) all |= thread.known;
    for (Thread& thread : group) {
      if (thread.status != Status::Waiting) continue;
      thread.known |= all & within(spaces);
      thread.status = Status::Running;
      ++thread.pc;
    }
  }

  [[nodiscard]] bool allWaitAt(std::span<Thread> group, Verb verb) const {
    const auto waits = [&](const Thread& thread) {
      return thread.status == Status::Waiting && at(thread.pc).verb == verb;
    };
    return std::ranges::any_of(group, waits) && std::ranges::all_of(group, [&](const Thread& thread) {
             return waits(thread) || thread.status == Status::Done;
           });
  }

  // Gives the barrier that all wait at, if they agree on one.
  const Statement* agreeOnBarrier(std::span<Thread> group) {
    if (!allWaitAt(group, Verb::Barrier)) return nullptr;
    const Thread& first = *std::ranges::find(group, Status::Waiting, &Thread::status);
    const auto agrees = [&](const Thread& thread) {
      return thread.status == Status::Done ? sketch_.earlyExit
                                           : thread.pc == first.pc && thread.iteration == first.iteration;
    };
    if (std::ranges::all_of(group, agrees)) return &at(first.pc);
    behaviour_.kinds.insert(ViolationKind::BarrierDivergence);
    for (Thread& thread : group) {
      if (thread.status == Status::Waiting) thread.status = Status::Stopped;
    }
    return nullptr;
  }

  void settleBarriers() {
    if (allWaitAt(myBlock(), Verb::SyncWarp)) {
      // Lanes that have left take no part, so nothing of theirs is ordered.
      Accesses all = 0;
      for (const Thread& lane : myBlock()) all |= lane.status == Status::Waiting ? lane.known : 0;
      for (Thread& lane : myBlock()) lane.known |= lane.status == Status::Waiting ? all : 0;
      return release(myBlock(), 0);
    }
    const Statement* barrier = agreeOnBarrier(myBlock());
    if (barrier != nullptr && barrier->ordering.scope == Scope::Block) return release(myBlock(), barrier->spaces);
    barrier = agreeOnBarrier(myCluster());
    if (barrier != nullptr && barrier->ordering.scope == Scope::Cluster) return release(myCluster(), barrier->spaces);
    const std::span<Thread> grid = threadsOf(self().task);
    barrier = agreeOnBarrier(grid);
    if (barrier != nullptr) release(grid, barrier->spaces);
  }

  void passPhase(Thread& thread) {
    thread.known |= state_->arrived;
    thread.yielded = false;
    thread.status = Status::Running;
    ++thread.pc;
  }

  void arrive() {
    me().token = state_->parity;
    state_->arriving |= me().known;
    if (++state_->arrivals < sketch_.parties) return;
    state_->arrivals = 0;
    state_->parity ^= 1U;
    state_->arrived = std::exchange(state_->arriving, 0);
    for (Thread& thread : state_->threads) {
      if (thread.status == Status::Waiting && at(thread.pc).verb == Verb::Wait) passPhase(thread);
    }
  }

  // Tasks

  void start(uint32_t task) {
    for (Thread& thread : threadsOf(task)) {
      if (thread.status != Status::Absent && thread.status != Status::Done)
        throw OutOfReach("a task runs twice at once");
      thread = {.known = me().known,
                .offered = thread.offered,
                .finalLog = thread.finalLog,
                .pc = static_cast<uint8_t>(task + 1),
                .labels = static_cast<uint8_t>(me().labels & ~(1U << at(task).number)),
                .status = Status::Running};
      thread.offered[firstSharedCell] = thread.offered[firstSharedCell + 1] = {};
    }
    std::fill_n(&state_->memory[firstSharedCell + (2 * at(task).firstThread)], 2 * threadsOf(task).size(), 0);
    me().labels |= 1U << at(task).number;
  }

  bool tryJoin(uint32_t label) {
    if ((me().labels >> label & 1U) == 0) return true;
    const std::span<Thread> task = threadsOf(tasksByLabel_.at(label));
    if (std::ranges::count(task, Status::Done, &Thread::status) != std::ssize(task)) return false;
    for (const Thread& thread : task) me().known |= thread.known;
    return true;
  }

  void finish() {
    me() = {.known = me().known, .offered = me().offered, .finalLog = me().finalLog, .status = Status::Done};
    if (state_->holder == id_) state_->holder = nobody;
    settleBarriers();
  }

  bool endTask() {
    const bool joinsAll = sketch_.joinsAtEnd(self().task);
    for (uint32_t label = 0; joinsAll && label < maxLabels; ++label) {
      if (!tryJoin(label)) return false;
    }
    if (joinsAll) me().finalLog = me().log;
    if (joinsAll && id_ == 0) {
      std::vector<uint64_t> sight = {me().pc, 0};
      for (uint32_t thread = 0; thread < names_.size(); ++thread) sight.push_back(state_->threads[thread].finalLog);
      sight.insert(sight.end(), state_->memory.begin(), state_->memory.begin() + heapCell);
      behaviour_.sights.insert(sight);
    }
    if (sketch_.heapInFrame && id_ == 0) freeHeap();
    finish();
    return true;
  }

  // Statements

  void enterSection() {
    ++me().depth;
    state_->holder = id_;
  }

  bool passGuard(const Statement& statement) {
    const uint32_t cell = cellOf(statement);
    if (isDangling(cell)) {
      enterSection();
      return true;
    }
    access(1U << placeOf(cell), false, statement.guardsAtomically ? std::optional(scopeOf(statement)) : std::nullopt);
    if (state_->memory[placeOf(cell)] != statement.number) return false;
    if (statement.guardsAtomically) {
      observe(cell);
      readAtomically(statement, cell);
    }
    me().yielded = false;
    enterSection();
    ++me().pc;
    return true;
  }

  bool endBlock(const Statement& opening, uint8_t openingIndex) {
    if (opening.startsTask()) return endTask();
    if ((opening.verb == Verb::Atomic || opening.verb == Verb::When) && --me().depth == 0) state_->holder = nobody;
    if (opening.verb == Verb::Repeat) me().iteration ^= 1U;
    const bool loops =
        opening.verb == Verb::Repeat ? me().iteration != 0 : opening.verb == Verb::Until && me().r != opening.number;
    me().pc = (loops ? openingIndex : me().pc) + 1;
    return true;
  }

  bool execute(uint8_t choice) {
    const Statement& statement = at(me().pc);
    const auto skipUnless = [&](uint32_t value) {
      if (value != statement.number) me().pc = statement.partner;
    };
    switch (statement.verb) {
      case Verb::Spawn:
      case Verb::Launch:
        start(me().pc);
        me().pc = statement.partner;
        break;
      case Verb::If: skipUnless(me().r); break;
      case Verb::IfRank: skipUnless(self().rank); break;
      case Verb::IfBlock: skipUnless(self().block); break;
      case Verb::IfInput: skipUnless(state_->input); break;
      case Verb::Atomic: enterSection(); break;
      case Verb::When: return passGuard(statement) || blocked(heldLock_);
      case Verb::Until:
      case Verb::Repeat: break;
      case Verb::End: return endBlock(at(statement.partner), statement.partner);
      case Verb::Fence: fence(statement); break;
      case Verb::Barrier:
      case Verb::SyncWarp:
        me().status = Status::Waiting;
        settleBarriers();
        if (me().status == Status::Waiting) startWaiting();
        return true;
      case Verb::Arrive: arrive(); break;
      case Verb::Wait:
        state_->parity != (statement.namesParity ? statement.number : me().token) ? passPhase(me()) : startWaiting();
        return true;
      case Verb::Join:
        if (!tryJoin(statement.number)) return blocked(heldLock_);
        me().yielded = false;
        break;
      case Verb::Poll: me().r = tryJoin(statement.number) ? 1 : 0; break;
      case Verb::Yield:
        me().yielded |= me().depth > 0;
        state_->holder = nobody;
        break;
      case Verb::Exit: finish(); return true;
      case Verb::Choose: me().r = choice; break;
      case Verb::Assume:
        if (me().r == statement.number) me().status = Status::Stopped;
        break;
      case Verb::Assert:
        if (me().r == statement.number) behaviour_.kinds.insert(ViolationKind::Assertion);
        break;
      case Verb::Keep: me().log = (me().log * 4) + me().r; break;
      case Verb::See:
        behaviour_.sights.insert({statement.original, sketch_.anonymous ? 0 : id_, me().r, me().log});
        break;
      default: accessMemory(statement); return true;
    }
    ++me().pc;
    return true;
  }

  const Sketch& sketch_;
  Behaviour& behaviour_;
  std::vector<ThreadName> names_;
  std::map<uint32_t, uint32_t> tasksByLabel_;
  std::vector<Access> accesses_;
  std::map<std::pair<uint32_t, uint32_t>, size_t> accessNumbers_;  // by thread and statement
  Accesses inShared_ = 0;

  // Of the present move.
  State* state_ = nullptr;
  uint32_t id_ = 0;
  bool heldLock_ = false;
};

}  // namespace turnstile::sketch::oracle
