// What counts as a violation, rule by rule.
#include "explorer/outcome.h"
#include "explorer/writer.h"

namespace turnstile::model {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using types::i32;

std::string outcomeOfMain(const Writer::Body& main, const Options& options = {}) {
  return outcomeOf(Writer::check(main, options));
}

// One block, with 64 zeroed numbers in global memory.
Result checkBlock(int threads, const std::function<void(Writer&, Operand)>& kernel, const Options& options = {}) {
  return Writer::check(
      [&](Writer& main) {
        const Operand data = main.global(64);
        main.run(1, threads, [&](Writer& t) { kernel(t, data); });
      },
      options);
}

std::string messageOf(const Result& result) {
  return result.violations.empty() ? outcomeOf(result) : result.violations[0].message;
}

TEST(Barrier, OrdersABlockAndNoMore) {
  EXPECT_EQ(outcomeOf("launch 0 threads=2 { store a own 1; barrier; load a; load b }"), "verified");
  EXPECT_EQ(outcomeOf("launch 0 blocks=2 { if-block 0 { store a 1 } barrier; load a }"), "data-race");
  EXPECT_EQ(outcomeOf("launch 0 blocks=2 { if-block 0 { store a 1 } barrier device; load a }"), "verified");
}

// Two clusters of two blocks.
std::string outcomeInClusters(const std::string& kernel) {
  return outcomeOf("launch 0 blocks=4 clustered=2 { " + kernel + " }");
}

TEST(ClusterBarrier, OrdersAClusterAndNoMore) {
  EXPECT_EQ(outcomeInClusters("if-block 2 { store a 1 } barrier cluster; if-block 3 { load a; assert 0 }"), "verified");
  EXPECT_EQ(outcomeInClusters("if-block 2 { store a 1 } barrier; if-block 3 { load a }"), "data-race");
  EXPECT_EQ(outcomeInClusters("if-block 1 { store a 1 } barrier cluster; if-block 2 { load a }"), "data-race");
}

TEST(ClusterBarrier, NeedsAllOfItsClusterAndNoOther) {
  EXPECT_EQ(outcomeInClusters("if-block 0 { exit } if-block 1 { exit } barrier cluster"), "verified");
  EXPECT_EQ(outcomeInClusters("if-block 3 { exit } barrier cluster"), "barrier-divergence");
  EXPECT_EQ(outcomeInClusters("if-block 2 { barrier device; exit } barrier cluster"), "barrier-divergence");
}

TEST(ClusterBarrier, KeepsTheIterationThatTheClusterMustAgreeOn) {
  EXPECT_EQ(outcomeInClusters("repeat { if-block 0 { barrier } barrier cluster }"), "verified");
  EXPECT_EQ(outcomeInClusters(
                "if-block 1 { store s 1 } repeat { barrier; load s; if 0 { barrier cluster; exit } store s 0 }"),
            "barrier-divergence");
}

TEST(ClusterBarrier, AtomicsOfItsScopeCoverTheClusterAlone) {
  EXPECT_EQ(outcomeInClusters("if-block 2 { add a 1 cluster } if-block 3 { add a 1 cluster }"), "verified");
  EXPECT_EQ(outcomeInClusters("if-block 1 { add a 1 cluster } if-block 2 { add a 1 cluster }"), "data-race");
}

TEST(Barrier, ThreadsAtDifferentSitesDiverge) {
  EXPECT_EQ(outcomeOf("launch 0 threads=2 { if-rank 0 { barrier } if-rank 1 { barrier } }"), "barrier-divergence");
}

TEST(Barrier, OfOneBlockLeavesTheIterationThatTheGridMustAgreeOn) {
  EXPECT_EQ(outcomeOf("launch 0 blocks=2 { repeat { if-block 0 { barrier } barrier device } }"), "verified");
  // Block 0 comes in the first iteration and block 1 in the second, each straight from a barrier of its own.
  EXPECT_EQ(outcomeOf(R"(launch 0 blocks=2 { if-block 1 { store s 1 }
                           repeat { barrier; load s; if 0 { barrier device; exit } store s 0 } })"),
            "barrier-divergence");
}

