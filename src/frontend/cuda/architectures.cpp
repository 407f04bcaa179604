// The text is read rather than preprocessed, so one pass covers all architectures and all branches of conditionals.
// A use that is no plain test or comparison counts as depending on the macro's whole value, which can only separate
// more architectures than need be.
#include "frontend/cuda/architectures.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "frontend/clang/source_outline.h"
#include "frontend/cuda/reached_code.h"

namespace turnstile::frontend::ir {
namespace {

using std::string_view;
using Use = ArchitectureTests::Use;
using Kind = Use::Kind;

// The first of each kind stands for the rest, so GPUs with generous limits come early.
constexpr auto nvidiaGpus = std::to_array<string_view>(
    {"sm_70",   "sm_90",   "sm_80",   "sm_75",   "sm_86",   "sm_89",   "sm_87",   "sm_88",   "sm_72",
     "sm_100",  "sm_120",  "sm_103",  "sm_110",  "sm_121",  "sm_101",  "sm_60",   "sm_61",   "sm_62",
     "sm_52",   "sm_50",   "sm_53",   "sm_90a",  "sm_100a", "sm_120a", "sm_103a", "sm_110a", "sm_121a",
     "sm_101a", "sm_100f", "sm_120f", "sm_103f", "sm_110f", "sm_121f", "sm_101f"});
constexpr auto amdGpus =
    std::to_array<string_view>({"gfx90a", "gfx942", "gfx908", "gfx906", "gfx900", "gfx1100", "gfx1030", "gfx1200",
                                "gfx1101", "gfx1010", "gfx1201", "gfx803", "gfx950"});

constexpr auto macroPrefixes = std::to_array<string_view>(
    {"__CUDA_ARCH_", "__gfx", "__GFX", "__AMDGCN_WAVEFRONT_SIZE", "__amdgcn_processor__", "CUB_PTX_ARCH", "_CG_HAS_",
     "NV_PROVIDES_SM_", "NV_IS_EXACTLY_SM_", "NV_HAS_FEATURE_SM_", "NV_TARGET_MINIMUM_SM_", "_CCCL_PTX_ARCH",
     // These are no macros, but a launch that names one behaves otherwise from sm_90 on.
     "programmaticStreamSerializationAllowed", "cudaLaunchAttributeProgrammaticStreamSerialization",
     "cudaLaunchAttributeClusterDimension", "cudaFuncAttributeRequiredCluster", "cuTensorMapEncode"});

bool isTargetMacro(string_view token) {
  return std::ranges::any_of(macroPrefixes, [&](string_view prefix) { return token.starts_with(prefix); });
}

std::optional<uint64_t> integerOf(string_view token) {
  const std::string text(token);
  char* end = nullptr;
  const uint64_t value = std::strtoull(text.c_str(), &end, 0);
  const bool isWhole = end != text.c_str() && string_view(end).find_first_not_of("uUlL") == string_view::npos;
  return isWhole ? std::optional(value) : std::nullopt;
}

// Of a macro of <nv/target>, such as NV_PROVIDES_SM_80.
Use useOfTargetQuery(string_view macro) {
  const std::optional<uint64_t> version = integerOf(macro.substr(macro.rfind('_') + 1));
  if (macro.starts_with("NV_HAS_FEATURE")) return {"__CUDA_ARCH_HAS_FEATURE__"};
  if (!version) return {"__CUDA_ARCH__"};
  return {"__CUDA_ARCH__", macro.starts_with("NV_PROVIDES") ? Kind::Less : Kind::Equal, *version * 10};
}

class UseFinder {
 public:
  void addDefinitions(const Outline& outline) {
    for (const Directive& directive : outline.directives) {
      if (directive.definedName().empty()) continue;
      const Tokens& words = directive.operands;
      const bool isInParentheses = words.size() == 4 && words[1] == "(" && words[3] == ")";
      const bool isOneToken = words.size() == 2 || isInParentheses;
      constants_.emplace(words[0], isOneToken ? integerOf(words[isInParentheses ? 2 : 1]) : std::nullopt);
    }
  }

  void addUses(const Outline& outline) {
    for (const Declaration& declaration : outline.declarations) addUses(declaration.tokens, ";");
    for (const Directive& directive : outline.directives) {
      if (directive.hasCondition()) addUses(directive.operands, directive.keyword.ends_with("def") ? "defined" : ";");
      // Nothing is known of what stands around a macro's replacement.
      if (directive.keyword == "define") addUses(directive.operands, "?..");
    }
  }

  [[nodiscard]] std::vector<Use> uses() const { return {uses_.begin(), uses_.end()}; }

