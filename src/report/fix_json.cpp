#include "report/fix_json.h"

#include <nlohmann/json.hpp>

#include "report/json.h"

namespace turnstile::report {

std::string toJson(const Result& first, const Proposal& proposal) {
  using Json = nlohmann::ordered_json;
  Json changes = Json::array();
  for (const auto& [position, text] : proposal.changes)
    changes.push_back({{"file", position.file}, {"line", position.line}, {"description", text}});
  const bool isProved = proposal.proof.verdict == Verdict::Verified;
  Json report = Json::parse(toJson(first));
  report["fix"] = {{"changes", changes},
                   {"diff", proposal.diff},
                   {"proof", isProved ? Json::parse(toJson(proposal.proof)) : Json()},
                   {"reason", proposal.reason.empty() ? Json() : Json(proposal.reason)},
                   {"checks", proposal.checks}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace turnstile::report
