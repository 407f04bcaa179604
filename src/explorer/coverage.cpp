#include "explorer/coverage.h"

#include <fmt/format.h>

#include <set>

#include "explorer/workspace.h"

namespace turnstile::explorer {
namespace {

constexpr size_t maxPlacesNamed = 6;

}  // namespace

std::string describeCoverage(const Workspace& workspace) {
  if (workspace.settings.data != model::Data::Symbolic) return {};
  const Coverage& coverage = workspace.coverage;
  std::string text = fmt::format(" after {} states without a violation", workspace.counters.statesSeen);
  const model::Describer describer(workspace.program, workspace.names);
  std::set<std::string> places;
  for (const model::InstructionId site : workspace.schedulingPoints.sites()) {
    if (places.size() < maxPlacesNamed) places.insert(describer.place(site));
  }
  if (places.empty()) return text;
  if (!coverage.ofAllOrders.empty()) text += "; " + coverage.ofAllOrders;
  if (coverage.orders != 0)
    text += fmt::format("; every check held in the {} execution{} that ran to the end", coverage.orders,
                        coverage.orders == 1 ? "" : "s");
  text += fmt::format("; the search grows with the orders of the accesses at {}", fmt::join(places, ", "));
  if (coverage.contendersDone >= 2 && coverage.contendersDone < coverage.contenders) {
    text += fmt::format(", where {} threads contend; it has finished the orders of the last {}, so try about that many",
                        coverage.contenders, coverage.contendersDone);
  }
  return text;
}

}  // namespace turnstile::explorer
