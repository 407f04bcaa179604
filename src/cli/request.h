// What a command line asks for.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/source_request.h"

namespace turnstile::model {
struct Trace;
}

namespace turnstile::cli {

class MpiJob;

enum class Command : uint8_t { Check, Fix, List, Show, Run, Replay, Test, Help };

// What `verify compare` adds to a check.
struct Comparison {
  // Where a side differs from Request::source.
  struct Side {
    std::vector<std::string> files;
    std::vector<std::string> definitions;
    frontend::KernelRequest kernel;
  };

  std::array<Side, 2> sides;  // the specification, and the implementation
  std::vector<std::string> outputs;
};

// One of the ways in which the files are built.
struct Build {
  uint32_t configuration = 0;              // among the commands that the compilation database has for them
  std::optional<frontend::GpuTarget> gpu;  // if it is not the first that the flags or the defaults give
};

struct Request {
  Command command = Command::Check;
  std::vector<std::string> targets;        // a model's name, or paths
  frontend::SourceRequest source;          // all but its files, flags and runtime folder
  std::vector<std::string> compilerFlags;  // as typed, with their values
  Build build;                             // the one that is being checked or shown
  std::optional<Comparison> comparison;

  std::string help;  // what Command::Help prints
  bool json = false;
  bool quiet = false;
  bool graphviz = false;
  bool trims = false;
  bool ignoresSuppressions = false;
  bool showTransitions = false;
  std::optional<bool> enablePrintf;
  std::optional<uint64_t> seed;
  std::optional<uint64_t> jobs;
  std::string buildFolder;  // of -p
  std::string sarifFile;
  std::string junitFile;
  std::string traceFile;
  std::string htmlFile;
  std::string stateGraphFile;
  std::vector<std::string> arguments;      // as they were typed
  const model::Trace* replayed = nullptr;  // the one execution to check
  bool mayCheckAgain = false;              // if the program does not follow that trace
  MpiJob* job = nullptr;                   // of this process; every command has one
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  // In seconds, as --timeout counts them.
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

// Throws model::InputError.
Request parseCommandLine(const std::vector<std::string>& arguments);

// Needs no valid command line, so that even a bad one is answered in JSON.
bool asksForJson(const std::vector<std::string>& arguments);

// " (did you mean --timeout?)" if an input's name is probably a misspelt option.
std::string misspeltOptionHint(const std::string& inputName);

// Throws model::InputError, with the nearest name.
ViolationKind kindNamed(const std::string& name);

// Splits at spaces, except within quotes.
std::vector<std::string> splitArguments(const std::string& line);

}  // namespace turnstile::cli
