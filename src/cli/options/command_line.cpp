// Reads the command line: our options, the inputs, the compilers' flags and CIVL's spellings.
#include "cli/request.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <map>
#include <string_view>

#include "api/nearest_name.h"
#include "cli/builds/front_ends.h"
#include "cli/options/civl_spellings.h"
#include "cli/options/flag_reader.h"
#include "cli/options/options.h"
#include "model/input_error.h"

namespace turnstile::cli {
namespace {

using model::InputError;

constexpr const char* usage = R"(Turnstile checks every execution of a GPU barrier program.

  verify TARGET [OPTION...] [-- ARGUMENT...]   check every execution
  verify fix TARGET [--trim]                   a diff that makes it verify, or drops needless barriers
  verify list                                  the built-in models and their inputs
  verify show TARGET [--graphviz]              the state machines
  verify run TARGET [--seed N]                 one random execution, with the program's output
  verify compare SPEC IMPL                     two kernels, or two CIVL-C programs, give equal outputs
  verify replay TRACE                          execute a saved counterexample again
  verify test PATH...                          check each file against its `// expect:` line

TARGET is the name of a built-in model, or source files. --NAME=V and -inputNAME=V set
its input NAME to a value or to a range LO..HI.
)";

constexpr const char* epilogue =
    R"(The usual flags of nvcc, hipcc, Clang and GCC work too, such as -arch=sm_90 --offload-arch=gfx942
  -std=c++17 -include FILE -UNAME -isystem DIR --default-stream per-thread

CIVL's spellings work too: -min -errorBound=N -maxdepth=N -timeout=N -seed=N -quiet
  -showTransitions -enablePrintf=BOOL -checkDeadlock=absolute|potential|none
  -checkMemoryLeak=BOOL -userIncludePath=DIRS

Exit status: 0 verified, 1 violation, 2 error, 3 unknown, 4 a fault of verify itself.

Examples:
  verify dot --N_BOUND=8 --THREADS=4       prove the dot product for every N up to 8
  verify dot --THREADS=1..4                find the block size that breaks it
  verify dot-divergent                     see a barrier-divergence report
  verify sum.cu --timeout 60 -- 1024       check a CUDA program that is given one argument
  verify fix sum.cu | patch -p0            add the barrier that it lacks
  verify show scan --graphviz | dot -Tsvg > scan.svg
)";

constexpr std::array<std::pair<std::string_view, Command>, 7> commandWords = {{{"fix", Command::Fix},
                                                                               {"list", Command::List},
                                                                               {"compare", Command::Check},
                                                                               {"show", Command::Show},
                                                                               {"run", Command::Run},
                                                                               {"replay", Command::Replay},
                                                                               {"test", Command::Test}}};

class Parser {
 public:
  Parser() {
    app_.allow_extras()->footer(epilogue)->get_formatter()->column_width(30);
    app_.set_help_flag("-h,--help", "Print this help");
    app_.set_version_flag("--version", "verify (Turnstile) " TURNSTILE_VERSION "\n", "Print the version");
    app_.add_option("TARGET", request_.targets)->group("");
    for (Option& option : optionsOf(request_)) {
      CLI::Option* added =
          option.placeholder == nullptr
              ? app_.add_flag(option.name)->description(option.help)->disable_flag_override()
              : app_.add_option(option.name, CLI::callback_t(), option.help)->type_name(option.placeholder)->take_all();
      declared_.emplace(added->group(option.group), std::move(option));
    }
  }

  Request parse(std::vector<std::string> arguments) {
    const auto dashes = std::ranges::find(arguments, "--");
    // A trace keeps these, and may be replayed from a folder where no file tells such a name from an option.
    for (auto argument = arguments.begin(); argument != dashes; ++argument) {
      if (isFileLikeAnOption(*argument)) argument->insert(0, "./");
    }
    request_.arguments = arguments;
    if (dashes != arguments.end()) request_.source.programArguments.assign(dashes + 1, arguments.end());
    std::vector<std::string> ours;
    for (Words rest(arguments.begin(), dashes); !rest.empty();) rest = rest.subspan(classify(rest, ours));
    std::ranges::reverse(ours);
    try {
      app_.parse(ours);
    } catch (const CLI::CallForHelp&) {
      return {.command = Command::Help, .help = app_.help()};
    } catch (const CLI::CallForVersion& version) {
      return {.command = Command::Help, .help = version.what()};
    } catch (const CLI::ParseError& error) {
      throw InputError(error.what());
    }
    if (const auto unknown = app_.remaining(); !unknown.empty()) refuseOption(unknown.front());
    chooseCommand();
    return request_;
  }

