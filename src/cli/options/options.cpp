#include "cli/options/options.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <bit>
#include <charconv>

#include "api/nearest_name.h"
#include "cli/builds/front_ends.h"
#include "frontend/comparison_request.h"
#include "model/input_error.h"
#include "model/ir/operations.h"

namespace turnstile::cli {
namespace {

using model::InputError;
using Commands = std::vector<Command>;

constexpr std::array<std::pair<std::string_view, bool Allowances::*>, 4> allowances = {{
    {"same-value-writes", &Allowances::sameValueWrites},
    {"early-exit", &Allowances::earlyExit},
    {"warp-lockstep", &Allowances::warpLockstep},
    {"volatile-sync", &Allowances::volatileSync},
}};

template <typename Number>
Number parseNumber(std::string_view option, const std::string& text, Number least, Number most, std::string_view what) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !(number >= least && number <= most)) {
    throw InputError(fmt::format("{} needs {}, not `{}`", option, what, text));
  }
  return number;
}

uint64_t parseCount(std::string_view option, const std::string& text, uint64_t most = INT64_MAX) {
  return parseNumber<uint64_t>(option, text, 1, most, fmt::format("a whole number from 1 to {}", most));
}

uint32_t parseSubGroupSize(const std::string& text) {
  const auto size = static_cast<uint32_t>(parseCount("--sub-group-size", text, model::maxSubGroupSize));
  if (!std::has_single_bit(size))
    throw InputError(fmt::format("--sub-group-size needs a power of two, not `{}`", text));
  return size;
}

uint64_t parseSize(const std::string& text) {
  try {
    std::string bytes = text;
    if (!text.starts_with('-') && CLI::AsSizeValue(false)(bytes).empty() && bytes != "0") return std::stoull(bytes);
  } catch (const CLI::ValidationError&) {  // NOLINT(bugprone-empty-catch): refused below, in our words
  }
  throw InputError(fmt::format("--max-memory needs a size such as 512M or 4G, not `{}`", text));
}

Comparison& comparison(Request& request, const std::string& option) {
  if (!request.comparison) throw InputError(option + " applies only to `verify compare`");
  return *request.comparison;
}

void setChecks(Request& request, const std::string& list, bool isOn) {
  for (const std::string& name : CLI::detail::split(list, ',')) {
    request.source.options.checks[kindNamed(name)] = isOn;
  }
}

void allow(Request& request, const std::string& list) {
  std::vector<std::string> names;
  names.reserve(allowances.size());
  for (const auto& [name, member] : allowances) names.emplace_back(name);
  for (const std::string& name : CLI::detail::split(list, ',')) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) throw InputError(api::unknownName("rule", name, names));
    request.source.options.allow.*allowances.at(found - names.begin()).second = true;
  }
}

struct Table {
  void value(std::string name, const char* placeholder, std::string help, Commands commands,
             decltype(Option::set) set) {
    options.push_back({std::move(name), placeholder, std::move(help), group, std::move(commands), std::move(set)});
  }
  void flag(const char* name, const char* help, Commands commands, const std::function<void()>& set) {
    value(name, nullptr, help, std::move(commands), [set](const std::string& /*text*/) { set(); });
  }

  const char* group = "";
  std::vector<Option> options;
};

void addSourceOptions(Table& table, Request& request) {
  using enum Command;
  table.group = "Source files";
  frontend::SourceRequest& source = request.source;
  // These two are declared for the help alone. All flags of compilers are read when the files are.
  table.value("-D", "NAME[=V]", "Define a macro", {}, nullptr);
  table.value("-I", "DIR", "Look for included files there", {}, nullptr);
  table.value("-p", "PATH", "Build as this compile_commands.json, or the one in this folder, says",
              {Check, Fix, Show, Run}, [&](auto& text) { request.buildFolder = text; });
  table.value("--language", "L", "Read files as this language, whatever their extension", {Check, Fix, Show, Run},
              [&](auto& text) { source.language = languageNamed(text); });
  table.value("--build-options", "OPTIONS", "For OpenCL C, as clBuildProgram takes them", {Check, Fix, Show, Run},
              [&](auto& text) { source.buildOptions += " " + text; });
  table.value("--sub-group-size", "N", "Of OpenCL's sub-groups (default: each that a device may choose)",
              {Check, Fix, Show, Run}, [&](auto& text) { source.subGroupSize = parseSubGroupSize(text); });
}

