#include <cerrno>
#include <cstring>
#include <exception>
#include <string>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/output/report_files.h"
#include "cli/process/mpi_job.h"
#include "cli/process/process_state.h"
#include "model/input_error.h"
#include "report/json.h"

namespace turnstile::cli {
namespace {

int dispatch(const Request& request) {
  switch (request.command) {
    case Command::Check:
    case Command::Run: return checkCommand(request);
    case Command::Fix: return fixCommand(request);
    case Command::Replay: return replayCommand(request);
    case Command::List: return listCommand();
    case Command::Show: return showCommand(request);
    case Command::Test: return testCommand(request);
    case Command::Help: print(stdout, request.help); break;
  }
  return 0;
}

std::string faultReport(const std::string& what) {
  return report::toJson({.verdict = Verdict::Unknown, .reason = "internal error: " + what});
}

Request requestOf(const std::vector<std::string>& arguments, MpiJob& job, const std::atomic<bool>& interrupt) {
  Request request = parseCommandLine(arguments);
  request.source.options.interrupt = &interrupt;
  request.job = &job;
  return request;
}

// On a rank that does not report. If anything goes wrong, rank 0 is told and decides what that means.
int runAsWorker(const std::vector<std::string>& arguments, MpiJob& job, const std::atomic<bool>& interrupt) try {
  Request request = requestOf(arguments, job, interrupt);
  request.sarifFile = request.junitFile = request.traceFile = request.htmlFile = request.stateGraphFile = "";
  const bool isShared = request.command == Command::Check || request.command == Command::Test;
  return isShared && job.ranks().size() > 1 ? dispatch(request) : 0;
} catch (const std::exception& failure) {
  job.ranks().leave(failure.what());
  return 0;
}

int runAsReporter(const std::vector<std::string>& arguments, MpiJob& job, const std::atomic<bool>& interrupt) {
  const bool json = asksForJson(arguments);
  const EarlierReports earlierReports(arguments);
  try {
    const Request request = requestOf(arguments, job, interrupt);
    beginReports(request);
    const int status = dispatch(request);
    // A reader that has seen enough, such as `head`, is no error.
    if ((std::fflush(stdout) == 0 && std::ferror(stdout) == 0) || errno == EPIPE) return status;
    printError(std::string("cannot write the output: ") + std::strerror(errno), false);
    return exitStatusOf(Verdict::Error);
  } catch (const model::InputError& error) {
    earlierReports.replaceWithFailure(error.what());
    printError(error.what(), json);
    return exitStatusOf(Verdict::Error);
  } catch (const model::Unsupported& limit) {
    earlierReports.replaceWithFailure(limit.what());
    print(stderr, std::string("unknown: ") + limit.what() + "\n");
    return exitStatusOf(Verdict::Unknown);
  } catch (const std::exception& fault) {
    earlierReports.replaceWithFailure(fault.what());
    print(stderr, std::string("verify: internal error: ") + fault.what() + "\n");
    if (json) print(stdout, faultReport(fault.what()));
    return faultStatus;
  }
}

int verify(const std::vector<std::string>& arguments) {
  MpiJob job(arguments);
  const bool reportsInJson = job.reports() && asksForJson(arguments);
  const std::atomic<bool>& interrupt = handleSignals(reportsInJson ? faultReport("a fatal signal") : "");
  const int status = (job.reports() ? runAsReporter : runAsWorker)(arguments, job, interrupt);
  job.awaitAllRanks(interrupt);
  return status;
}

}  // namespace
}  // namespace turnstile::cli

int main(int argc, char** argv) { return turnstile::cli::verify({argv + 1, argv + argc}); }
