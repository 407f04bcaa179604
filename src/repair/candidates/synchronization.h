// Recognises the statements that synchronise, by the names that CUDA, HIP, HC and OpenCL give them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "repair/text/changes.h"

namespace turnstile::repair {

// None unless the statement does nothing else, so that it can be copied, moved or removed. That includes the call of a
// function or macro that is only such a statement.
Sync syncOf(const Statement& statement);

inline bool isBarrier(Sync sync) { return sync >= Sync::Warp; }

// A cooperative group that a function declares or is given.
struct Group {
  std::string_view name;  // its first mention
  Sync sync;              // Counted if its type is not known
};

std::vector<Group> groupsOf(const Function& function);

// The variables of a function that are declared with a word that matches one of the patterns, by their first mentions.
std::vector<std::string_view> variablesOf(const Function& function, Patterns declaredWith);

// Whether the gap comes after that word of its function.
bool isDeclaredAt(std::string_view name, const Gap& gap);

// The argument of one of OpenCL's barriers or fences that says which memory it orders.
std::optional<Words> fenceFlagsOf(const Statement& statement);
inline constexpr std::string_view localFenceFlag = "CLK_LOCAL_MEM_FENCE";
inline constexpr std::string_view globalFenceFlag = "CLK_GLOBAL_MEM_FENCE";

inline bool isOpenClCopy(const Statement& statement) { return mentions(statement.head, {"async_work_group_*copy"}); }

inline bool isProduct(const Statement& statement) { return mentions(statement.head, {"\"*wgmma.mma_async*"}); }

// With its semicolon, which a macro may have left out.
std::string copyOf(const Statement& statement);

// Older versions of HIP lack __syncwarp, so it is offered only to a file that has it already.
bool hasWarpBarrier(const Function& function);

}  // namespace turnstile::repair