TEST(Barrier, ThreadsWithDifferentCallersDiverge) {
  EXPECT_THAT(messageOf(checkBlock(2,
                                   [](Writer& t, Operand) {
                                     const Operand sync = t.function([](Writer& callee) { callee.sync(); });
                                     for (const int rank : {0, 1})
                                       t.when(t.equals(t.rank(), rank), [&] { t.call(sync, {}, 0); });
                                   })),
              HasSubstr("different barriers"));
}

TEST(Barrier, ThreadsInDifferentLoopIterationsDiverge) {
  EXPECT_THAT(messageOf(checkBlock(2,
                                   [](Writer& t, Operand) {
                                     t.loop(t.number(2), [&](Operand iteration) {
                                       t.when(t.equals(t.add(iteration, t.rank()), 1), [&] { t.sync(); });
                                     });
                                   })),
              HasSubstr("different iterations"));
}

TEST(Barrier, ALoopOfDifferentLengthsBeforeItIsNoDivergence) {
  EXPECT_EQ(outcomeOf(checkBlock(3,
                                 [](Writer& t, Operand data) {
                                   t.loop(t.number(2), [&](Operand) {
                                     t.loop(t.add(t.rank(), t.number(1)),
                                            [&](Operand iteration) { t.set(t.at(data, t.rank()), iteration); });
                                     t.sync();
                                   });
                                 })),
            "verified");
}

TEST(Barrier, AThreadThatLeavesDivergesUnlessAllowed) {
  EXPECT_EQ(outcomeOf("launch 0 threads=2 { if-rank 1 { exit } barrier }"), "barrier-divergence");
  EXPECT_EQ(outcomeOf("rule early-exit; launch 0 threads=2 { if-rank 1 { exit } barrier }"), "verified");
}

TEST(Barrier, OrdersOnlyTheSpacesInItsFlags) {
  EXPECT_EQ(outcomeOf("launch 0 threads=2 { store s own 1; barrier shared; load s }"), "verified");
  EXPECT_EQ(outcomeOf("launch 0 threads=2 { store s own 1; barrier global; load s }"), "data-race");
  EXPECT_EQ(outcomeOf("launch 0 threads=2 { store a own 1; barrier shared; load a }"), "data-race");
}

TEST(Barrier, FlagsAndCollectiveArgumentsMustBeEqual) {
  EXPECT_THAT(messageOf(checkBlock(2, [](Writer& t, Operand) { t.barrier(Scope::Block, t.rank()); })),
              HasSubstr("different flags"));
  EXPECT_THAT(
      messageOf(checkBlock(2, [](Writer& t, Operand) { t.barrier(Scope::Block, t.number(3), {}, {{t.rank(), i32}}); })),
      HasSubstr("different arguments"));
}

TEST(Barrier, CountsVotes) {
  EXPECT_EQ(outcomeOf(checkBlock(3, [](Writer& t, Operand) { t.assertThat(t.equals(t.sync(t.rank()), 2)); })),
            "verified");
}

TEST(CountingBarrier, ArrivingReleasesWithoutWaiting) {
  EXPECT_EQ(outcomeOf("spawn 0 { store a 1; arrive } arrive; wait; load a"), "verified");
  EXPECT_EQ(outcomeOf("spawn 0 { arrive; store a 1 } arrive; wait; load a"), "data-race");
  EXPECT_EQ(outcomeOf("spawn 0 { store a 1; arrive } arrive; load a"), "data-race");
}

TEST(CountingBarrier, WhoMeetsWhomDependsOnTheSchedule) {
  // If the two that only arrive meet each other, the third waits for ever.
  EXPECT_EQ(outcomeOf("spawn 0 { arrive; wait } spawn 1 { arrive } spawn 2 { arrive }"), "deadlock");
}

