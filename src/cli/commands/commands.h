// The subcommands. Each prints its own output and gives the exit status, or throws model::InputError.
#pragma once

#include "cli/request.h"

namespace turnstile::cli {

int checkCommand(const Request& request);  // also `run`
int fixCommand(const Request& request);
int listCommand();
int replayCommand(const Request& user);
int showCommand(const Request& request);
int testCommand(const Request& request);

// Prints a result of Verdict::Error.
void printError(const std::string& reason, bool json);

}  // namespace turnstile::cli
