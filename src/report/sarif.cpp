#include "report/sarif.h"

#include <fmt/core.h>

#include <cctype>
#include <map>
#include <nlohmann/json.hpp>

#include "report/advice.h"
#include "report/plain_text.h"

namespace turnstile::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

// SARIF reads braces as placeholders and brackets as links.
Json messageOf(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '[' || c == ']') escaped += '\\';
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", escaped}};
}

std::string uriOf(const std::string& path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    const bool isPlain = std::isalnum(byte) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += isPlain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

Json locationOf(const SourcePosition& position, std::string_view text, SourceLines& sources) {
  Json location = Json::object();
  if (!trimmed(text).empty()) location["message"] = messageOf(trimmed(text));
  if (position.line == 0) return location;
  Json& physical = location["physicalLocation"];
  physical["artifactLocation"]["uri"] = uriOf(position.file);
  physical["region"]["startLine"] = position.line;
  if (position.column != 0) physical["region"]["startColumn"] = sources.columnInUnits(position);
  return location;
}

Json threadFlowsOf(const std::vector<ScheduleStep>& schedule, SourceLines& sources) {
  Json flows = Json::array();
  std::map<std::string, size_t> flowOfThread;
  size_t order = 0;
  for (const ScheduleStep& step : schedule) {
    if (step.thread.empty()) continue;
    const auto [entry, isNew] = flowOfThread.try_emplace(step.thread, flows.size());
    if (isNew) flows.push_back({{"id", step.thread}, {"locations", Json::array()}});
    flows[entry->second]["locations"].push_back(
        {{"location", locationOf(step.position, step.thread + " " + step.action, sources)},
         {"executionOrder", ++order}});
  }
  return flows;
}

Json stackOf(const Location& location, SourceLines& sources) {
  Json stack = {{"message", messageOf("the calls of " + location.thread)}};
  stack["frames"].push_back({{"location", locationOf(location.position, location.note, sources)}});
  for (const SourcePosition& caller : location.callers)
    stack["frames"].push_back({{"location", locationOf(caller, "", sources)}});
  return stack;
}

Json resultOf(const Violation& violation, SourceLines& sources) {
  std::string text = violation.message;
  for (const InputValue& input : violation.inputs) {
    text += fmt::format("{}{} = {}", &input == violation.inputs.data() ? ", with " : ", ", input.name, input.value);
  }
  Json result = {{"ruleId", nameOf(violation.kind)},
                 {"ruleIndex", static_cast<int>(violation.kind)},
                 {"level", "error"},
                 {"message", messageOf(text)},
                 {"suppressions", Json::array()}};
  for (size_t i = 0; i < violation.locations.size(); ++i) {
    const Location& at = violation.locations[i];
    Json location = locationOf(at.position, at.thread + " " + at.note, sources);
    location["id"] = i;
    result[i == 0 ? "locations" : "relatedLocations"].push_back(location);
    if (!at.callers.empty()) result["stacks"].push_back(stackOf(at, sources));
  }
  if (const Json flows = threadFlowsOf(violation.schedule, sources); !flows.empty())
    result["codeFlows"][0]["threadFlows"] = flows;
  return result;
}

Json jsonOf(const Fix& fix, SourceLines& sources) {
  Json changes = Json::array();
  const std::string* file = nullptr;
  for (const auto& [begin, end, text] : fix.replacements) {
    if (file == nullptr || *file != begin.file) changes.push_back({{"artifactLocation", {{"uri", uriOf(begin.file)}}}});
    file = &begin.file;
    const Json region = {{"startLine", begin.line},
                         {"startColumn", sources.columnInUnits(begin)},
                         {"endLine", end.line},
                         {"endColumn", sources.columnInUnits(end)}};
    changes.back()["replacements"].push_back({{"deletedRegion", region}, {"insertedContent", {{"text", text}}}});
  }
  return {{"description", messageOf(fix.description)}, {"artifactChanges", changes}};
}

}  // namespace

std::string toSarif(const Result& result, std::string_view toolVersion, const SourceReader& sourceOf, const Fix* fix) {
  SourceLines sources(sourceOf);
  Json run;
  Json& driver = run["tool"]["driver"] = {{"name", "Turnstile"}, {"version", toolVersion}};
  for (const ViolationKind kind : allViolationKinds()) {
    driver["rules"].push_back({{"id", nameOf(kind)},
                               {"shortDescription", messageOf(nameOf(kind))},
                               {"fullDescription", messageOf(adviceOn(kind))},
                               {"help", messageOf(adviceOn(kind))}});
  }

  // An unfinished search must not read as a clean one.
  Json& invocation = run["invocations"][0];
  invocation["executionSuccessful"] = result.verdict == Verdict::Verified || result.verdict == Verdict::Violation;
  Json& notes = invocation["toolExecutionNotifications"] = Json::array();
  if (!result.reason.empty()) notes.push_back({{"level", "error"}, {"message", messageOf(result.reason)}});
  for (const std::string& warning : result.warnings)
    notes.push_back({{"level", "warning"}, {"message", messageOf(warning)}});

  run["columnKind"] = "utf16CodeUnits";
  run["results"] = Json::array();
  for (const Violation& violation : result.violations) {
    Json& entry = run["results"].emplace_back(resultOf(violation, sources));
    if (fix != nullptr) entry["fixes"].push_back(jsonOf(*fix, sources));
  }
  for (const auto& [violation, suppression] : result.suppressed) {
    Json comment = {{"kind", "inSource"}, {"location", locationOf(suppression.position, "", sources)}};
    if (!suppression.reason.empty()) comment["justification"] = suppression.reason;
    run["results"].emplace_back(resultOf(violation, sources))["suppressions"].push_back(comment);
  }

  Json& properties = run["properties"] = {{"verdict", nameOf(result.verdict)}, {"assumptions", result.assumptions}};
  for (const InputValue& input : result.inputs) properties["inputs"][input.name] = input.value;
  const Json log = {{"$schema", schema}, {"version", "2.1.0"}, {"runs", Json::array({run})}};
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace turnstile::report