void addKernelOptions(Table& table, Request& request) {
  const Commands commands{Command::Check, Command::Fix, Command::Show, Command::Run};
  table.group = "A kernel or a host function checked alone";
  frontend::KernelRequest& kernel = request.source.kernel;
  table.value("--kernel", "NAME", "This kernel, perhaps with template arguments (default: each)", commands,
              [&](auto& text) { kernel.name = text; });
  table.value("--grid", "X[,Y[,Z]]", "Blocks, or work-groups; each may be a range LO..HI, or any", commands,
              [&](auto& text) { kernel.grid = text; });
  table.value("--block", "X[,Y[,Z]]", "Threads in each block, likewise", commands,
              [&](auto& text) { kernel.block = text; });
  table.value("--cluster", "X[,Y[,Z]]", "Blocks in each cluster (default: what the kernel requires, or 1)", commands,
              [&](auto& text) { kernel.cluster = text; });
  table.value("--shared", "BYTES", "Dynamic shared memory", commands, [&](auto& text) { kernel.sharedBytes = text; });
  table.value("--entry", "FUNCTION", "Start at this host function, which launches the kernels", commands,
              [&](auto& text) { kernel.entry = text; });
  table.value(
      "--arg", "NAME=V", "A value, LO..HI, a buffer [COUNT] or another buffer (default: any). NAME[*] is each element.",
      commands, [&](auto& text) {
        const size_t equals = text.find('=');
        if (equals == std::string::npos || equals == 0)
          throw model::InputError(fmt::format("--arg needs NAME=VALUE, NAME=LO..HI or NAME=[COUNT], not `{}`", text));
        kernel.arguments[text.substr(0, equals)] = text.substr(equals + 1);
      });
  table.value("--assume", "CONDITION", "Only arguments and launches that meet it, in the kernel's language", commands,
              [&](auto& text) { kernel.assumptions.push_back(text); });
}

void addComparisonOptions(Table& table, Request& request) {
  table.group = "A comparison";
  table.value("--output", "NAME", "Compare this buffer or $output (default: each)", {Command::Check, Command::Fix},
              [&](auto& text) { comparison(request, "--output").outputs.push_back(text); });
  for (size_t index = 0; index < 2; ++index) {
    using Side = Comparison::Side;
    const auto add = [&](const std::string& suffix, const char* placeholder, const std::string& what,
                         const std::function<void(Side&, const std::string&)>& set) {
      const std::string name = (index == 0 ? "--spec" : "--impl") + suffix;
      table.value(name, placeholder, fmt::format("{} {}", what, frontend::sideNames.at(index)),
                  {Command::Check, Command::Fix},
                  [&request, name, index, set](auto& text) { set(comparison(request, name).sides.at(index), text); });
    };
    add("", "FILE", "A file of", [](Side& side, auto& text) { side.files.push_back(text); });
    add("-define", "NAME[=V]", "-D for", [](Side& side, auto& text) { side.definitions.push_back(text); });
    add("-kernel", "NAME", "--kernel for", [](Side& side, auto& text) { side.kernel.name = text; });
    add("-entry", "FUNCTION", "--entry for", [](Side& side, auto& text) { side.kernel.entry = text; });
    add("-grid", "X[,Y[,Z]]", "--grid for", [](Side& side, auto& text) { side.kernel.grid = text; });
    add("-block", "X[,Y[,Z]]", "--block for", [](Side& side, auto& text) { side.kernel.block = text; });
    add("-shared", "BYTES", "--shared for", [](Side& side, auto& text) { side.kernel.sharedBytes = text; });
  }
}

