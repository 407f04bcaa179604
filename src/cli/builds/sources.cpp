#include "cli/builds/sources.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/options/compile_commands.h"
#include "cli/options/flag_reader.h"
#include "model/input_error.h"

namespace turnstile::cli {
namespace {

using frontend::CompilerFlags;
using frontend::SourceRequest;

// Lists of different lengths are paired as far as they go, and then the last of the shorter one serves.
template <typename Item>
const Item& itemOrLast(const std::vector<Item>& items, size_t index) {
  return items[std::min(index, items.size() - 1)];
}

template <typename Item>
size_t longestOf(const std::vector<std::vector<Item>>& lists) {
  return std::ranges::max_element(lists, {}, &std::vector<Item>::size)->size();
}

// The first file's flags say what holds for the whole program, such as its GPUs.
void mergeInto(CompilerFlags& first, const CompilerFlags& other) {
  if (!first.platform) first.platform = other.platform;
  first.hasOtherGpus |= other.hasOtherGpus;
  first.hasWideWavefronts |= other.hasWideWavefronts;
  for (const frontend::GpuTarget& gpu : other.gpus) {
    if (std::ranges::count(first.gpus, gpu) == 0) first.gpus.push_back(gpu);
  }
}

std::vector<SourceRequest> configurationsOf(const Request& request, const Comparison::Side& side) {
  SourceRequest source = request.source;
  source.files.assign(side.files.begin(), side.files.end());
  using frontend::KernelRequest;
  // An entry has its own launches, so those that are given for both sides are meant for the other.
  if (!side.kernel.entry.empty())
    source.kernel = {.arguments = source.kernel.arguments, .assumptions = source.kernel.assumptions};
  for (const auto part : {&KernelRequest::name, &KernelRequest::entry, &KernelRequest::grid, &KernelRequest::block,
                          &KernelRequest::sharedBytes}) {
    if (!(side.kernel.*part).empty()) source.kernel.*part = side.kernel.*part;
  }
  std::vector<std::string> typed = request.compilerFlags;
  for (const std::string& definition : side.definitions) typed.insert(typed.end(), {"-D", definition});

  std::vector<std::vector<CompilerFlags>> ofFiles{{CompilerFlags()}};
  if (!request.buildFolder.empty()) {
    const std::filesystem::path database = databaseAt(request.buildFolder);
    ofFiles = flagsInDatabase(database, source.files);
    if (ofFiles.front().empty())
      throw model::InputError(fmt::format("{} has no command for {}", database.string(), side.files.front()));
  }
  std::vector<SourceRequest> configurations(longestOf(ofFiles), source);
  for (size_t index = 0; SourceRequest & each : configurations) {
    for (size_t file = 0; file < ofFiles.size(); ++file) {
      if (ofFiles[file].empty()) continue;
      CompilerFlags& flags = file == 0 ? each.flags : each.flagsOfOtherFiles[source.files[file]];
      flags = itemOrLast(ofFiles[file], index);
      readCompilerFlags(typed, {}, flags);
      if (file != 0) mergeInto(each.flags, flags);
      if (!each.language) each.language = flags.language;
    }
    ++index;
  }
  return configurations;
}

std::string macrosOf(const CompilerFlags& flags) {
  std::string macros;
  for (const std::string& definition : flags.definitions) {
    if (!definition.starts_with("__TS_")) macros.append(" -D").append(definition);
  }
  return macros.empty() ? " no -D" : macros;
}

}  // namespace

std::vector<Sources> configurationsOf(const Request& request) {
  std::vector<std::vector<SourceRequest>> ofSides;
  if (request.comparison) {
    for (const Comparison::Side& side : request.comparison->sides) ofSides.push_back(configurationsOf(request, side));
  } else {
    ofSides.push_back(configurationsOf(request, {.files = request.targets}));
  }
  std::vector<Sources> configurations(longestOf(ofSides));
  for (size_t index = 0; index < configurations.size(); ++index) {
    for (const std::vector<SourceRequest>& ofSide : ofSides) configurations[index].push_back(itemOrLast(ofSide, index));
  }
  return configurations;
}

std::vector<std::string> assumptionsOn(const Sources& sources, const Request& request) {
  std::vector<std::string> assumptions;
  for (const SourceRequest& source : sources) {
    for (const std::filesystem::path& file : source.files) {
      const CompilerFlags& flags = source.flagsOf(file);
      if (std::ranges::count(flags.definitions, "__FAST_MATH__") != 0)
        assumptions.emplace_back("-ffast-math changes no result that matters, as it may if one is infinite or NaN");
      if (request.buildFolder.empty()) continue;
      const bool isListed = file == source.files.front() || source.flagsOfOtherFiles.contains(file);
      assumptions.push_back(fmt::format("{} is built as {} says{}, with{}", file.string(),
                                        databaseAt(request.buildFolder).string(),
                                        isListed ? "" : " for " + source.files.front().string(), macrosOf(flags)));
    }
  }
  return assumptions;
}

}  // namespace turnstile::cli
