// Puts together an answer from the shards' parts of it.
#include "mimsy/shards/gathering.h"

#include "mimsy/language/sql_writer.h"
#include "mimsy/packing/parts.h"

namespace mimsy::shards {
namespace {

using namespace postgres;

constexpr size_t kRoundGrowth = 16;
constexpr size_t kMostInRound = 65536;

SectionResult gather_section(const language::Plan& plan, language::Ref step,
                             const Database& database, Source& source) {
  const auto [pass, call] = language::pass_for(plan, step);
  const SectionMethod& method = section_method_named(call.method);
  const std::unique_ptr<Section> section = make_section(method, call.count);
  language::Translation form;
  form.section = call;
  Dispatch dispatch(form, pass, database, source);
  dispatch.finish([&](packing::ByteView record) {
    if (method.merges) return section->merge(record);
    packing::ByteReader in(record);
    const std::string_view key = read_key(in);
    section->add(key, packing::read_packed(in));
  });
  dispatch.close();
  return result_of(section.get());
}

}  // namespace

std::list<NamedSection> gather_sections(language::Plan& plan, const Database& database,
                                        Source& source) {
  std::list<NamedSection> sections;
  for (const language::Ref step : language::sections_of(plan)) {
    const NamedSection& made = sections.emplace_back(gather_section(plan, step, database, source));
    language::settle_section(plan, step, made.handle());
  }
  return sections;
}

Gathering::Gathering(language::Translation& translation, const Database& database, Source& source)
    : attributes_(translation.attributes.size()),
      sections_(gather_sections(translation.plan, database, source)) {
  const language::Plan& plan = translation.plan;
  if (plan.stocks) {
    dispatch_.emplace(translation, plan, database, source);
  } else {
    translation.sql = language::write_sql(plan);
  }
}

bool Gathering::start_round() {
  replies_ = std::vector<Replies>(dispatch_->places());
  next_stock_ = 0;
  stocks_ = dispatch_->round(round_size_, [&](size_t place, packing::ByteView record) {
    replies_[place].later.push(record);
  });
  round_size_ = std::min(round_size_ * kRoundGrowth, kMostInRound);
  return !stocks_.empty();
}

bool Gathering::next(RowBlock& block, bool wants_all) {
  if (wants_all) round_size_ = kMostInRound;
  for (; next_stock_ < stocks_.size() || start_round(); ++next_stock_) {
    check_for_interrupts();
    const auto& [symbol, place] = stocks_[next_stock_];
    auto& [later, next] = replies_[place];
    if (!next && !later.empty()) later.pop(next.emplace());
    if (!next || next->symbol != symbol) continue;
    block = std::move(*next);
    next.reset();
    if (block.values.size() != attributes_) packing::throw_corrupt("some rows lack an attribute");
    return true;
  }
  return false;
}

void Gathering::add_to(Summary& summary) {
  dispatch_->finish([&](packing::ByteView record) { summary.merge(record); });
}

void Gathering::close() {
  if (dispatch_) dispatch_->close();
}

}  // namespace mimsy::shards