 private:
  void addUses(const Tokens& tokens, string_view outside) {
    for (ptrdiff_t i = 0; i < std::ssize(tokens); ++i) {
      if (!isTargetMacro(tokens[i])) continue;
      const auto at = [&](ptrdiff_t offset) {
        return i + offset >= 0 && i + offset < std::ssize(tokens) ? tokens[i + offset] : outside;
      };
      const std::string macro(tokens[i] == "CUB_PTX_ARCH" ? "__CUDA_ARCH__" : tokens[i]);
      if (macro.starts_with("programmatic") || macro.starts_with("cu")) {
        uses_.insert({"__CUDA_ARCH__", Kind::Less, 900});
      } else if (macro.starts_with("_CG_HAS_")) {
        // The thresholds of runtime/cuda/include/cooperative_groups.h.
        for (const uint64_t first : {600, 700, 900}) uses_.insert({"__CUDA_ARCH__", Kind::Less, first});
      } else if (macro.starts_with("NV_") || macro.starts_with("_CCCL")) {
        uses_.insert(useOfTargetQuery(macro));
      } else if (at(-1) == "defined" || (at(-1) == "(" && at(-2) == "defined")) {
        uses_.insert({macro, Kind::Defined});
      } else if (!(endsOperand(at(-1)) && endsOperand(at(3)) && addComparison(macro, at(1), at(2))) &&
                 !(endsOperand(at(-3)) && endsOperand(at(1)) && addComparison(macro, mirrored(at(-1)), at(-2)))) {
        uses_.insert({macro});
      }
    }
  }

  // Whether it binds less tightly than a comparison.
  static bool endsOperand(string_view token) {
    return isAmong(token, {"(", ")", "&&", "||", "?", ":", ",", ";", "=", "return"});
  }

  static string_view mirrored(string_view comparison) {
    if (comparison == "<" || comparison == ">") return comparison == "<" ? ">" : "<";
    if (comparison == "<=" || comparison == ">=") return comparison == "<=" ? ">=" : "<=";
    return comparison;
  }

  bool addComparison(const std::string& macro, string_view comparison, string_view operand) {
    if (!isAmong(comparison, {"<", "<=", ">", ">=", "==", "!="})) return false;
    Kind kind = isAmong(comparison, {"<", ">="}) ? Kind::Less : Kind::LessEqual;
    if (isAmong(comparison, {"==", "!="})) kind = Kind::Equal;
    std::vector<std::optional<uint64_t>> values;
    for (auto [entry, end] = constants_.equal_range(operand); entry != end; ++entry) values.push_back(entry->second);
    if (values.empty()) values.push_back(integerOf(operand));
    for (const std::optional<uint64_t>& value : values) {
      if (!value) return false;
      uses_.insert({macro, kind, *value});
    }
    return true;
  }

  std::multimap<string_view, std::optional<uint64_t>> constants_;  // each definition of each macro
  std::set<Use> uses_;
};

bool holds(const Use& use, const std::string& replacement) {
  if (use.kind == Kind::Defined) return !replacement.empty();
  const uint64_t value = integerOf(replacement).value_or(0);
  if (use.kind == Kind::Equal) return value == use.operand;
  return use.kind == Kind::Less ? value < use.operand : value <= use.operand;
}

}  // namespace

ArchitectureTests::ArchitectureTests(const std::vector<std::string>& texts, const Survey* build) {
  const auto hasTargetMacro = [](const std::string& text) {
    return std::ranges::any_of(macroPrefixes, [&](string_view part) { return text.find(part) != std::string::npos; });
  };
  if (std::ranges::none_of(texts, hasTargetMacro)) return;
  UseFinder finder;
  std::vector<Outline> outlines;
  for (const std::string& text : texts) finder.addDefinitions(outlines.emplace_back(outlineOf(text)));
  if (build != nullptr) dropUnreachedCode(outlines, texts, *build);
  for (const Outline& outline : outlines) finder.addUses(outline);
  uses_ = finder.uses();
}

bool ArchitectureTests::areAlike(const GpuTarget& one, const GpuTarget& other) const {
  Macros first = deviceMacrosOf(one);
  Macros second = deviceMacrosOf(other);
  return std::ranges::all_of(uses_, [&](const Use& use) {
    // nvcc's macro pastes its argument into the name of a feature.
    if (use.macro == "__CUDA_ARCH_HAS_FEATURE__") return first == second;
    const std::string& left = first[use.macro];
    const std::string& right = second[use.macro];
    return use.kind == Kind::Value ? left == right : holds(use, left) == holds(use, right);
  });
}

std::vector<GpuTarget> ArchitectureTests::candidatesOf(GpuVendor vendor) const {
  std::vector<GpuTarget> candidates = commonGpusOf(vendor);
  for (const Use& use : uses_) {
    std::string name = use.macro.substr(2, use.macro.size() - 4);  // as in __gfx950__ or __gfx11_generic__
    std::ranges::replace(name, '_', '-');
    if (const auto gpu = gpuNamed(name); gpu && gpu->vendor == vendor) candidates.push_back(*gpu);
  }
  return candidates;
}

std::vector<GpuTarget> commonGpusOf(GpuVendor vendor) {
  std::vector<GpuTarget> gpus;
  for (const string_view name : vendor == GpuVendor::Amd ? std::span<const string_view>(amdGpus) : nvidiaGpus) {
    if (const auto gpu = gpuNamed(name)) gpus.push_back(*gpu);
  }
  return gpus;
}

}  // namespace turnstile::frontend::ir