TEST(CountingBarrier, AWaitThatComesAPhaseLateHangs) {
  EXPECT_EQ(outcomeOf("spawn 0 { arrive; load a; wait } spawn 1 { arrive; wait; arrive; arrive }"), "deadlock");
  EXPECT_EQ(outcomeOf("spawn 0 { arrive; wait } spawn 1 { arrive; wait; arrive; arrive }"), "verified");
}

TEST(CountingBarrier, CountsMustAgree) {
  EXPECT_EQ(outcomeOf(checkBlock(2, [](Writer& t, Operand data) { t.arrive(data, t.add(t.rank(), t.number(2))); })),
            "barrier-divergence");
}

// Each lane writes its own number, and after `between` reads lane 0's.
std::string outcomeAcrossLanes(int threads, const Writer::Body& between, const Options& options = {}) {
  return outcomeOf(checkBlock(
      threads,
      [&](Writer& t, Operand data) {
        t.set(t.at(data, t.rank()), t.number(1));
        between(t);
        t.assertThat(t.equals(t.get(data), 1));
      },
      options));
}

TEST(Warp, LanesAreIndependentUnlessLockstepIsAllowed) {
  EXPECT_EQ(outcomeAcrossLanes(2, [](Writer&) {}), "data-race");
  EXPECT_EQ(outcomeAcrossLanes(32, [](Writer&) {}, {.allow = {.warpLockstep = true}}), "verified");
  EXPECT_EQ(outcomeAcrossLanes(33, [](Writer&) {}, {.allow = {.warpLockstep = true}}), "data-race");
}

TEST(Warp, OnlySyncOrdersMemory) {
  const auto sync = [](Writer& t) { t.warp(WarpOperation::Sync, t.size(-1)); };
  EXPECT_EQ(outcomeAcrossLanes(32, sync), "verified");
  EXPECT_EQ(outcomeAcrossLanes(33, sync), "data-race");
  EXPECT_EQ(outcomeAcrossLanes(64,
                               [&](Writer& t) {
                                 t.rules().warpSize = 64;
                                 sync(t);
                               }),
            "verified");
  for (const WarpOperation operation : {WarpOperation::Shuffle, WarpOperation::Ballot}) {
    EXPECT_EQ(outcomeAcrossLanes(2, [&](Writer& t) { t.warp(operation, t.size(3), {t.rank(), i32}, t.number(0)); }),
              "data-race");
  }
}

TEST(Warp, ACallerMustBeInItsMask) {
  EXPECT_EQ(outcomeOf(checkBlock(2, [](Writer& t, Operand) { t.warp(WarpOperation::Sync, t.size(1)); })), "warp-mask");
}

TEST(Warp, NamedLanesMustCallWithTheSameMaskOrLeave) {
  EXPECT_EQ(outcomeOf(checkBlock(2,
                                 [](Writer& t, Operand) {
                                   t.warp(WarpOperation::Sync,
                                          t.select(i32, t.equals(t.rank(), 0), t.number(3), t.number(7)));
                                 })),
            "warp-mask");
  EXPECT_EQ(outcomeOf("launch 0 threads=3 { if-rank 1 { exit } sync-warp }"), "verified");
}

TEST(Warp, AnAbsentLanesValueIsUninitialised) {
  const auto shuffleFrom = [](int lane) {
    return outcomeOf(checkBlock(2, [=](Writer& t, Operand) {
      t.assertThat(t.equals(t.warp(WarpOperation::Shuffle, t.size(3), {t.rank(), i32}, t.number(lane)), lane));
    }));
  };
  EXPECT_EQ(shuffleFrom(1), "verified");
  EXPECT_EQ(shuffleFrom(2), "uninitialized-read");
}

TEST(Warp, TheActiveMaskDependsOnTheSchedule) {
  EXPECT_EQ(outcomeOf(checkBlock(
                2, [](Writer& t, Operand) { t.assertThat(t.equals(t.warp(WarpOperation::ActiveMask, {}), 3)); })),
            "assertion");
}

