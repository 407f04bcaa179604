// Threads may stand for each other only where nothing can tell them apart.
#include "explorer/engine.h"
#include "explorer/outcome.h"
#include "explorer/reduction/footprints.h"
#include "explorer/writer.h"

namespace turnstile::model {
namespace {

const std::string rules = "rule anonymous;";
// Scheduling points that leave `r` alone.
const std::string dawdle = "exchange d 1 unused; max d 2 unused;";
// They take turns for ever, and after half a round each stands where the other stood.
const std::string relay = R"(rule races-off; launch 0 threads=2 {
  add d 1; if 1 { load h; when c 1 { store c 2 } when c 3 { store c 0 } }
  until 3 { when c 0 { store c 1 } when c 2 { store c 3 } when c 1 { store c 2 } when c 3 { store c 0 } } })";
const std::string ticket = "add c 1; keep; add d 1; keep; see;";

sketch::Behaviour behaviourOf(const std::string& text, const Options& options = {}) {
  return sketch::search(sketch::parse(rules + text), options);
}

std::string kernel(const std::string& shape, const std::string& body) {
  return "launch 0 " + shape + " {" + body + "}";
}

TEST(Symmetry, ALockCostsOneOrderOfItsTakers) {
  const std::string section = "until 0 { swap c 1 acquire } load a; store a next; atomic-store c 0 release";
  for (const char* shape : {"threads=9", "blocks=9", "blocks=3 threads=3"}) {
    const sketch::Behaviour behaviour = behaviourOf(kernel(shape, section) + "join 0", {.maxStates = 4000});
    EXPECT_EQ(namesOf(behaviour.kinds), "verified") << shape;
    // Without symmetry, the orders alone are 9!.
    EXPECT_EQ(behaviour.gap, "") << shape;
  }
}

TEST(Symmetry, ThreadsBlocksAndTasksKeepAllTheirBehaviour) {
  for (const std::string& text : {kernel("threads=3", ticket), kernel("blocks=3", ticket),
                                  "spawn 0 {" + ticket + "} again 1; again 2; join 2; join 0; join 1; load c; see"}) {
    EXPECT_TRUE(behaviourOf(text).hasUsedSymmetry) << text;
    EXPECT_EQ(outcomeOf(rules + text), "verified") << text;
  }
}

TEST(Symmetry, IsOffWithoutReduction) {
  EXPECT_FALSE(behaviourOf(kernel("threads=3", ticket), {.reduction = false}).hasUsedSymmetry);
}

TEST(Symmetry, AThreadThatWillAskWhoItIsStaysInPlace) {
  for (const std::string who : {"0 { assert 1 }", "1 { assert 1 }"}) {
    EXPECT_EQ(outcomeOf(rules + kernel("threads=2", "add c 1;" + dawdle + "if-rank " + who)), "assertion");
    EXPECT_EQ(outcomeOf(rules + kernel("blocks=2", "add c 1;" + dawdle + "if-block " + who)), "assertion");
  }
}

Operand draw(Writer& t, Operand tickets) {
  return t.atomic(AtomicOperation::Add, types::i32, {}, tickets, t.number(1));
}

// Gives the thread's first ticket, some scheduling points later.
Operand drawAndDawdle(Writer& t, Operand tickets) {
  const Operand first = draw(t, tickets);
  for (const AtomicOperation operation : {AtomicOperation::Add, AtomicOperation::Max})
    t.atomic(operation, types::i32, {}, t.at(tickets, t.number(1)), t.number(1));
  return first;
}

TEST(Symmetry, AThreadWhoseCallerWillAskStaysInPlace) {
  for (const int rank : {0, 1}) {
    const Result result = Writer::check([&](Writer& main) {
      const Operand tickets = main.global(2);
      const Operand callee = main.function([&](Writer& t) { t.ret({drawAndDawdle(t, tickets)}); });
      main.run(1, 2, [&](Writer& t) {
        const Operand first = t.call(callee, {}, 1).at(0);
        t.when(t.equals(t.rank(), rank), [&] { t.assertThat(t.equals(first, 0)); });
      });
    });
    EXPECT_EQ(outcomeOf(result), "assertion") << rank;
  }
}

