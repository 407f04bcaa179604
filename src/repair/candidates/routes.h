// The ways along which a thread can get from one statement to another. Whatever orders the two must lie on them.
#pragma once

#include <vector>

#include "repair/text/changes.h"
#include "repair/text/sources.h"

namespace turnstile::repair {

// The statements that a thread is in, from the outermost. It goes through calls and launches.
using Path = std::vector<const Statement*>;

// Where the location names no caller, there is one for each place that calls.
std::vector<Path> pathsTo(const Location& location, const Sources& sources);
std::vector<Path> pathsTo(const Statement& statement);
// Each without repeats. The host's part ends with the launch.
std::vector<Path> deviceParts(const std::vector<Path>& paths);
std::vector<Path> hostParts(const std::vector<Path>& paths);

// Of those device parts that go through a launch by a kernel, the part up to that launch.
std::vector<Path> launchesOnDevice(const std::vector<Path>& paths);

struct Stop {
  Gap gap;
  int penalty = 0;    // for the branches, loops and calls that it is in
  size_t passed = 0;  // how many of the route's statements come before it
};

struct Route {
  const Statement* from = nullptr;
  const Statement* to = nullptr;
  std::vector<Stop> stops;
  std::vector<const Statement*> passed;
  size_t usualStop = 0;      // where a person would put a barrier: before the access, or at the end of the loop
  bool crossesArms = false;  // of one branch, so that no thread takes it in one go
};

std::vector<Route> routesBetween(const std::vector<Path>& from, const std::vector<Path>& to);
// From the start of the outermost function, and to its end.
Route routeTo(const Path& path);
Route routeFrom(const Path& path);

// Breaks ties between stops.
int penaltyForDistance(size_t stop, size_t best);

}  // namespace turnstile::repair