TEST(Race, TakesAnOverlapAndAWrite) {
  EXPECT_EQ(outcomeOf("spawn 0 { load a; store b 1 } load a"), "verified");
  EXPECT_EQ(outcomeOf("spawn 0 { clear a } load b"), "data-race");
  EXPECT_EQ(outcomeOf("spawn 0 { atomic-store a 1 } load a"), "data-race");
}

TEST(Race, SpawnsAndJoinsOrderThroughOtherThreads) {
  EXPECT_EQ(
      outcomeOf("store a 1; spawn 0 { launch 1 { store a 2 } join 1 } spawn 2 { join 0; store a 3 } join 2; load a"),
      "verified");
  EXPECT_EQ(outcomeOf("spawn 0 { launch 1 { store a 2 } } join 0; load a"), "data-race");
  EXPECT_EQ(outcomeOf("spawn 0 { store a 1 } poll 0; if 1 { load a }"), "verified");
  EXPECT_EQ(outcomeOf("spawn 0 { store a 1 } spawn 1 { poll 0; load a }"), "data-race");
}

TEST(Race, AtomicsMustEachCoverTheOtherThread) {
  EXPECT_EQ(outcomeOf("launch 0 threads=2 { add c 1 block unused }"), "verified");
  EXPECT_EQ(outcomeOf("launch 0 blocks=2 { add c 1 block unused }"), "data-race");
  EXPECT_EQ(outcomeOf("launch 0 { add c 1 device } launch 1 { add c 1 block }"), "data-race");
  EXPECT_EQ(outcomeOf("launch 0 { add c 1 device } add c 1"), "data-race");
  EXPECT_EQ(outcomeOf("launch 0 { add c 1 system } add c 1"), "verified");
}

TEST(Race, AtomicsMustHaveTheSameExtent) {
  EXPECT_THAT(messageOf(checkBlock(2,
                                   [](Writer& t, Operand data) {
                                     for (const int rank : {0, 1})
                                       t.when(t.equals(t.rank(), rank), [&] {
                                         t.atomic(AtomicOperation::Add, types::bits(32 << rank), {}, data, t.number(1));
                                       });
                                   })),
              HasSubstr("differ in size"));
}

TEST(Race, WritesOfEqualValuesRaceUnlessAllowed) {
  const Options allowed{.allow = {.sameValueWrites = true}};
  const auto writeOne = [](Writer& t, Operand data) { t.set(data, t.number(1)); };
  EXPECT_EQ(outcomeOf(checkBlock(3, writeOne)), "data-race");
  EXPECT_EQ(outcomeOf(checkBlock(3, writeOne, allowed)), "verified");
  EXPECT_EQ(outcomeOf(checkBlock(2, [](Writer& t, Operand data) { t.set(data, t.rank()); }, allowed)), "data-race");
}

TEST(Race, VolatileIsPlainUnlessAllowed) {
  const auto write = [](Writer& t, Operand data) { t.store(i32, data, t.rank(), {.isVolatile = true}); };
  EXPECT_EQ(outcomeOf(checkBlock(2, write)), "data-race");
  EXPECT_EQ(outcomeOf(checkBlock(2, write, {.allow = {.volatileSync = true}})), "verified");
}

// Block 0 writes a and then signals. Block 1 receives the signal and then reads a.
std::string outcomeOfPassing(const std::string& signal, const std::string& receive, const std::string& third = "") {
  return outcomeOf("launch 0 blocks=3 { if-block 0 { store a 1;" + signal + "} if-block 1 {" + receive +
                   "; load a } if-block 2 {" + third + "} }");
}

TEST(Passing, TakesAFenceOnEachSide) {
  const std::string spin = "until 1 { atomic-load c }";
  EXPECT_EQ(outcomeOfPassing("fence both; atomic-store c 1", spin + "fence both"), "verified");
  EXPECT_EQ(outcomeOfPassing("atomic-store c 1", spin + "fence both"), "data-race");
  EXPECT_EQ(outcomeOfPassing("fence both; atomic-store c 1", spin), "data-race");
  EXPECT_EQ(outcomeOfPassing("atomic-store c 1; fence both", spin + "fence both"), "data-race");
  EXPECT_EQ(outcomeOfPassing("fence both block; atomic-store c 1", spin + "fence both"), "data-race");
  EXPECT_EQ(outcomeOfPassing("fence both; atomic-store c 1", spin + "fence both block"), "data-race");
}

