// Makes rows or a total from each stock's series.
#include "mimsy/executor/evaluation.h"

#include "mimsy/executor/database_of_call.h"
#include "mimsy/pg/datums.h"

namespace mimsy::postgres {
namespace {

// On a shard the SQL is written from what anyone may have sent.
[[noreturn]] void throw_misfit() {
  throw Error(sqlstate::kTypeMismatch, "a plan does not give the columns that it should");
}

// A letter for each column: t for text, s for a series, v for that or a number, and ? for anything.
// The last stands for any more.
std::string letters_for(const language::Translation& translation) {
  if (translation.section) return "ts";
  if (translation.summarizes) return translation.key == KeyKind::kSeries ? "ssss?" : "tsss?";
  return std::string(translation.for_each ? "t" : "") + (translation.repeats ? "ss?" : "sv");
}

void fill_block(RowBlock& block, const Days& days, std::span<const TypedDatum> attributes) {
  block.dates = days.list();
  block.values.clear();
  for (const TypedDatum attribute : attributes) {
    block.values.push_back(attribute.type == FLOAT8OID
                               ? Values(days.size(), DatumGetFloat8(attribute.value))
                               : whole_value(attribute.value)->series().spread_over(days));
  }
}

StockEvents events_in(std::span<const TypedDatum> columns, KeyKind key) {
  enum { kKey, kAllowed, kEvents, kAnchor, kAttributes };
  StockEvents stock{whole_value(columns[kEvents].value)->condition().holds,
                    whole_value(columns[kAllowed].value)->condition().holds,
                    whole_value(columns[kAnchor].value)->days(),
                    attributes_of(columns.subspan(kAttributes), columns[kEvents].type),
                    {},
                    {}};
  if (key == KeyKind::kSeries) stock.key = whole_value(columns[kKey].value)->series();
  if (key == KeyKind::kLabel && columns[kKey].value != 0) {
    stock.label = text_view(columns[kKey].value);
  }
  return stock;
}

}  // namespace

Evaluation::Evaluation(const language::Translation& translation, const Database& database)
    : translation_(translation), cursor_(translation.sql) {
  serve_calls_in(cursor_, database);
  const std::string letters = letters_for(translation);
  const Oid series = series_type();
  if (cursor_.columns()->natts < std::ssize(letters)) throw_misfit();
  for (int i = 0; i < cursor_.columns()->natts; ++i) {
    const char letter = letters[std::min<size_t>(i, letters.size() - 1)];
    const Oid type = TupleDescAttr(cursor_.columns(), i)->atttypid;
    columns_.push_back({0, type});
    if (letter != '?' && type != (letter == 't' ? TEXTOID : series) &&
        (letter != 'v' || type != FLOAT8OID)) {
      throw_misfit();
    }
  }
}

bool Evaluation::next_stock(Share& share) {
  // Other SQL could have lists of stocks of its own.
  Share* shared = translation_.is_self_contained ? &share : nullptr;
  const TupleTableSlot* row = cursor_.next(shared);
  if (row == nullptr) return false;
  const bool has_label =
      translation_.section || (translation_.summarizes && translation_.key == KeyKind::kLabel);
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (row->tts_isnull[i] && (i != 0 || !has_label)) throw_misfit();
    columns_[i].value = row->tts_isnull[i] ? 0 : row->tts_values[i];
  }
  return true;
}

bool Evaluation::next(RowBlock& block, Share& share) {
  block.dates.clear();
  if (repeat_ == nullptr && !next_stock(share)) return false;
  const std::span columns = std::span(columns_).subspan(translation_.for_each ? 1 : 0);
  if (repeat_ == nullptr) {
    const Days days = whole_value(columns.front().value)->condition().holds;
    if (days.empty()) return true;
    if (translation_.repeats) {
      repeat_ = repeat_of(columns);
    } else {
      fill_block(block, days, columns.subspan(1));
    }
  }
  if (repeat_ != nullptr && !repeat_->next(block)) repeat_.reset();
  if (translation_.for_each) block.symbol = text_view(columns_.front().value);
  return true;
}

void Evaluation::add_to(Summary& summary, Share& share) {
  while (next_stock(share)) {
    share.add_up_in(&summary);
    summary.add(events_in(columns_, translation_.key));
  }
  share.end_pass();
}

void Evaluation::add_to(Section& section, Share& share) {
  share.add_up_in(&section);
  for_each_series(share, std::bind_front(&Section::add, &section));
  share.end_pass();
}

void Evaluation::for_each_series(
    Share& share, const std::function<void(std::string_view key, const Series&)>& visit) {
  while (next_stock(share)) {
    if (columns_[0].value == 0) continue;
    visit(text_view(columns_[0].value), whole_value(columns_[1].value)->series());
  }
}

}  // namespace mimsy::postgres