  // Dashes are left out of the comparison: they would make every short name look close.
  [[nodiscard]] std::string hintFor(const std::string& bareName) const {
    std::vector<std::string> ours;
    for (const CLI::Option* option : app_.get_options()) {
      ours.insert(ours.end(), option->get_lnames().begin(), option->get_lnames().end());
    }
    const std::string hint = api::suggestion(bareName, ours, "--");
    return hint.empty() ? api::suggestion(bareName, civlOptionNames(), "-") : hint;
  }

 private:
  // The targets go to the sides that --spec and --impl have left without a file, and then name all files.
  void assignSides() {
    std::vector<std::string>& targets = request_.targets;
    auto& [specification, implementation] = request_.comparison->sides;
    const size_t vacant = (specification.files.empty() ? 1 : 0) + (implementation.files.empty() ? 1 : 0);
    if (targets.size() > vacant || (vacant > 0 && targets.empty()))
      throw InputError("`verify compare` takes two files, SPEC and IMPL, or one file that has both kernels");
    if (specification.files.empty()) specification.files = {targets.front()};
    if (implementation.files.empty()) implementation.files = {targets.back()};
    targets = specification.files;
    if (implementation.files != targets)
      targets.insert(targets.end(), implementation.files.begin(), implementation.files.end());
    const auto assertions = request_.source.options.checks.find(ViolationKind::Assertion);
    if (assertions != request_.source.options.checks.end() && !assertions->second)
      throw InputError("`verify compare` reports a difference as an assertion, so that check cannot be turned off");
  }

  static bool isFileLikeAnOption(const std::string& argument) {
    std::error_code ignored;
    return argument.starts_with('-') && argument.find('=') == std::string::npos && hasSourceExtension(argument) &&
           std::filesystem::is_regular_file(argument, ignored);
  }

  // `--x=3` and `--threads=4` set inputs, though nvcc has such options too.
  static bool isLikeAnInput(const std::string& argument) {
    const size_t equals = argument.find('=');
    constexpr std::array<std::string_view, 7> nvccs{"--std",    "--ftz",    "--fmad",   "--maxrregcount",
                                                    "--cudart", "--Werror", "--sysroot"};
    return argument.starts_with("--") && equals != std::string::npos && argument.find('-', 2) > equals &&
           std::ranges::count(nvccs, argument.substr(0, equals)) == 0;
  }

  // `-language` is one of our options with a dash missing, and not the library `anguage`.
  [[nodiscard]] size_t lengthAsCompilerFlag(Words words) const {
    const std::string& word = words.front();
    const bool isOurs = app_.get_option_no_throw("-" + word.substr(0, word.find('='))) != nullptr;
    const bool isFile = word.starts_with('@') && hasSourceExtension(word);
    return isOurs || isFile || isLikeAnInput(word) ? 0 : lengthOfCompilerFlag(words);
  }

  // A shell variable that is empty leaves an option without its value, and the next option must not be taken for it.
  void requireValue(const std::string& option, const std::string& next) const {
    if (next.size() < 2 || next[0] != '-' || std::isdigit(static_cast<unsigned char>(next[1])) != 0) return;
    const bool isOurs = next.starts_with("--") && app_.get_option_no_throw(next.substr(0, next.find('='))) != nullptr;
    if (isOurs || !passesFlagsOn(option))
      throw InputError(fmt::format("{} needs a value, but is followed by the option `{}`", option, next));
  }