TEST(Passing, OrdersStandForTheFences) {
  EXPECT_EQ(outcomeOfPassing("atomic-store c 1 release", "until 1 { atomic-load c acquire }"), "verified");
  EXPECT_EQ(outcomeOfPassing("atomic-store c 1 release", "until 1 { atomic-load c } fence acquire"), "verified");
}

TEST(Passing, GoesThroughReadModifyWritesButNotThroughStores) {
  const auto relayedBy = [](const std::string& write) {
    return outcomeOfPassing("atomic-store c 1 release", "until 2 { atomic-load c } atomic-load c acquire",
                            "until 1 { atomic-load c }" + write);
  };
  EXPECT_EQ(relayedBy("add c 1 unused"), "verified");
  EXPECT_EQ(relayedBy("atomic-store c 2"), "data-race");
}

TEST(Passing, AMissingFenceOfTheReaderIsNamed) {
  EXPECT_THAT(messageOf(checkBlock(2,
                                   [](Writer& t, Operand data) {
                                     const Operand flag = t.at(data, t.number(1));
                                     t.when(t.equals(t.rank(), 0), [&] {
                                       t.set(data, t.number(1));
                                       t.atomic(AtomicOperation::Store, i32, {.order = MemoryOrder::Release}, flag,
                                                t.number(1));
                                     });
                                     t.when(t.equals(t.atomic(AtomicOperation::Load, i32, {}, flag), 1),
                                            [&] { t.assertThat(t.equals(t.get(data), 1)); });
                                   })),
              HasSubstr("reader's side lacks a fence"));
}

TEST(Assumptions, AreStatedWhenUsed) {
  const auto assumptionsOf = [](AtomicOperation operation, Type type) {
    return checkBlock(2,
                      [=](Writer& t, Operand data) {
                        t.atomic(operation, type, {}, data, t.convert(Conversion::Signed, i32, type, t.rank()));
                      })
        .assumptions;
  };
  EXPECT_THAT(assumptionsOf(AtomicOperation::Add, i32), IsEmpty());
  EXPECT_THAT(assumptionsOf(AtomicOperation::IncrementWrap, i32), Contains(HasSubstr("load buffering")));
  EXPECT_THAT(assumptionsOf(AtomicOperation::Add, types::f32), Contains(HasSubstr("floating-point atomic")));
}

