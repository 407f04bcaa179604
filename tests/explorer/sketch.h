// A notation for tiny concurrent programs, which the engine and the oracle both execute.
//
//   rule races-off
//   spawn 1 { store a 1; store b 1 }
//   launch 2 blocks=2 threads=2 { if-rank 0 { atomic-load b acquire; see } barrier }
//   join 1
//
// A statement is a verb and then words in any order: a number, a cell, a scope, an order, a space. It ends at a brace,
// a semicolon or the end of its line. `again N` after a spawn starts the same code once more, as task N. Each thread
// has a register `r` of two bits, and a `log` of earlier values of it.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/ir/program.h"

namespace turnstile::sketch {

enum class Verb : uint8_t {
  // Those up to Repeat open a block.
  Spawn,    // the number labels the task
  Launch,   // likewise
  If,       // r == number
  IfRank,   // the thread's rank in its block == number
  IfBlock,  // its block's index == number
  IfInput,  // the symbolic input, 0 or 1, == number
  Atomic,   // an atomic section
  When,     // a section guarded by cell == number
  Until,    // do the block until r == number
  Repeat,   // do it twice; does not nest
  End,
  Load,   // r = cell
  Store,  // cell = number, or with `next` r + 1
  Clear,  // zeroes the cell and its neighbour in one access
  Free,   // the cell h
  // These give r the old value, unless `unused`.
  AtomicLoad,
  AtomicStore,
  Exchange,
  Swap,  // compares with 0
  Add,
  Max,
  Fence,
  Barrier,  // of the block, or with `cluster` or `device` of the cluster or the grid
  SyncWarp,
  Arrive,  // at the one counting barrier, which expects `rule parties=N`
  // For the end of the phase that it last arrived in, or with `parity` of one whose parity is the number. It is one
  // step
  // with an `arrive` just before it.
  Wait,
  Join,  // a task that this thread started, or that its creator knew when it started this one
  Poll,  // r = whether it has finished
  Yield,
  Exit,
  Choose,  // r = 0 or 1
  Assume,  // r != number
  Assert,  // r != number
  Keep,    // appends r to the log
  See,     // shows r and the log to the test
};

// a and b share an object, as do c and d. h is on the heap, and s and t are in a block's shared memory.
inline constexpr std::string_view cellNames = "abcdhst";
inline constexpr uint8_t heapCell = 4;
inline constexpr uint8_t firstSharedCell = 5;
inline constexpr uint32_t maxLabels = 6;

struct Statement {
  Verb verb = Verb::End;
  uint8_t number = 0;
  uint8_t cell = 0;
  bool own = false;  // threads of odd rank use the cell's neighbour
  bool next = false;
  bool unused = false;
  bool namesParity = false;       // written `parity`
  bool guardsAtomically = false;  // written `relaxed`
  model::Ordering ordering{model::Scope::System};
  uint32_t spaces = model::fenceShared | model::fenceGlobal;
  uint32_t blocks = 1;
  uint8_t blocksInCluster = 1;  // written `clustered=N`
  uint32_t threads = 1;
  uint32_t partner = 0;      // the other end of a block
  uint32_t original = 0;     // itself, unless `again` has copied it
  uint32_t firstThread = 0;  // of a task, counting all threads in the order of the text

  [[nodiscard]] bool opens() const { return verb <= Verb::Repeat; }
  [[nodiscard]] bool startsTask() const { return verb <= Verb::Launch; }
};

struct Sketch {
  std::vector<Statement> statements;  // the first opens the main thread, and the last ends it
  uint32_t threadCount = 0;
  // The rules.
  uint32_t parties = 2;
  uint32_t fuel = 0;    // if not 0, a turn lasts for 2^(fuel - 1) iterations, so that short loops are preempted too
  bool isWeak = false;  // otherwise every atomic is sequentially consistent, and not only those that say `sc`
  bool racesOff = false;
  bool mayLoop = false;
  bool blockingReleases = false;
  bool earlyExit = false;
  bool heapInFrame = false;  // h goes when the main thread returns
  bool joinsAll = false;     // threads join all they know at their end, and main then sees all cells and logs
  bool anonymous = false;    // sights do not say whose they are, and joins-all leaves out those that start no task

  [[nodiscard]] bool joinsAtEnd(uint32_t task) const;
};

// The statements and braces of a text, one in each string.
std::vector<std::string> split(std::string_view text);
Sketch parse(std::string_view text);

// All that happens in some execution.
struct Behaviour {
  std::set<std::vector<uint64_t>> sights;  // the statement, the thread, and what it saw
  std::set<ViolationKind> kinds;
  // The oracle cannot tell: a guard is tried in vain before its cell is freed or the lock is taken for good, or only an
  // update whose result may be dead has read a write.
  bool mayRace = false;
  std::string gap;  // why the search did not finish
  uint64_t states = 0;
  uint64_t traces = 0;   // that were played
  bool wasWeak = false;  // the search kept older stores
  bool hasUsedSymmetry = false;
  bool hasPacked = false;
  bool hasSharedCases = false;
};

}  // namespace turnstile::sketch