  // Takes out the inputs and the compilers' flags, and translates CIVL's spellings, none of which CLI11 can declare.
  // Says how many of the words it has used.
  size_t classify(Words words, std::vector<std::string>& ours) {
    const std::string& argument = words.front();
    const size_t equals = argument.find('=');
    const bool hasValue = equals != std::string::npos;
    const std::string name = argument.substr(0, equals);
    const CLI::Option* option = name.starts_with('-') ? app_.get_option_no_throw(name) : nullptr;
    if (const auto translated = translateCivlOption(argument)) {
      if (!translated->empty() && translated->front() == "-I") {
        request_.compilerFlags.insert(request_.compilerFlags.end(), translated->begin(), translated->end());
      } else {
        ours.insert(ours.end(), translated->begin(), translated->end());
      }
    } else if (option != nullptr && name != "-D" && name != "-I") {
      if (equals + 1 == argument.size()) throw InputError(name + " needs a value");
      const bool takesNextWord = !hasValue && option->get_items_expected_max() > 0 && words.size() > 1;
      if (takesNextWord) requireValue(name, words[1]);
      if (takesNextWord || (hasValue && name == "-p")) {
        ours.insert(ours.end(), {name, takesNextWord ? words[1] : argument.substr(equals + 1)});
      } else {
        ours.push_back(argument);
      }
      return takesNextWord ? 2 : 1;
    } else if (name.starts_with("-input")) {
      if (!hasValue) throw InputError(fmt::format("{0} is written {0}=VALUE", name));
      setInput(name.substr(std::string_view("-input").size()), argument.substr(equals + 1));
    } else if (name.starts_with("-cl-")) {
      ours.push_back("--build-options=" + argument);
    } else if (const size_t length = lengthAsCompilerFlag(words); length > 0) {
      if (length > 1) requireValue(name, words[1]);
      std::ranges::copy(words.first(length), std::back_inserter(request_.compilerFlags));
      return length;
    } else if (name.starts_with("--") && hasValue) {
      setInput(name.substr(2), argument.substr(equals + 1));
    } else if (name.size() > 1 && name[0] == '-') {
      refuseOption(name);
    } else {
      ours.push_back(argument);
    }
    return 1;
  }

  void setInput(const std::string& name, const std::string& text) {
    if (name.empty()) throw InputError(fmt::format("the input with value `{}` has no name", text));
    request_.source.options.inputs[name] = text;
  }

  [[noreturn]] void refuseOption(const std::string& name) const {
    const std::string hint = hintFor(name.substr(std::min(name.find_first_not_of('-'), name.size())));
    throw InputError(fmt::format("unknown option `{}`{}", name,
                                 hint.empty() ? "; see --help, or set an input with --NAME=VALUE" : hint));
  }

  // In the order of the command line, so that the last of --check and --no-check wins.
  void applyOptions(const std::string& commandName) {
    std::map<const CLI::Option*, size_t> uses;
    for (const CLI::Option* option : app_.parse_order()) {
      const auto declared = declared_.find(option);
      if (declared == declared_.end()) continue;
      if (std::ranges::count(declared->second.commands, request_.command) == 0) {
        throw InputError(fmt::format("{} does not apply to {}", option->get_name(), commandName));
      }
      declared->second.set(option->results().at(uses[option]++));
    }
  }

  void chooseCommand() {
    std::vector<std::string>& targets = request_.targets;
    // CIVL's command is `civl verify FILE`.
    if (targets.size() > 1 && targets.front() == "verify") targets.erase(targets.begin());
    std::string word = "a check";
    for (const auto& [spelling, command] : commandWords) {
      if (targets.empty() || targets.front() != spelling) continue;
      request_.command = command;
      if (spelling == "compare") request_.comparison.emplace();
      word = fmt::format("`verify {}`", spelling);
      targets.erase(targets.begin());
      break;
    }
    const Command command = request_.command;
    if (command == Command::Fix && !targets.empty() && targets.front() == "compare") {
      request_.comparison.emplace();
      targets.erase(targets.begin());
    }
    if (command == Command::List && !targets.empty()) throw InputError(word + " takes no target");
    if (command != Command::List && !request_.comparison && targets.empty()) {
      throw InputError(fmt::format("{} needs {}; see `verify --help`", word,
                                   command == Command::Test     ? "files or folders"
                                   : command == Command::Replay ? "a trace"
                                                                : "a model or a file"));
    }
    applyOptions(word);
    const bool compiles =
        command == Command::Check || command == Command::Fix || command == Command::Show || command == Command::Run;
    if (!compiles && !request_.compilerFlags.empty())
      throw InputError(fmt::format("{} does not apply to {}", request_.compilerFlags.front(), word));
    if (request_.comparison) assignSides();
    if (!compiles && (!request_.source.options.inputs.empty() || !request_.source.programArguments.empty())) {
      throw InputError(word + " takes no inputs and no program arguments");
    }
  }

  CLI::App app_{usage, "verify"};
  Request request_;
  std::map<const CLI::Option*, Option> declared_;
};

}  // namespace

Request parseCommandLine(const std::vector<std::string>& arguments) { return Parser().parse(arguments); }

bool asksForJson(const std::vector<std::string>& arguments) {
  return std::count(arguments.begin(), std::ranges::find(arguments, "--"), "--json") > 0;
}

std::string misspeltOptionHint(const std::string& inputName) { return Parser().hintFor(inputName); }

std::vector<std::string> splitArguments(const std::string& line) { return CLI::detail::split_up(line); }

}  // namespace turnstile::cli
