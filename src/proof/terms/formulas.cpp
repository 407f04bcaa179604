#include "proof/terms/formulas.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <set>
#include <string>

#include "proof/tuning.h"
#include "prover/terms/folding.h"
#include "prover/terms/restatement.h"

namespace turnstile::proof {

using prover::Form;
using prover::indexOf;
using prover::Node;

Term Formulas::number(unsigned width, uint64_t bits) {
  return terms_.constant(prover::bitsSort(width), static_cast<int64_t>(bits));
}

Term Formulas::variable(unsigned width, Dependence dependence, uint64_t highest) {
  const Term term = input(width, "#" + std::to_string(terms_.size()));
  ownDependences_[term] = dependence;
  if (highest < prover::maskOf(width))
    limits_[term] = prover::valuesBetween(0, highest, prover::bitsSort(width), Signedness::Unsigned);
  return term;
}

Function Formulas::declare(unsigned width, uint64_t highest) {
  functions_.push_back({width, highest});
  return Function{static_cast<uint32_t>(functions_.size() - 1)};
}

Function Formulas::declareTable(std::map<uint64_t, Term> entries, std::vector<Term> parameters) {
  uint64_t highest = 0;
  for (const auto& [key, entry] : entries) highest = std::max(highest, highestOf(entry));
  const Function table = declare(widthOf(entries.begin()->second), highest);
  const Term anywhere = variable(64, onPartner);
  parameters.insert(parameters.begin(), anywhere);
  const Term example = apply(table, std::move(parameters));
  Term fact = truth(true);
  for (const auto& [key, entry] : entries) fact = both(fact, implies(is(anywhere, key), equal(example, entry)));
  define(example, fact);
  functions_.back().entries = std::move(entries);
  return table;
}

Term Formulas::apply(Function function, std::vector<Term> arguments) {
  const auto [entry, isNew] = applications_.try_emplace({function, std::move(arguments)});
  if (!isNew) return entry->second;
  if (const Declaration& table = functions_[static_cast<size_t>(function)]; !table.entries.empty()) {
    const std::optional<uint64_t> key = valueOf(entry->first.arguments.front());
    if (key && table.entries.contains(*key))
      return entry->second = atArgumentsOf(table.example, entry->first.arguments, table.entries.at(*key));
  }
  Dependence dependence = 0;
  for (const Term argument : entry->first.arguments) dependence |= dependenceOf(argument);
  const Declaration& declared = functions_[static_cast<size_t>(function)];
  entry->second = variable(declared.width, dependence, declared.highest);
  applied_[entry->second] = &entry->first;
  return entry->second;
}

const Application* Formulas::applicationOf(Term variable) const {
  const auto found = applied_.find(variable);
  return found == applied_.end() ? nullptr : found->second;
}

bool Formulas::isLookup(Term variable) const {
  const Application* applied = applicationOf(variable);
  return applied != nullptr && !functions_[static_cast<size_t>(applied->function)].entries.empty();
}

void Formulas::define(Term application, Term fact) {
  Declaration& declared = functions_[static_cast<size_t>(applicationOf(application)->function)];
  declared.example = application;
  declared.fact = fact;
}

Term Formulas::definitionOf(Term application) {
  const Application& applied = *applicationOf(application);
  const Declaration& declared = functions_[static_cast<size_t>(applied.function)];
  return declared.example == noTerm ? truth(true) : atArgumentsOf(declared.example, applied.arguments, declared.fact);
}

Term Formulas::atArgumentsOf(Term example, const std::vector<Term>& arguments, Term term) {
  Renaming renaming;
  for (size_t i = 0; i < arguments.size(); ++i) rename(renaming, applicationOf(example)->arguments[i], arguments[i]);
  return substitute(term, renaming);
}

// A product that cannot overflow, divided by one of its factors. OpenCL gets the number of its groups so.
std::optional<Term> Formulas::cancelled(Operator op, Term left, Term right) {
  const Node product = terms_[left];
  if ((op != Operator::DivideUnsigned && op != Operator::RemainderUnsigned) || !product.is(Operator::Multiply) ||
      (product.left() != right && product.right() != right) || rangeOf(right, Signedness::Unsigned).low == 0)
    return std::nullopt;
  const Term other = product.left() == right ? product.right() : product.left();
  if (highestOf(other) > prover::maskOf(widthOf(left)) / highestOf(right)) return std::nullopt;
  return op == Operator::DivideUnsigned ? other : number(widthOf(left), 0);
}

// Constants go outermost, so that neighbouring addresses have one symbolic part.
Term Formulas::reorderedSum(Operator op, Term left, Term right) {
  const auto [first, firstConstant] = split(left);
  const auto [second, secondConstant] = split(right);
  if (first == noTerm || second == noTerm) return build_.binary(op, left, right);
  const uint64_t constant = op == Operator::Add ? firstConstant + secondConstant : firstConstant - secondConstant;
  return build_.binary(Operator::Add, build_.binary(op, first, second), number(widthOf(left), constant));
}

Term Formulas::binary(Operator op, Term left, Term right) {
  if (op == Operator::Add || op == Operator::Subtract) return settle(reorderedSum(op, left, right));
  if (const std::optional<Term> result = cancelled(op, left, right)) return *result;
  const unsigned width = widthOf(left);
  // C's `(a < b) & (c < d)` is a condition, though its operands are numbers.
  if (width > 1 && (op == Operator::And || op == Operator::Or) && highestOf(left) == 1 && highestOf(right) == 1 &&
      !valueOf(left) && !valueOf(right))
    return resize(binary(op, no(is(left, 0)), no(is(right, 0))), width);
  const std::optional<uint64_t> constant = valueOf(right);
  if (const Node node = terms_[left];
      op == Operator::Equal && constant == 0 && node.form == Form::Convert && widthOf(node.left()) == 1)
    return no(node.left());
  if (op == Operator::ShiftLeft && constant && *constant < width) return times(left, uint64_t{1} << *constant);
  if (op == Operator::Multiply && valueOf(left) && !constant) return binary(op, right, left);
  if (const auto [part, added] = split(left); op == Operator::Multiply && constant && part != noTerm && added != 0)
    return add(times(part, *constant), number(width, added * *constant));
  return settle(build_.binary(op, left, right));
}

Term Formulas::atMost(Term term, uint64_t highest) {
  return highest >= prover::maskOf(widthOf(term)) ? truth(true) : below(term, number(widthOf(term), highest + 1));
}

Term Formulas::all(std::initializer_list<Term> conditions) {
  return std::accumulate(conditions.begin(), conditions.end(), truth(true), std::bind_front(&Formulas::both, this));
}

Term Formulas::overlap(Term first, uint32_t firstSize, Term second, uint32_t secondSize) {
  if (firstSize == secondSize && isAligned(first, firstSize) && isAligned(second, firstSize))
    return equal(first, second);
  return below(add(subtract(first, second), word(firstSize - 1)), word(uint64_t{firstSize} + secondSize - 1));
}

bool Formulas::isAligned(Term offset, uint32_t size) {
  return std::has_single_bit(size) && trailingZerosOf(offset) >= static_cast<unsigned>(std::countr_zero(size));
}

Term Formulas::resize(Term term, unsigned width, Signedness signedness) {
  const unsigned from = widthOf(term);
  if (from == width) return term;
  const Node node = terms_[term];
  if (width < from && node.form == Form::Select && !casesOf(term).empty())
    return select(node.slots[0], resize(node.slots[1], width), resize(node.slots[2], width));
  if (const auto [part, added] = split(term); width > from && part != noTerm && added != 0) {
    const Range range = rangeOf(part, signedness);
    const Range span = prover::spanOf(node.sort, signedness);
    const int64_t step = prover::signExtend(added, from);
    if (range.low + step >= span.low && range.high + step <= span.high)
      return add(resize(part, width, signedness), number(width, static_cast<uint64_t>(step)));
  }
  if (width > from && rangeOf(term, signedness).low >= 0) signedness = Signedness::Unsigned;
  return build_.convert(term, prover::bitsSort(width), signedness);
}

Term Formulas::fitTo(Term variable, Term term) {
  return select(atMost(term, highestOf(variable)), resize(term, widthOf(variable)), number(widthOf(variable), 0));
}

std::optional<Term> Formulas::meaningOf(Term application) {
  const Application* applied = applicationOf(application);
  const auto known = applied == nullptr ? floatOperations_.end() : floatOperations_.find(applied->function);
  if (known == floatOperations_.end()) return std::nullopt;
  prover::Node operation = known->second;
  std::ranges::copy(applied->arguments, operation.slots.begin());
  prover::TermBuilder build(terms_);
  return build.binary(Operator::Equal, application, build.ofFloats(operation));
}

Term Formulas::settle(Term term) {
  if (terms_.isConstant(term)) return term;
  const Range range = rangeOf(term, Signedness::Unsigned);
  return range.isPoint() ? number(widthOf(term), static_cast<uint64_t>(range.low)) : term;
}

std::optional<uint64_t> Formulas::valueOf(Term term) const {
  const Node node = terms_[term];
  return node.form == Form::Small ? std::optional(static_cast<uint64_t>(node.value())) : std::nullopt;
}

Range Formulas::rangeOf(Term term, Signedness signedness) {
  ranges_.resize(terms_.size());
  const auto isKnown = [&](Term part) { return ranges_[indexOf(part)].has_value(); };
  const auto known = [&](Term part) { return ranges_[indexOf(part)].value_or(Range{}); };
  const auto visit = [&](Term part, const Node& node) {
    std::array<Range, 3> operands;
    std::ranges::transform(node.operands(), operands.begin(), known);
    Range range = prover::rangeOf(terms_, part, operands);
    for (const auto* sets : {&limits_, &assumed_}) {
      const auto set = sets->find(part);
      if (set == sets->end()) continue;
      const prover::ValueSet left = set->second.intersect(prover::ValueSet::of(range, node.sort));
      if (!left.isEmpty()) range = left.hull(node.sort);
    }
    ranges_[indexOf(part)] = range;
  };
  if (!isKnown(term)) terms_.walk(term, isKnown, visit);
  return prover::readAs(known(term), terms_.sortOf(term), signedness);
}

Dependence Formulas::dependenceOf(Term term) {
  while (dependences_.size() <= indexOf(term)) {
    const Term next{static_cast<uint32_t>(dependences_.size())};
    const Node node = terms_[next];
    const auto own = node.form == Form::Variable ? ownDependences_.find(next) : ownDependences_.end();
    Dependence dependence = own == ownDependences_.end() ? 0 : own->second;
    for (const Term operand : node.operands()) dependence |= dependences_[indexOf(operand)];
    dependences_.push_back(dependence);
  }
  return dependences_[indexOf(term)];
}

unsigned Formulas::trailingZerosOf(Term term) {
  while (trailingZeros_.size() <= indexOf(term)) {
    const Node node = terms_[Term{static_cast<uint32_t>(trailingZeros_.size())}];
    const auto of = [&](size_t slot) -> unsigned { return trailingZeros_[indexOf(node.slots[slot])]; };
    unsigned zeros = 0;
    if (node.form == Form::Small) zeros = std::countr_zero(static_cast<uint64_t>(node.value()));
    if (node.form == Form::Convert || (node.form == Form::Extract && node.detail() == 0)) zeros = of(0);
    if (node.form == Form::Select) zeros = std::min(of(1), of(2));
    if (node.is(Operator::Add) || node.is(Operator::Subtract)) zeros = std::min(of(0), of(1));
    if (node.is(Operator::Multiply)) zeros = std::min(of(0) + of(1), 64U);
    if (node.is(Operator::And)) zeros = std::max(of(0), of(1));
    trailingZeros_.push_back(static_cast<uint8_t>(zeros));
  }
  return trailingZeros_[indexOf(term)];
}

std::pair<Term, uint64_t> Formulas::split(Term term) const {
  if (const auto constant = valueOf(term)) return {noTerm, *constant};
  const Node node = terms_[term];
  const auto added = node.is(Operator::Add) ? valueOf(node.right()) : std::nullopt;
  return added ? std::pair(node.left(), *added) : std::pair(term, uint64_t{0});
}

std::vector<Term> Formulas::conjunctsOf(Term condition) {
  if (const auto known = conjuncts_.find(condition); known != conjuncts_.end()) return known->second;
  const Node node = terms_[condition];
  std::vector<Term> found;
  if (node.is(Operator::And)) {
    std::ranges::set_union(conjunctsOf(node.left()), conjunctsOf(node.right()), std::back_inserter(found));
  } else {
    if (node.is(Operator::Or))
      std::ranges::set_intersection(conjunctsOf(node.left()), conjunctsOf(node.right()), std::back_inserter(found));
    found.push_back(condition);
  }
  return conjuncts_[condition] = found;
}

std::vector<uint64_t> Formulas::casesOf(Term term) const {
  std::set<uint64_t> cases;
  std::vector<Term> pending{term};
  for (size_t visits = 0; !pending.empty(); ++visits) {
    const Node node = terms_[pending.back()];
    pending.pop_back();
    if (visits == tuning::maxSelectsVisited || (node.form != Form::Small && node.form != Form::Select)) return {};
    if (node.form == Form::Small) cases.insert(static_cast<uint64_t>(node.value()));
    if (node.form == Form::Select) pending.insert(pending.end(), {node.slots[1], node.slots[2]});
  }
  return {cases.begin(), cases.end()};
}

void Formulas::rename(Renaming& renaming, Term variable, Term replacement) {
  if (variable == replacement) return;
  renaming.results[variable] = replacement;
  renaming.affects |= dependenceOf(variable);
}

Term Formulas::renameApart(Renaming& renaming, Term old) {
  const Term copy = valueOf(old) ? old : variable(widthOf(old), dependenceOf(old), highestOf(old));
  rename(renaming, old, copy);
  return copy;
}

Term Formulas::substitute(Term term, Term variable, Term replacement) {
  Renaming renaming;
  rename(renaming, variable, replacement);
  return substitute(term, renaming);
}

std::vector<Term> Formulas::partsOf(Term term) const {
  const Node node = terms_[term];
  if (const Application* applied = node.form == Form::Variable ? applicationOf(term) : nullptr)
    return applied->arguments;
  return {node.operands().begin(), node.operands().end()};
}

Term Formulas::rebuild(Term term, const std::vector<Term>& parts) {
  const Node node = terms_[term];
  switch (node.form) {
    case Form::Binary: return binary(node.op, parts[0], parts[1]);
    case Form::Select: return select(parts[0], parts[1], parts[2]);
    case Form::Convert: return resize(parts[0], node.sort.width, node.signedness());
    case Form::Extract: return extract(parts[0], node.detail(), node.sort.width);
    case Form::Concatenate: return concatenate(parts[0], parts[1]);
    default: return parts.empty() ? term : apply(applicationOf(term)->function, parts);
  }
}

Term Formulas::substitute(Term term, Renaming& renaming) {
  const auto resultOf = [&](Term part) {
    if (!dependsOn(part, renaming.affects)) return part;
    const auto found = renaming.results.find(part);
    return found == renaming.results.end() ? noTerm : found->second;
  };
  for (std::vector<Term> pending{term}; !pending.empty();) {
    const Term next = pending.back();
    if (resultOf(next) == noTerm) {
      std::vector<Term> parts = partsOf(next);
      for (Term& part : parts) {
        const Term result = resultOf(part);
        if (result == noTerm) pending.push_back(part);
        part = result;
      }
      if (pending.back() != next) continue;
      renaming.results[next] = rebuild(next, parts);
    }
    pending.pop_back();
  }
  return resultOf(term);
}

bool Formulas::assume(Term condition) {
  if (valueOf(condition)) return isTrue(condition);
  premises_.push_back(condition);
  for (const Term conjunct : conjunctsOf(condition)) {
    const prover::Fact fact = prover::restate(terms_, prover::factThat(conjunct));
    const auto [entry, isNew] = assumed_.try_emplace(fact.term, fact.values);
    if (!isNew) entry->second = entry->second.intersect(fact.values);
    if (entry->second.isEmpty()) return false;
  }
  ranges_.clear();
  return true;
}

const prover::ValueSet* Formulas::limitsOf(Term variable) const {
  const auto found = limits_.find(variable);
  return found == limits_.end() ? nullptr : &found->second;
}

}  // namespace turnstile::proof