TEST(Progress, AnEndlessAtomicSectionIsADeadlockBesideAStoppedThread) {
  const sketch::Comparison both = sketch::compare("launch 1 { assume 0 } atomic { until 1 { } }", 20'000);
  EXPECT_EQ(both.difference, "");
  EXPECT_EQ(namesOf(both.reference.kinds), "deadlock");
}

TEST(Progress, AFairCycleIsADeadlockUnlessTheLanguageAllowsIt) {
  const std::string waitForEachOther = "launch 0 threads=2 { until 1 { atomic-load c } atomic-store c 1 }";
  EXPECT_EQ(outcomeOf(waitForEachOther), "deadlock");
  EXPECT_EQ(outcomeOf("rule may-loop;" + waitForEachOther), "verified");
}

TEST(Progress, ACycleThatStarvesTheLocksOwnerIsNone) {
  EXPECT_EQ(outcomeOf("launch 0 threads=3 { until 0 { swap c 1 acquire } store a 1; atomic-store c 0 release }"),
            "verified");
}

TEST(Progress, ABlockThatWaitsForAnotherIsWarnedOfUnlessCooperative) {
  const auto check = [](bool cooperative) {
    return Writer::check([=](Writer& main) {
      const Operand flag = main.global(1);
      main.run(
          2, 1,
          [&](Writer& t) {
            t.atomic(AtomicOperation::Max, i32, {}, flag, t.locate(Coordinate::BlockX));
            const Label spin = t.newLabel();
            t.place(spin);
            t.jumpIf(t.equals(t.atomic(AtomicOperation::Load, i32, {}, flag), 0), spin);
          },
          cooperative);
    });
  };
  EXPECT_EQ(outcomeOf(check(false)), "verified");
  EXPECT_THAT(check(false).assumptions, Contains(HasSubstr("resident")));
  EXPECT_THAT(check(false).warnings, Contains(HasSubstr("cooperative")));
  EXPECT_THAT(check(true).warnings, IsEmpty());
}

TEST(Host, AProgramThatMustLaunchAndDoesNotIsUnknownWithItsOutput) {
  EXPECT_THAT(outcomeOfMain([](Writer& main) {
                main.rules().mustLaunch = true;
                main.print({"no device"});
              }),
              testing::AllOf(StartsWith("unknown"), HasSubstr("no device")));
}

TEST(Host, WhatIsNotModelledIsUnknownOnlyIfItIsReached) {
  const auto reachedAt = [](int choice) {
    return outcomeOfMain([=](Writer& main) {
      main.when(main.equals(main.choose(main.size(2)), choice), [&] { main.unsupported({"textures"}); });
    });
  };
  EXPECT_THAT(reachedAt(1), testing::AllOf(StartsWith("unknown"), HasSubstr("textures")));
  EXPECT_EQ(reachedAt(2), "verified");
}

TEST(Uninitialised, BitsAreCarriedByCopiesAndReportedOnUse) {
  const auto afterCopy = [](const std::function<void(Writer&, Operand)>& use, const Options& options = {}) {
    return outcomeOfMain(
        [&](Writer& main) {
          const Operand copy = main.global(2);
          main.copy(copy, main.make(Lifetime::Frame), main.size(8));
          main.set(copy, main.get(copy));
          use(main, main.get(copy));
        },
        options);
  };
  const auto assertion = [](Writer& t, Operand value) { t.assertThat(t.equals(value, 0)); };
  EXPECT_EQ(afterCopy([](Writer&, Operand) {}), "verified");
  EXPECT_EQ(afterCopy([](Writer& t, Operand value) { t.when(t.equals(value, 0), [&] { t.print({"zero"}); }); }),
            "uninitialized-read");
  EXPECT_EQ(afterCopy([](Writer& t, Operand value) { t.set(t.at(t.global(1), value), t.number(0)); }),
            "uninitialized-read");
  EXPECT_EQ(afterCopy([](Writer& t, Operand value) { t.print({"%d", {{value, i32}}}); }), "uninitialized-read");
  EXPECT_EQ(afterCopy(assertion), "uninitialized-read");
  EXPECT_EQ(afterCopy(assertion, {.checks = {{ViolationKind::UninitializedRead, false}}}), "assertion");
}

TEST(Bounds, AreThoseOfTheObjectAndOfADeclaredArray) {
  for (const int index : {-1, 2, 1 << 30}) {
    EXPECT_EQ(
        outcomeOfMain([=](Writer& main) { main.set(main.at(main.global(2), main.number(index)), main.number(0)); }),
        "out-of-bounds");
  }
  EXPECT_EQ(outcomeOfMain([](Writer& main) { main.checkIndex(i32, main.number(2), main.number(2), "row"); }),
            "out-of-bounds");
}

TEST(Bounds, AFaultStopsOnlyItsThreadAndItsAbsenceIsNotReported) {
  EXPECT_EQ(outcomeOf(checkBlock(2,
                                 [](Writer& t, Operand data) {
                                   t.when(t.equals(t.rank(), 0), [&] { t.set(t.at(data, t.number(64)), t.number(0)); });
                                   t.assertThat(t.equals(t.rank(), 0));
                                   t.sync();
                                 },
                                 {.maxViolations = 10})),
            "assertion out-of-bounds");
}

TEST(Pointers, MustBeAliveAlignedAndInTheRightSpace) {
  const std::vector<std::pair<std::string, Writer::Body>> cases = {
      {"null", [](Writer& main) { main.set(main.size(0), main.number(1)); }},
      {"after it was freed",
       [](Writer& main) {
         const Operand object = main.make(Lifetime::Heap);
         main.free(object);
         main.make(Lifetime::Unchecked);
         main.set(object, main.number(1));
       }},
      {"a second time",
       [](Writer& main) {
         const Operand object = main.make(Lifetime::Heap);
         main.loop(main.number(2), [&](Operand) { main.free(object); });
       }},
      {"lifetime ended",
       [](Writer& main) {
         const Operand callee = main.function([](Writer& f) { f.ret({f.make(Lifetime::Frame, Space::Private)}); });
         main.set(main.call(callee, {}, 1)[0], main.number(1));
       }},
      {"not aligned",
       [](Writer& main) {
         main.store(i32, main.offset(main.global(2), i32, main.number(1), 1), main.number(1), {.alignment = 4});
       }},
      {"device memory, on the host", [](Writer& main) { main.set(main.global(1, Space::Device), main.number(1)); }},
      {"host memory, on the device",
       [](Writer& main) { main.run(1, 1, [](Writer& t) { t.set(t.global(1, Space::Host), t.number(1)); }); }},
  };
  for (const auto& [message, main] : cases) {
    const Result result = Writer::check(main);
    EXPECT_EQ(outcomeOf(result), "invalid-pointer") << message;
    EXPECT_THAT(messageOf(result), HasSubstr(message));
  }
}

TEST(Warnings, OverflowsAndLeaksAreViolationsOnlyIfChecked) {
  const std::vector<std::pair<ViolationKind, Writer::Body>> cases = {
      {ViolationKind::MemoryLeak, [](Writer& main) { main.make(Lifetime::Heap); }},
      {ViolationKind::IntegerOverflow, [](Writer& main) {
         main.set(main.global(1), main.compute(Arithmetic::Add, i32, main.number(INT32_MAX), main.number(1), true));
       }}};
  for (const auto& [kind, main] : cases) {
    EXPECT_EQ(outcomeOfMain(main), "verified");
    EXPECT_THAT(Writer::check(main).warnings, Contains(HasSubstr(std::string(nameOf(kind)))));
    EXPECT_EQ(outcomeOfMain(main, {.checks = {{kind, true}}}), nameOf(kind));
  }
}

TEST(Symbols, FloatsRoundUnlessTheyAreRealsByAStatedAssumption) {
  const auto check = [](bool areReals) {
    return Writer::check([=](Writer& main) {
      main.rules().floatsAreReals = areReals;
      const Operand x = main.input(types::f32, "x");
      const Operand more = main.compute(Arithmetic::Add, types::f32, x, main.program().constant(types::f32, 1));
      main.assertThat(main.compare(Comparison::Less, types::f32, x, more));
    });
  };
  EXPECT_EQ(outcomeOf(check(false)), "assertion");
  EXPECT_EQ(outcomeOf(check(true)), "verified");
  EXPECT_THAT(check(true).assumptions, Contains(HasSubstr("reals")));
}

TEST(Guard, IsOneStepWithItsBody) {
  EXPECT_EQ(
      outcomeOf(
          "rule races-off; launch 0 threads=3 { when c 0 { store c 1 } add a 1; assert 1; store a 0; store c 0 }"),
      "verified");
}

TEST(BlockedSection, KeepsTheLockUnlessItYieldsOrTheDialectSaysSo) {
  const auto outcome = [](const std::string& rule, const std::string& yield) {
    return outcomeOf("rule races-off " + rule + "; spawn 0 { store a 1 } atomic { " + yield + "; when a 1 { } }");
  };
  EXPECT_EQ(outcome("", ""), "deadlock");
  EXPECT_EQ(outcome("", "yield"), "verified");
  EXPECT_EQ(outcome("blocking-releases", ""), "verified");
  EXPECT_EQ(outcomeOf("launch 0 blocks=2 { atomic { yield; barrier device } }"), "verified");
}

}  // namespace
}  // namespace turnstile::model
