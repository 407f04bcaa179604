#include "report/trace_file.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <nlohmann/json.hpp>
#include <utility>

#include "model/input_error.h"

namespace turnstile::report {
namespace {

using Json = nlohmann::json;
using boost::locale::conv::utf_to_utf;
using model::InputError;
using model::raw;
using model::Trace;

// A trace without a stale read keeps the first format, which earlier releases can replay.
constexpr int firstFormat = 1;
constexpr int formatWithStaleReads = 2;
constexpr const char* formatKey = "turnstile-trace";
constexpr std::string_view checksumKey = "\"checksum\"";
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr char32_t privateLetters = 0x10FE00;
// In the order of their enumerations.
constexpr std::array<std::string_view, 3> endings = {"fault", "standstill", "cycle"};
constexpr std::array<std::string_view, 6> patterns = {"zeros",         "rising",      "falling",
                                                      "small-numbers", "any-numbers", "awkward-numbers"};

std::string hashWithout(std::string_view text, std::string_view ignored) {
  std::string kept(text.substr(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));
  std::erase_if(kept, [&](char c) { return ignored.find(c) != std::string_view::npos; });
  const XXH128_hash_t hash = XXH3_128bits(kept.data(), kept.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string checksumOf(std::string_view text) { return hashWithout(text, " \t\r\n"); }

std::string oneLine(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

// JSON holds only Unicode, but a path or an argument may be any bytes. Those get letters of the private-use area.
std::string asUnicode(const std::string& bytes) {
  if (utf_to_utf<char>(bytes) == bytes) return bytes;
  std::u32string letters;
  for (const unsigned char byte : bytes) letters += static_cast<char32_t>(byte < 0x80 ? byte : privateLetters + byte);
  return utf_to_utf<char>(letters);
}

std::string asBytes(const std::string& text) {
  std::string bytes;
  for (const char32_t letter : utf_to_utf<char32_t>(text)) {
    const bool isByte = letter >= privateLetters + 0x80 && letter <= privateLetters + 0xFF;
    bytes += isByte ? std::string(1, static_cast<char>(letter)) : utf_to_utf<char>(std::u32string(1, letter));
  }
  return bytes;
}

TraceFile withNames(TraceFile file, std::string (*convert)(const std::string&)) {
  file.folder = convert(file.folder);
  for (std::string& argument : file.arguments) argument = convert(argument);
  for (const auto& [source, fingerprint] : std::exchange(file.fingerprints, {}))
    file.fingerprints[convert(source)] = fingerprint;
  for (Trace::Stretch& stretch : file.trace.schedule) stretch.through.file = convert(stretch.through.file);
  for (Location& location : file.trace.violation->locations) location.position.file = convert(location.position.file);
  return file;
}

std::string spell(const SourcePosition& at) { return oneLine(fmt::format("{}:{}:{}", at.file, at.line, at.column)); }

std::string spell(const Trace::Stretch& stretch) {
  const std::string who = fmt::format(R"("task": {}, "block": {}, "threads": [{}, {}])", oneLine(stretch.task),
                                      stretch.block, stretch.first, stretch.last);
  if (stretch.choice)
    return fmt::format(R"({{{}, "at": {}, "{}": {}}})", who, spell(stretch.through),
                       stretch.isStale ? "misses" : "choice", *stretch.choice);
  return fmt::format(R"({{{}, "through": {}, "times": {}}})", who, spell(stretch.through), stretch.times);
}

std::string spell(const Location& location) {
  return fmt::format(R"({{"at": {}, "thread": {}}})", spell(location.position), oneLine(location.thread));
}

template <typename Item>
std::string spell(const std::vector<Item>& items) {
  std::string text;
  for (const Item& item : items) text += (text.empty() ? "\n    " : ",\n    ") + spell(item);
  return "[" + text + "\n  ]";
}

[[noreturn]] void refuse(std::string_view what) { throw InputError(fmt::format("is damaged: {}", what)); }

// The library would convert one to an integer without looking at its range.
void refuseFractions(const Json& whole) {
  for (std::vector<const Json*> work = {&whole}; !work.empty();) {
    const Json& value = *work.back();
    work.pop_back();
    if (value.is_number_float()) refuse("a number is too large, or is not whole");
    if (!value.is_structured()) continue;
    for (const Json& member : value) work.push_back(&member);
  }
}

template <typename Enum, size_t count>
Enum named(const Json& name, const std::array<std::string_view, count>& names) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) refuse(fmt::format("`{}` means nothing here", name.get<std::string>()));
  return static_cast<Enum>(found - names.begin());
}

SourcePosition positionOf(const Json& spelt) {
  SourcePosition position{spelt.get<std::string>()};
  for (uint32_t* number : {&position.column, &position.line}) {
    const size_t colon = position.file.rfind(':');
    if (colon == std::string::npos) refuse("a position is not FILE:LINE:COLUMN");
    *number = static_cast<uint32_t>(std::strtoul(position.file.c_str() + colon + 1, nullptr, 10));
    position.file.erase(colon);
  }
  return position;
}

Trace::Stretch stretchOf(const Json& entry) {
  Trace::Stretch stretch{entry.at("task"), entry.at("block"), entry.at("threads").at(0), entry.at("threads").at(1)};
  stretch.isStale = entry.contains("misses");
  if (stretch.isStale || entry.contains("choice")) {
    stretch.choice = entry[stretch.isStale ? "misses" : "choice"].get<uint32_t>();
  } else {
    stretch.times = entry.at("times");
  }
  stretch.through = positionOf(entry.at(stretch.choice ? "at" : "through"));
  return stretch;
}

TraceFile contentsOf(const Json& json) {
  using Strings = std::map<std::string, std::string>;
  TraceFile file{json.at("folder"), json.at("arguments").get<std::vector<std::string>>(),
                 json.at("sources").get<Strings>()};
  file.configuration = json.value("configuration", 0U);
  file.architecture = json.value("architecture", "");
  file.release = json.at("written-by");
  Trace& trace = file.trace;
  for (const auto& [name, value] : json.at("parameters").get<Strings>()) trace.parameters.push_back({name, value});
  trace.values = json.at("values").get<Strings>();
  if (const Json& data = json.at("data"); !data.is_null())
    trace.sample = {named<model::Sample::Pattern>(data.at("pattern"), patterns), data.at("scalar"), data.at("seed")};
  for (const Json& entry : json.at("schedule")) trace.schedule.push_back(stretchOf(entry));
  trace.ending = named<Trace::Ending>(json.at("ending"), endings);
  const std::optional<ViolationKind> kind = violationKindNamed(json.at("kind").get<std::string>());
  if (!kind) refuse("its kind of violation is unknown");
  trace.violation = {.kind = *kind, .message = json.at("message")};
  for (const Json& entry : json.at("locations"))
    trace.violation->locations.push_back({positionOf(entry.at("at")), entry.at("thread")});
  return file;
}

}  // namespace

std::string fingerprintOf(std::string_view source) { return hashWithout(source, "\r"); }

std::string toTraceText(const TraceFile& saved, std::string_view version) {
  const TraceFile file = withNames(saved, asUnicode);
  const Trace& trace = file.trace;
  Json parameters = Json::object();
  for (const InputValue& parameter : trace.parameters) parameters[parameter.name] = parameter.value;
  Json data;
  if (const auto& sample = trace.sample)
    data = {{"pattern", patterns.at(raw(sample->pattern))}, {"scalar", sample->scalar}, {"seed", sample->seed}};

  std::string text = "{\n";
  const auto field = [&](std::string_view key, const std::string& value) {
    text += fmt::format("  \"{}\": {},\n", key, value);
  };
  field(formatKey,
        oneLine(std::ranges::any_of(trace.schedule, &Trace::Stretch::isStale) ? formatWithStaleReads : firstFormat));
  field("written-by", oneLine(version));
  field("folder", oneLine(file.folder));
  field("arguments", oneLine(file.arguments));
  if (file.configuration != 0) field("configuration", oneLine(file.configuration));
  if (!file.architecture.empty()) field("architecture", oneLine(file.architecture));
  field("sources", oneLine(file.fingerprints));
  field("parameters", oneLine(parameters));
  field("values", oneLine(trace.values));
  field("data", oneLine(data));
  field("schedule", spell(trace.schedule));
  field("ending", oneLine(endings.at(raw(trace.ending))));
  field("kind", oneLine(nameOf(trace.violation->kind)));
  field("message", oneLine(trace.violation->message));
  field("locations", spell(trace.violation->locations));
  return fmt::format("{}  {}: \"{}\"\n}}\n", text, checksumKey, checksumOf(text));
}

TraceFile fromTraceText(std::string_view text) try {
  if (text.find(formatKey) == std::string_view::npos)
    throw InputError("is not a trace; `verify TARGET --trace FILE` writes one");
  const Json json = Json::parse(text, nullptr, false);
  if (json.is_discarded()) refuse("it is cut short, or is no longer JSON");
  refuseFractions(json);
  if (const int format = json.at(formatKey); format != firstFormat && format != formatWithStaleReads)
    throw InputError(fmt::format("has format {}, and this version of verify reads formats {} and {}", format,
                                 firstFormat, formatWithStaleReads));
  if (json.at("checksum").get<std::string>() != checksumOf(text.substr(0, text.rfind(checksumKey))))
    throw InputError("has been edited: its checksum does not match");
  return withNames(contentsOf(json), asBytes);
} catch (const Json::exception& error) {
  const std::string_view what = error.what();
  refuse(what.substr(what.find(']') + 2));
}

}  // namespace turnstile::report
