// A translation as bytes.
#include "mimsy/language/transfer.h"

#include "mimsy/interrupt.h"
#include "mimsy/language/sql_writer.h"
#include "mimsy/packing/parts.h"

namespace mimsy::language {
namespace {

using packing::append_number;
using packing::ByteReader;
using packing::Bytes;

enum class Tag : uint8_t { kRef, kNumber, kNoValue, kCount, kSpan, kDate, kText, kStock };

// PostgreSQL's limit on columns.
constexpr size_t kMostTerms = 1664;

void require(bool condition) {
  if (!condition) packing::throw_corrupt("a shard's task is malformed");
}

template <class Content>
void write_tagged(Bytes& out, Tag tag, Content content) {
  append_number(out, tag);
  append_number(out, content);
}

void write(Bytes& out, Ref ref) { write_tagged<uint32_t>(out, Tag::kRef, ref.step); }
void write(Bytes& out, double number) { write_tagged(out, Tag::kNumber, number); }
void write(Bytes& out, NoValue /*none*/) { append_number(out, Tag::kNoValue); }
void write(Bytes& out, Date date) { write_tagged(out, Tag::kDate, date.day); }
void write(Bytes& out, CurrentStock /*stock*/) { append_number(out, Tag::kStock); }
void write(Bytes& /*out*/, const Sql& /*sql*/) { throw std::logic_error("SQL stays at home"); }

void write(Bytes& out, Period period) {
  if (const auto* count = std::get_if<int>(&period)) return write_tagged(out, Tag::kCount, *count);
  write_tagged(out, Tag::kSpan, std::get<Span>(period));
}

void write(Bytes& out, const std::string& text) {
  append_number(out, Tag::kText);
  append_key(out, text);
}

void write_terms(Bytes& out, std::span<const Term> terms) {
  append_number<uint16_t>(out, terms.size());
  for (const Term& term : terms) std::visit([&](const auto& form) { write(out, form); }, term);
}

Term read_term(ByteReader& in, std::span<const Ref> steps) {
  switch (in.number<Tag>()) {
    case Tag::kRef: {
      const auto step = in.number<uint32_t>();
      require(step < steps.size());
      return steps[step];
    }
    case Tag::kNumber: {
      const auto number = in.number<double>();
      require(std::isfinite(number));
      return number;
    }
    case Tag::kNoValue: return NoValue{};
    case Tag::kCount: return Period(in.number<int>());
    case Tag::kSpan: return Period(in.number<Span>());
    case Tag::kDate: return Date{std::clamp(in.number<Day>(), kFirstDay - 1, kLastDay + 1)};
    case Tag::kText: return std::string(read_key(in));
    case Tag::kStock: return CurrentStock{};
  }
  packing::throw_corrupt("a shard's task has an unknown term");
}

std::vector<Term> read_terms(ByteReader& in, std::span<const Ref> steps) {
  const size_t count = in.number<uint16_t>();
  require(count <= kMostTerms);
  std::vector<Term> terms;
  while (terms.size() < count) terms.push_back(read_term(in, steps));
  return terms;
}

bool may_run_away(const Step& step) {
  if (step.is_read()) {
    return step.arguments.size() >= 2 && std::holds_alternative<std::string>(step.arguments[1]);
  }
  return step.function == kLent || step.function == kLentLabel ||
         find_operation(step.function, step.arguments.size()) != nullptr;
}

}  // namespace

void write_form(Bytes& out, const Translation& translation) {
  for (const bool flag : {translation.for_each, translation.repeats, translation.summarizes,
                          translation.section.has_value()}) {
    append_flag(out, flag);
  }
  append_number(out, translation.key);
  append_array(out, translation.horizons);
  if (!translation.section) return;
  append_key(out, translation.section->method);
  append_number(out, translation.section->count);
}

Translation read_form(ByteReader& in) {
  Translation translation;
  translation.is_self_contained = true;
  translation.for_each = read_flag(in);
  translation.repeats = read_flag(in);
  translation.summarizes = read_flag(in);
  const bool has_section = read_flag(in);
  translation.key = in.number<KeyKind>();
  require(translation.key >= KeyKind::kNone && translation.key <= KeyKind::kSeries);
  translation.horizons = read_array<Horizon>(in);
  require(translation.horizons.size() <= kMostTerms && !(has_section && translation.summarizes));
  if (has_section) translation.section = {std::string(read_key(in)), in.number<int>()};
  return translation;
}

// The first step, which gives the stocks, goes without saying.
void write_task(Bytes& out, const Translation& form, const Plan& away) {
  write_form(out, form);
  append_number<uint16_t>(out, away.steps.size());
  for (size_t i = 1; i < away.steps.size(); ++i) {
    append_key(out, away.steps[i].function);
    write_terms(out, away.steps[i].arguments);
  }
  write_terms(out, away.columns);
  write_terms(out, std::vector<Term>(away.gates.begin(), away.gates.end()));
  append_number(out, away.gate_dates);
}

Translation read_task(ByteReader& in) {
  Translation task = read_form(in);
  Plan& plan = task.plan;
  plan.stocks = plan.steps.call(kLentStocks, {});
  // A step that took the stocks for an argument would start a second pass.
  std::vector<Ref> steps{plan.steps.call(kLentLabel, {CurrentStock{}})};
  for (const size_t count = in.number<uint16_t>(); steps.size() < count;) {
    check_interrupt();
    const std::string_view function = read_key(in);
    const Step& step =
        plan.steps[steps.emplace_back(plan.steps.call(function, read_terms(in, steps))).step];
    require(may_run_away(step));
    if (step.is_read()) task.uses.properties.insert(std::get<std::string>(step.arguments[1]));
  }
  plan.columns = read_terms(in, steps);
  require(!plan.columns.empty());
  for (const Term& gate : read_terms(in, steps)) {
    require(std::holds_alternative<Ref>(gate));
    plan.gates.push_back(std::get<Ref>(gate));
  }
  plan.gate_dates = read_range(in);
  task.sql = write_sql(plan);
  return task;
}

}  // namespace mimsy::language
