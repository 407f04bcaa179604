// `verify replay TRACE`: the check that the trace came from, held to one execution.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "cli/builds/target.h"
#include "cli/commands/commands.h"
#include "cli/output/artifact_writer.h"
#include "cli/process/process_state.h"
#include "model/input_error.h"

namespace turnstile::cli {
namespace {

namespace fs = std::filesystem;
using model::InputError;

constexpr uintmax_t maxTraceBytes = uintmax_t{1} << 29;

report::TraceFile readTrace(const std::string& file) {
  std::error_code error;
  const uintmax_t size = fs::file_size(file, error);
  if (error || access(file.c_str(), R_OK) != 0)
    throw InputError(fmt::format("cannot read {}: {}", file, error ? error.message() : std::strerror(errno)));
  if (size > maxTraceBytes) throw InputError(file + " is too large to be a trace");
  try {
    return report::fromTraceText(readFile(file));
  } catch (const InputError& why) {
    throw InputError(fmt::format("{} {}", file, why.what()));
  }
}

// The trace says what is checked. Limits and reports are for the user alone to say.
Request requestOf(const report::TraceFile& saved, const Request& user) {
  const Request original = parseCommandLine(saved.arguments);
  if (original.command != Command::Check) throw InputError(user.targets.front() + " is damaged: it is not of a check");
  Request request = user;
  request.targets = original.targets;
  request.comparison = original.comparison;
  request.buildFolder = original.buildFolder;
  request.compilerFlags = original.compilerFlags;
  request.ignoresSuppressions = original.ignoresSuppressions;
  request.build = {saved.configuration, frontend::gpuNamed(saved.architecture)};
  request.source = original.source;
  request.source.options.timeoutSeconds = user.source.options.timeoutSeconds;
  request.source.options.maxMemoryBytes = user.source.options.maxMemoryBytes;
  request.source.options.interrupt = user.source.options.interrupt;
  request.replayed = &saved.trace;
  // Another release may compile a position to another number of operations.
  request.mayCheckAgain = saved.release != TURNSTILE_VERSION;
  for (std::string* file : {&request.htmlFile, &request.sarifFile, &request.junitFile}) {
    if (!file->empty()) *file = fs::absolute(*file);
  }
  return request;
}

// A trace may have moved with its sources, or without them, as when it comes from CI.
void enterFolderOfSources(const std::string& traceFile, const report::TraceFile& saved, const Request& request) {
  const fs::path original = fs::absolute(traceFile).parent_path() / saved.folder;
  std::error_code ignored;
  if (fs::exists(original / request.targets.front(), ignored)) fs::current_path(original, ignored);
}

void requireSameSources(const std::string& file, const report::TraceFile& saved) {
  for (const auto& [source, fingerprint] : saved.fingerprints) {
    if (report::fingerprintOf(readFile(source)) == fingerprint) continue;
    std::error_code ignored;
    if (!fs::exists(source, ignored))
      throw InputError(fmt::format("cannot find {}; replay {} in the folder where it was made", source, file));
    throw InputError(fmt::format("{} has changed since {} was made; check it again for a new trace", source, file));
  }
}

}  // namespace

int replayCommand(const Request& user) {
  if (user.targets.size() != 1) throw InputError("`verify replay` takes one trace");
  const std::string& file = user.targets.front();
  const report::TraceFile saved = readTrace(file);
  Request request = requestOf(saved, user);
  enterFolderOfSources(file, saved, request);
  // A built-in model's source is ours, so its fingerprint says nothing about what the user has checked.
  if (builtInModel(request)) {
    request.mayCheckAgain = true;
  } else {
    requireSameSources(file, saved);
  }
  narrowToCase(request, saved.trace);
  return checkCommand(request);
}

}  // namespace turnstile::cli