void addSearchOptions(Table& table, Request& request) {
  using enum Command;
  Options& options = request.source.options;
  table.group = "Checks";
  table.value("--check", "KIND,...", "Turn checks on", {Check, Fix, Run},
              [&](auto& text) { setChecks(request, text, true); });
  table.value("--no-check", "KIND,...", "Turn checks off", {Check, Fix, Run},
              [&](auto& text) { setChecks(request, text, false); });
  table.value("--allow", "RULE,...", "same-value-writes, early-exit, warp-lockstep, volatile-sync", {Check, Fix, Run},
              [&](auto& text) { allow(request, text); });
  table.flag("--no-suppressions", "Report the findings that comments accept too", {Check, Fix, Run, Test},
             [&] { request.ignoresSuppressions = true; });

  table.group = "Search";
  table.flag("--no-reduction", "Interleave at every shared access: slow, for reference", {Check, Fix},
             [&] { options.reduction = false; });
  table.value("--max-violations", "N", "Stop after N distinct violations (default 1)", {Check, Fix, Run},
              [&](auto& text) {
                options.maxViolations = static_cast<uint32_t>(parseCount("--max-violations", text, INT32_MAX));
              });
  table.value("--seed", "N", "Choose the execution of `run`", {Check, Fix, Run}, [&](auto& text) {
    request.seed = parseNumber<uint64_t>("--seed", text, 0, UINT64_MAX, "a whole number");
  });
  table.value("--jobs", "N", "Use at most N workers (default: all cores)", {Check, Fix, Run, Test},
              [&](auto& text) { request.jobs = parseCount("--jobs", text, 4096); });

  table.group = "Limits (reaching one gives `unknown`)";
  table.value("--timeout", "SECONDS", "Wall time, compiling included", {Check, Fix, Show, Run, Replay, Test},
              [&](auto& text) {
                options.timeoutSeconds = parseNumber("--timeout", text, 1e-9, 1e9, "a positive number of seconds");
              });
  table.value("--max-memory", "SIZE", "Such as 512M or 4G (default: most of the machine's)",
              {Check, Fix, Run, Replay, Test}, [&](auto& text) { options.maxMemoryBytes = parseSize(text); });
  table.value("--max-states", "N", "Distinct states", {Check, Fix, Run},
              [&](auto& text) { options.maxStates = parseCount("--max-states", text); });
  table.value("--max-laps", "N", "Iterations of a loop over an input that has no bound", {Check, Fix}, [&](auto& text) {
    options.maxLaps = static_cast<uint32_t>(std::min<uint64_t>(parseCount("--max-laps", text), UINT32_MAX));
  });
  table.value("--max-depth", "N", "Transitions on one path", {Check, Fix, Run},
              [&](auto& text) { options.maxDepth = parseCount("--max-depth", text); });
}

void addOutputOptions(Table& table, Request& request) {
  using enum Command;
  table.group = "Output";
  table.flag("--json", "Print one JSON object and nothing else", {Check, Fix, Run, Replay},
             [&] { request.json = true; });
  table.flag("--quiet", "Leave out schedules, statistics and progress", {Check, Fix, Run, Replay},
             [&] { request.quiet = true; });
  table.flag("--min", "Find the smallest inputs, then the shortest schedule", {Check},
             [&] { request.source.options.shortest = true; });
  table.flag("--show-transitions", "Print the whole of each schedule", {Check, Run, Replay},
             [&] { request.showTransitions = true; });
  table.flag("--printf", "Show the program's output: in a check, that of one execution", {Check, Run},
             [&] { request.enablePrintf = true; });
  table.flag("--no-printf", "Hide the program's output", {Check, Run}, [&] { request.enablePrintf = false; });
  table.flag("--trim", "Make `fix` list the barriers that can be removed or weakened", {Fix},
             [&] { request.trims = true; });
  table.flag("--graphviz", "Make `show` print a graph", {Show}, [&] { request.graphviz = true; });
  table.value("--trace", "FILE", "Save the counterexample for `verify replay`", {Check},
              [&](auto& text) { request.traceFile = text; });
  table.value("--html", "FILE", "Write a page that steps through an execution", {Check, Replay},
              [&](auto& text) { request.htmlFile = text; });
  table.value("--state-graph", "FILE", "Write the states of a small search for Graphviz", {Check},
              [&](auto& text) { request.stateGraphFile = text; });
  table.value("--sarif", "FILE", "Write a SARIF report too", {Check, Fix, Run, Replay},
              [&](auto& text) { request.sarifFile = text; });
  table.value("--junit", "FILE", "Write a JUnit report too", {Check, Run, Replay, Test},
              [&](auto& text) { request.junitFile = text; });
}

}  // namespace

std::vector<Option> optionsOf(Request& request) {
  Table table;
  for (const auto add : {addSourceOptions, addKernelOptions, addComparisonOptions, addSearchOptions, addOutputOptions})
    add(table, request);
  return std::move(table.options);
}

ViolationKind kindNamed(const std::string& name) {
  if (const auto kind = violationKindNamed(name)) return *kind;
  std::vector<std::string> names;
  for (const ViolationKind kind : allViolationKinds()) names.emplace_back(nameOf(kind));
  throw InputError(api::unknownName("kind", name, names));
}

}  // namespace turnstile::cli
