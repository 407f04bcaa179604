#include "cli/builds/target.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "api/build.h"
#include "api/nearest_name.h"
#include "cli/builds/comparison.h"
#include "cli/builds/front_ends.h"
#include "model/input_error.h"
#include "models/catalog.h"

namespace turnstile::cli {

namespace {

model::Program readWithAppendices(const Request& request, Sources& sources) try {
  return request.comparison ? comparingProgram(request, sources) : readSource(sources.front());
} catch (const frontend::AppendixNeeded& needed) {
  for (size_t side = 0; side < sources.size(); ++side) {
    std::string& appendix = sources[side].kernel.appendix;
    const std::string& text = needed.texts.at(side);
    if (!text.empty() && appendix.find(text) != std::string::npos)
      throw model::Unsupported("the expressions of --assume and --arg cannot be compiled at the end of this file");
    appendix += text;
  }
  if (sources.front().survey) *sources.front().survey = {};
  return readWithAppendices(request, sources);
}

}  // namespace

std::optional<Model> builtInModel(const Request& request) {
  if (request.comparison) return std::nullopt;
  const std::string& name = request.targets.front();
  const frontend::SourceRequest& source = request.source;
  std::vector<std::string> names;
  for (const Model& model : models::all()) {
    names.push_back(model.name);
    if (model.name != name) continue;
    if (request.targets.size() > 1) {
      throw model::InputError(
          fmt::format("unexpected `{}` after the model {}; inputs are written --NAME=VALUE", request.targets[1], name));
    }
    if (!request.compilerFlags.empty() || !request.buildFolder.empty() || source.language ||
        !source.programArguments.empty()) {
      throw model::InputError(
          "-D, -I, other flags of compilers, --language and program arguments apply to source files, not to a "
          "built-in model");
    }
    if (source.kernel.isGiven() || !source.buildOptions.empty() || source.subGroupSize != 0) {
      throw model::InputError("a built-in model has its own launch; `verify list` shows its inputs");
    }
    return model;
  }
  std::error_code ignored;
  if (name.find_first_of("./") != std::string::npos || std::filesystem::exists(name, ignored)) return std::nullopt;
  const std::string command = api::suggestion(name, {"fix", "list", "show", "run", "compare", "replay", "test"});
  if (!command.empty() && api::suggestion(name, names).empty()) {
    throw model::InputError(fmt::format("unknown command or model `{}`{}", name, command));
  }
  throw model::InputError(api::unknownName("model", name, names));
}

model::Program programOf(const Request& request, Sources sources, const std::shared_ptr<frontend::Survey>& survey) {
  if (const auto model = builtInModel(request)) return api::build(*model, request.source.options.inputs);
  for (frontend::SourceRequest& source : sources) {
    source.gpu = request.build.gpu;
    source.survey = survey;
    source.showsOutput = request.command == Command::Run;
  }
  model::Program program = readWithAppendices(request, sources);
  std::ranges::move(assumptionsOn(sources, request), std::back_inserter(program.assumptions));
  return withSuppressions(std::move(program), request);
}

}  // namespace turnstile::cli