TEST(Symmetry, ALaneThatAnothersMaskNamesStaysInPlace) {
  for (const int named : {0, 1}) {
    const Result result = Writer::check([&](Writer& main) {
      const Operand tickets = main.global(2);
      const Operand winnerIsDone = main.global(1);
      main.run(1, 3, [&](Writer& t) {
        t.when(t.equals(t.rank(), 2), [&] {
          t.warp(WarpOperation::Sync, t.number(4 | 1 << named));
          t.assertThat(t.equals(t.atomic(AtomicOperation::Load, types::i32, {}, winnerIsDone), 1));
          t.exit();
        });
        t.when(t.equals(drawAndDawdle(t, tickets), 0),
               [&] { t.atomic(AtomicOperation::Store, types::i32, {}, winnerIsDone, t.number(1)); });
      });
    });
    EXPECT_EQ(outcomeOf(result), "assertion") << named;
  }
}

TEST(Symmetry, ThreadsThatHaveArrivedAtACountingBarrierMayChangePlaces) {
  EXPECT_TRUE(behaviourOf("rule parties=3;" + kernel("threads=3", "arrive;" + ticket + "wait")).hasUsedSymmetry);
}

TEST(Symmetry, ATaskThatIsJoinedAloneStaysInPlace) {
  // Only the second to take a ticket writes, and the read is in order only if that is the one joined.
  const std::string tasks = rules + "spawn 0 { add c 1;" + dawdle + "if 1 { store a 1 } } again 1;";
  EXPECT_EQ(outcomeOf(tasks + "join 0; load a; join 1"), "data-race");
  EXPECT_EQ(outcomeOf(tasks + "join 1; load a; join 0"), "data-race");
}

TEST(Symmetry, StatesThatDifferInMemoryHaveDifferentCanonicalForms) {
  EXPECT_EQ(outcomeOf(rules + "rule races-off joins-all;" + kernel("threads=2", "load a; store a next;" + dawdle)),
            "verified");
}

TEST(Symmetry, SymmetricThreadsShareTheirFootprints) {
  explorer::Footprints footprints;
  const explorer::Touch before{.offset = 0, .size = 4, .writes = true};
  const explorer::Touch after{.offset = 4, .size = 4, .writes = true};
  footprints.add(ThreadId{1}, before);
  footprints.unite(std::array{ThreadId{1}, ThreadId{3}});
  footprints.add(ThreadId{3}, after);
  for (const explorer::Touch& touch : {before, after}) {
    std::set<uint32_t> conflicting;
    footprints.forEachConflicting(touch, [&](ThreadId other) { conflicting.insert(raw(other)); });
    EXPECT_THAT(conflicting, testing::ElementsAre(1, 3));
  }
}

TEST(Symmetry, ThreadsOfDifferentBlocksDoNotChangePlacesOneByOne) {
  // The first two meet at a block's scope, which is too narrow only if they are of different blocks.
  EXPECT_EQ(outcomeOf(rules + kernel("blocks=2 threads=2",
                                     "add c 1; if 0 { add d 1 block unused } if 1 { add d 1 block unused }")),
            "data-race");
}

TEST(Symmetry, TheAccessHistoryIsPermutedWithItsThreads) {
  for (const std::string fencing : {"0", "1"}) {
    EXPECT_EQ(outcomeOf(rules + kernel("threads=2", "add c 1; if 0 { store a 1; choose; if " + fencing +
                                                        " { fence release } exchange d 1; exit }"
                                                        "until 1 { atomic-load d acquire } load a")),
              "data-race");
  }
}

TEST(Symmetry, SymmetricThreadsThatTakeTurnsForEverHang) {
  EXPECT_EQ(outcomeOf(rules + kernel("threads=3", "until 3 { exchange c 1; exchange c 0 }")), "deadlock");
  EXPECT_EQ(outcomeOf(rules + "rule may-loop;" + kernel("threads=3", "until 3 { exchange c 1; exchange c 0 }")),
            "verified");
}

TEST(Symmetry, ACycleThroughAPermutationOfItselfIsAHang) { EXPECT_EQ(outcomeOf(rules + relay), "deadlock"); }

TEST(Symmetry, NoThreadIsPutOffAllTheWayToAPermutedState) {
  EXPECT_EQ(outcomeOf(rules + "rule may-loop;" + relay + "spawn 1 { load a; assert 1 } spawn 2 { store a 1 }"),
            "assertion");
}

TEST(Symmetry, AStarvedSymmetricThreadMakesNoHang) {
  EXPECT_EQ(outcomeOf(rules + kernel("threads=3", "add c 1 unused; until 3 { atomic-load d; atomic-load c }")),
            "verified");
}

}  // namespace
}  // namespace turnstile::model
