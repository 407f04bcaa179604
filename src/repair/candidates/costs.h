// The order in which changes are tried. None of these numbers can make a repair wrong.
#pragma once

namespace turnstile::repair {

// Of a change. They differ by less than any one costs, so that fewer changes come first and then cheaper ones.
namespace cost {
inline constexpr int flag = 800;
inline constexpr int widerScope = 850;
inline constexpr int fence = 900;
inline constexpr int wait = 900;
inline constexpr int move = 950;
inline constexpr int groupBarrier = 990;
inline constexpr int warpBarrier = 1000;
inline constexpr int blockBarrier = 1100;
inline constexpr int countedBarrier = 1250;
inline constexpr int gridBarrier = 1400;
inline constexpr int guards = 1450;
inline constexpr int oneStep = 20;  // from one form of a statement to the next stronger
}  // namespace cost

// Of a change as the cure of one violation: how often it would run there, and how little speaks for it.
namespace penalty {
inline constexpr int mostForDistance = 15;
inline constexpr int inCallee = 16;
inline constexpr int needsBraces = 20;
inline constexpr int afterJump = 35;
inline constexpr int inLoop = 40;
inline constexpr int inBranch = 60;
inline constexpr int aroundLoop = 80;
inline constexpr int unlikely = 250;
inline constexpr int lastResort = 1500;  // more than a second change
}  // namespace penalty

}  // namespace turnstile::repair
