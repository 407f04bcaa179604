#include "cli/builds/gpu_choice.h"

#include <algorithm>

#include "frontend/cuda/architectures.h"

namespace turnstile::cli {

using frontend::GpuTarget;

GpuChoice::GpuChoice(const Sources& sources) : sources_(&sources) {
  for (const frontend::SourceRequest& source : sources)
    std::ranges::copy(source.flags.gpus, std::back_inserter(asked_));
}

void GpuChoice::noteCompiled(const frontend::Survey& survey) {
  files_.insert(survey.files.begin(), survey.files.end());
  if (!survey.hostOutcomes.empty()) hostOutcomes_ = survey.hostOutcomes;
  if (!survey.functionNames.empty() && survey.gpus.size() == 1 && leavesGpusOpen()) {
    const frontend::ir::ArchitectureTests reached(textsOf(survey.files), &survey);
    for (const GpuTarget& gpu : reached.candidatesOf(survey.gpus[0].vendor)) {
      if (reached.areAlike(survey.gpus[0], gpu)) covered_.insert(gpu.name());
    }
  }
  tried_.insert(tried_.end(), survey.gpus.begin(), survey.gpus.end());
}

std::optional<GpuTarget> GpuChoice::next() const {
  if (tried_.empty()) return std::nullopt;
  for (const std::vector<GpuTarget>* wanted : {&asked_, &needed_}) {
    for (const GpuTarget& gpu : *wanted) {
      if (std::ranges::count(tried_, gpu.name(), &GpuTarget::name) == 0) return gpu;
    }
  }
  const frontend::ir::ArchitectureTests tests(texts());
  for (const frontend::GpuVendor vendor : {frontend::GpuVendor::Nvidia, frontend::GpuVendor::Amd}) {
    if (std::ranges::count(tried_, vendor, &GpuTarget::vendor) == 0) continue;
    if (std::ranges::count(asked_, vendor, &GpuTarget::vendor) != 0 && !leavesGpusOpen()) continue;
    for (const GpuTarget& gpu : tests.candidatesOf(vendor)) {
      const auto isAlike = [&](const GpuTarget& tried) {
        return tried.vendor == vendor && tests.areAlike(tried, gpu) && areAlikeForHost(tried, gpu);
      };
      if (!covered_.contains(gpu.name()) && std::ranges::none_of(tried_, isAlike)) return gpu;
    }
  }
  return std::nullopt;
}

bool GpuChoice::leavesGpusOpen() const {
  return asked_.empty() || std::ranges::any_of(*sources_, [](const frontend::SourceRequest& source) {
           return source.flags.hasOtherGpus;
         });
}

bool GpuChoice::areAlikeForHost(const GpuTarget& one, const GpuTarget& other) const {
  const auto first = hostOutcomes_.find(one.name());
  const auto second = hostOutcomes_.find(other.name());
  return first == second ||
         (first != hostOutcomes_.end() && second != hostOutcomes_.end() && first->second == second->second);
}

std::vector<std::string> GpuChoice::textsOf(const std::set<std::string>& files) const {
  std::vector<std::string> texts;
  texts.reserve(files.size());
  for (const std::string& file : files) texts.push_back(sources_->front().textOf(file));
  for (const frontend::SourceRequest& source : *sources_) {
    // These are compiled with the file, and may use its macros and functions.
    const frontend::KernelRequest& kernel = source.kernel;
    texts.insert(texts.end(), {kernel.name, kernel.entry});
    texts.insert(texts.end(), kernel.assumptions.begin(), kernel.assumptions.end());
    for (const auto& [name, value] : kernel.arguments) texts.push_back(value);
    for (const std::filesystem::path& file : source.files) {
      for (std::string definition : source.flagsOf(file).definitions) {
        if (const size_t equals = definition.find('='); equals != std::string::npos) definition[equals] = ' ';
        texts.push_back("#define " + definition);
      }
    }
  }
  return texts;
}

}  // namespace turnstile::cli
