#include "explorer/sketch.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>
#include <stdexcept>

namespace turnstile::sketch {
namespace {

// In the order of their enumerations.
constexpr std::array verbs = {"spawn", "launch",      "if",           "if-rank",  "if-block", "if-input", "atomic",
                              "when",  "until",       "repeat",       "}",        "load",     "store",    "clear",
                              "free",  "atomic-load", "atomic-store", "exchange", "swap",     "add",      "max",
                              "fence", "barrier",     "sync-warp",    "arrive",   "wait",     "join",     "poll",
                              "yield", "exit",        "choose",       "assume",   "assert",   "keep",     "see"};
constexpr std::array scopes = {"block", "cluster", "device", "system"};
constexpr std::array orders = {"relaxed", "acquire", "release", "both"};
constexpr std::array spaces = {"nowhere", "shared", "global"};

template <typename Field>
bool readName(const std::string& word, const auto& names, Field& field) {
  const auto found = std::ranges::find(names, word);
  if (found != names.end()) field = static_cast<Field>(found - names.begin());
  return found != names.end();
}

bool readFlag(const std::string& word, std::string_view name, bool& flag) {
  flag |= word == name;
  return word == name;
}

template <typename Field>
bool readNumber(const std::string& word, std::string_view prefix, Field& field) {
  const bool matches = word.starts_with(prefix) && word.size() == prefix.size() + 1 && std::isdigit(word.back()) != 0;
  if (matches) field = static_cast<Field>(word.back() - '0');
  return matches;
}

bool readWord(const std::string& word, Statement& statement) {
  statement.guardsAtomically |= word == "relaxed";
  if (readFlag(word, "sc", statement.ordering.isSequential)) return readWord("both", statement);
  if (word.size() == 1 && cellNames.find(word) != std::string_view::npos) {
    statement.cell = static_cast<uint8_t>(cellNames.find(word));
    return true;
  }
  return word == "{" || readNumber(word, "", statement.number) || readNumber(word, "blocks=", statement.blocks) ||
         readNumber(word, "clustered=", statement.blocksInCluster) || readNumber(word, "threads=", statement.threads) ||
         readName(word, scopes, statement.ordering.scope) || readName(word, orders, statement.ordering.order) ||
         readName(word, spaces, statement.spaces) || readFlag(word, "own", statement.own) ||
         readFlag(word, "next", statement.next) || readFlag(word, "unused", statement.unused) ||
         readFlag(word, "parity", statement.namesParity);
}

bool readRule(const std::string& word, Sketch& sketch) {
  return readNumber(word, "fuel=", sketch.fuel) || readNumber(word, "parties=", sketch.parties) ||
         readFlag(word, "races-off", sketch.racesOff) || readFlag(word, "may-loop", sketch.mayLoop) ||
         readFlag(word, "blocking-releases", sketch.blockingReleases) ||
         readFlag(word, "early-exit", sketch.earlyExit) || readFlag(word, "heap-in-frame", sketch.heapInFrame) ||
         readFlag(word, "joins-all", sketch.joinsAll) || readFlag(word, "anonymous", sketch.anonymous) ||
         readFlag(word, "weak", sketch.isWeak);
}

// `open` has the blocks that have not ended.
void append(Sketch& sketch, Statement statement, std::vector<uint32_t>& open) {
  const auto index = static_cast<uint32_t>(sketch.statements.size());
  if (statement.startsTask()) {
    statement.firstThread = sketch.threadCount;
    sketch.threadCount += statement.blocks * statement.threads;
  }
  if (statement.opens()) open.push_back(index);
  if (statement.verb == Verb::End) {
    statement.partner = open.at(open.size() - 1);
    sketch.statements[statement.partner].partner = index;
    open.pop_back();
  }
  sketch.statements.push_back(statement);
}

// Shrinking may leave it without a spawn to copy, and then it does nothing.
void spawnAgain(Sketch& sketch, uint8_t label, std::vector<uint32_t>& open) {
  const Statement last = sketch.statements.back();
  if (last.verb != Verb::End || sketch.statements[last.partner].verb != Verb::Spawn) return;
  std::vector<Statement> copy(sketch.statements.begin() + last.partner, sketch.statements.end());
  copy.front().number = label;
  for (const Statement& statement : copy) append(sketch, statement, open);
}

}  // namespace

bool Sketch::joinsAtEnd(uint32_t task) const {
  const auto inner = statements.begin() + task + 1;
  const auto end = statements.begin() + statements[task].partner;
  return joinsAll && (!anonymous || task == 0 || std::ranges::any_of(inner, end, &Statement::startsTask));
}

std::vector<std::string> split(std::string_view text) {
  std::vector<std::string> parts(1);
  for (const char character : text) {
    if (character == '}') parts.emplace_back();
    const bool separates = character == ';' || character == '\n';
    if (!separates && (character != ' ' || !parts.back().empty())) parts.back() += character;
    if (separates || character == '{' || character == '}') parts.emplace_back();
  }
  std::erase(parts, "");
  return parts;
}

Sketch parse(std::string_view text) {
  Sketch sketch;
  std::vector<uint32_t> open;
  for (const std::string& part : split("spawn {" + std::string(text) + "}")) {
    std::istringstream words(part);
    std::string verb;
    words >> verb;
    Statement statement;
    const bool isRule = verb == "rule";
    bool isValid = isRule || verb == "again" || readName(verb, verbs, statement.verb);
    if (statement.verb == Verb::Barrier) statement.ordering.scope = model::Scope::Block;
    for (std::string word; words >> word;) isValid &= isRule ? readRule(word, sketch) : readWord(word, statement);
    if (!isValid || statement.opens() != part.ends_with('{')) throw std::invalid_argument("cannot read " + part);
    statement.original = static_cast<uint32_t>(sketch.statements.size());
    if (verb == "again") {
      spawnAgain(sketch, statement.number, open);
    } else if (!isRule) {
      append(sketch, statement, open);
    }
  }
  if (!open.empty()) throw std::invalid_argument("a block is not closed");
  return sketch;
}

}  // namespace turnstile::sketch
