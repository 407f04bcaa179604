// The contents of memory as the generic thread sees them: its own guarded writes, over what a region held when the
// phase began. What other threads may have written before then is an uninterpreted function of the address. That is
// right up to the first race, which conflicts.h looks for.
#pragma once

#include <set>

#include "proof/execution/generic_thread.h"

namespace turnstile::proof {

// A write of a finished loop, which was made in each of the iterations for which the condition holds.
struct LoopWrite {
  Term when{};
  Term offset{};
  uint32_t size = 0;
  std::vector<Term> iterations;
};

struct Write {
  enum class Kind : uint8_t {
    Exact,
    Unknown,  // of unknown bytes at a known place
    Havoc,    // of unknown bytes anywhere, which stands for any number of iterations
    End,      // of the region's life
  };
  Kind kind = Kind::Exact;
  Guard guard;
  Term offset{};
  uint32_t size = 0;
  Symbol value;  // of unknown bytes, a term that varies with all that they may vary with
  Phase phase;   // none if no other thread can interfere
  size_t loopDepth = 0;
  std::vector<LoopWrite> certain;  // the writes that a Havoc is known to include
};

// Bytes that the host has filled or copied in one piece.
struct Transfer {
  Term begin{};
  Term size{};
  std::optional<uint8_t> byte;  // that they all still hold
};

// One object. In shared or private memory, it stands for the copy of each block or thread.
struct Region {
  model::Space space = model::Space::Private;
  Term size{};  // none for a buffer that grows
  const model::Variable* variable = nullptr;
  const model::Global* global = nullptr;
  uint32_t alignment = 0;  // as in Variable
  bool isReadOnly = false;
  Term identity{};  // of a private one: varies with the thread and the iteration that made it
  size_t loopDepth = 0;
  bool isOnHeap = false;
  std::vector<Write> writes;
  // Once a launch or a transfer has changed it, it no longer holds what it started with, and this tells its contents
  // from the earlier ones.
  Term version{};
  std::optional<Transfer> transfer;  // the latest

  [[nodiscard]] bool isArbitrary() const { return variable != nullptr && !variable->arbitraryFields.empty(); }
  [[nodiscard]] bool startsDefined() const { return isArbitrary() || (global != nullptr && global->initialized); }
};

// The regions from before a loop that its iterations change.
struct Changes {
  std::set<uint32_t> written;
  std::set<uint32_t> undefined;  // made uninitialised again
};

// The condition that `count` bytes from the offset on are among the first `size`.
Term fitsIn(Formulas& formulas, Term offset, Term count, Term size);

class Store {
 public:
  using Checkpoint = std::map<uint32_t, size_t>;  // the number of writes of each region
  using LoopWrites = std::map<uint32_t, std::vector<LoopWrite>>;

  Store(GenericThread& thread, bool mayGuess, bool tabulates);

  uint32_t add(Region region);
  void erase(uint32_t id) { regions_.erase(id); }
  // The live regions that a value may point into.
  std::vector<std::pair<uint32_t, Region*>> regionsOf(const Symbol& pointer);
  const Region* soleRegionOf(const Symbol& pointer);
  // How many words in live memory that a kernel can read may point into the region.
  size_t countPointersTo(uint32_t id);
  // The functions that give what an arbitrary buffer starts with.
  [[nodiscard]] const std::map<Function, const model::Variable*>& inputReads() const { return inputReads_; }

  // Makes the contents unknown, but keeps what is known to be initialised.
  void forget(Region& region);
  void forgetWritesOfLaunch();

  Symbol read(uint32_t id, Term offset, uint32_t size, const Guard& guard, Phase phase);
  // What was there when the phase began.
  Symbol readOld(uint32_t id, Term offset, uint32_t size, Phase phase);
  // What was there before the launch, and before the host's stores.
  Symbol readStart(uint32_t id, Term offset, uint32_t size);

  // The number of bytes, or none if the region has no end.
  Term sizeOf(const Region& region);

  [[nodiscard]] Checkpoint checkpoint() const;
  // Regions that were made since then go altogether, bar shared ones.
  Changes rollBack(const Checkpoint& checkpoint);
  [[nodiscard]] bool areGlobal(const Changes& changes) const;  // all of them, and there are some
  void havoc(const Changes& changes, const Path& path, const LoopWrites& certain = {});

  // initialization.cpp
  [[nodiscard]] bool startsUndefined(const Region& region) const {
    return thread_.tracksUndefined && !region.startsDefined();
  }
  // Some thread of the block has written these bytes.
  Term isWritten(const Region& region, Term offset, uint32_t size, const Guard& guard);
  // The writes since the checkpoint, as those of every iteration that `wasRun`.
  LoopWrites loopWritesSince(const Checkpoint& checkpoint, Term iteration, Term wasRun);
  [[nodiscard]] bool hasGuessed() const { return hasGuessed_; }

  // tables.cpp
  // Whether the function stands for unknown contents of shared memory that could have been listed.
  [[nodiscard]] bool couldTabulate(Function function) const { return untabulated_.contains(function); }

 private:
  enum class Source : uint8_t { Start, WholeElement, Phase, Unknown };
  // By a guard and the symbolic part of an offset: where the bytes begin and end.
  using Coverage = std::map<std::pair<Term, Term>, std::map<int64_t, int64_t>>;

  // What a region holds when a phase begins, from one offset to another.
  struct Table {
    Function contents{};
    uint64_t first = 0;
    uint64_t last = 0;
  };

  Term readTabulated(uint32_t id, Term offset, uint32_t size, Phase phase, Term unknown);
  std::optional<Table> tabulate(uint32_t id, uint32_t size, const std::vector<const Write*>& writes);
  Function functionFor(uint32_t id, uint32_t size, Source source, Term key = noTerm);
  Function readerOfInput(uint32_t id, Term offset, uint32_t size);
  Term isVisible(const Write& write, const Guard& guard, Phase phase);
  Term overlaps(const Write& write, Term offset, uint32_t size);
  std::optional<Symbol> partOf(const Write& write, Term offset, uint32_t size);
  Symbol readBytewise(uint32_t id, Term offset, uint32_t size, const Guard& guard, Phase phase);
  std::optional<Symbol> readTable(const model::Global& global, Term offset, uint32_t size);
  std::optional<Symbol> soleValue(const Region& region, Term offset, uint32_t size, Phase phase);
  Term isLeftUndefined(const Write& write, Term wasUndefined, Term offset, uint32_t size);
  Term covers(const LoopWrite& write, Term offset, uint32_t size, bool inAnyThread);
  const Coverage& coverageOf(Term when, Term offset, uint32_t size, bool isOfWarp);

  GenericThread& thread_;
  Formulas& formulas_ = thread_.formulas;
  Symbols& symbols_ = thread_.symbols;
  bool mayGuess_;
  bool tabulates_;
  bool hasGuessed_ = false;
  std::set<Function> untabulated_;
  std::map<uint32_t, Region> regions_;
  uint32_t nextId_;
  std::map<std::tuple<uint32_t, uint32_t, Source, Term>, Function> functions_;
  std::map<Function, const model::Variable*> inputReads_;
  std::map<std::tuple<Term, Term, uint32_t, bool>, Coverage> coverages_;
  std::map<std::tuple<uint32_t, Term, size_t>, std::optional<Table>> tables_;  // by region, phase and earlier writes
};

}  // namespace turnstile::proof
