#include "report/json.h"

#include <nlohmann/json.hpp>

#include "report/counters.h"

namespace turnstile::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int formatVersion = 1;

Json jsonOf(const SourcePosition& position) {
  return {{"file", position.file}, {"line", position.line}, {"column", position.column}};
}

Json jsonOf(const std::vector<InputValue>& inputs) {
  Json object = Json::object();
  for (const InputValue& input : inputs) object[input.name] = input.value;
  return object;
}

Json jsonOf(const Violation& violation) {
  Json locations = Json::array();
  for (const Location& location : violation.locations) {
    Json& entry = locations.emplace_back(jsonOf(location.position));
    entry["thread"] = location.thread;
    entry["note"] = location.note;
    entry["callers"] = Json::array();
    for (const SourcePosition& caller : location.callers) entry["callers"].push_back(jsonOf(caller));
  }
  Json schedule = Json::array();
  for (const ScheduleStep& step : violation.schedule) {
    Json& entry = schedule.emplace_back(jsonOf(step.position));
    entry["thread"] = step.thread;
    entry["action"] = step.action;
    entry["accesses"] = Json::array();
    for (const ScheduledAccess& access : step.accesses) {
      entry["accesses"]
          .emplace_back(jsonOf(access.position))
          .update({{"thread", access.thread}, {"action", access.action}, {"races", access.races}});
    }
  }
  Json open = Json::array();
  for (const auto& [name, flag] : violation.openArguments)
    open.push_back({{"name", name}, {"flag", flag.empty() ? Json() : Json(flag)}});
  return {{"kind", nameOf(violation.kind)}, {"message", violation.message}, {"inputs", jsonOf(violation.inputs)},
          {"locations", locations},         {"schedule", schedule},         {"openArguments", open}};
}

}  // namespace

std::string toJson(const Result& result, const Execution* execution) {
  Json violations = Json::array();
  for (const Violation& violation : result.violations) violations.push_back(jsonOf(violation));
  Json suppressed = Json::array();
  for (const auto& [violation, suppression] : result.suppressed) {
    Json& comment = suppressed.emplace_back(jsonOf(violation))["suppression"] = jsonOf(suppression.position);
    comment["reason"] = suppression.reason;
  }
  Json stats;
  for (const Counter& counter : counters) {
    stats[std::string(counter.name)] =
        counter.count == nullptr ? Json(result.stats.time) : Json(result.stats.*counter.count);
  }
  Json report = {{"format", formatVersion},
                 {"verdict", nameOf(result.verdict)},
                 {"reason", result.reason.empty() ? Json() : Json(result.reason)},
                 {"violations", violations},
                 {"suppressed", suppressed},
                 {"inputs", jsonOf(result.inputs)},
                 {"assumptions", result.assumptions},
                 {"warnings", result.warnings},
                 {"stats", stats},
                 {"strategy", result.strategy.empty() ? Json() : Json(result.strategy)}};
  for (const auto& [name, elements] : result.needs)
    report["elementsNeeded"][name] = elements ? Json(*elements) : Json();
  if (!result.stats.ranks.empty()) report["ranks"] = result.stats.ranks;
  if (execution != nullptr) report["run"] = {{"seed", execution->seed}, {"output", execution->output}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::optional<Result> verdictFromJson(std::string_view text) try {
  const Json report = Json::parse(text);
  Result result;
  for (const Verdict verdict : {Verdict::Verified, Verdict::Violation, Verdict::Error}) {
    if (report.at("verdict").get<std::string>() == nameOf(verdict)) result.verdict = verdict;
  }
  if (report.at("reason").is_string()) result.reason = report["reason"];
  result.warnings = report.at("warnings");
  for (const Json& entry : report.at("violations")) {
    const auto kind = violationKindNamed(entry.at("kind").get<std::string>());
    if (!kind) return std::nullopt;
    Violation& violation = result.violations.emplace_back(Violation{.kind = *kind, .message = entry.at("message")});
    for (const Json& at : entry.at("locations")) {
      violation.locations.push_back({.position = {at.at("file"), at.at("line"), at.at("column")}});
    }
  }
  return result;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace turnstile::report
