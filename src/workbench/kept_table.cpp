// A report as the page's table shows it.
#include "mimsy/workbench/kept_table.h"

#include <algorithm>
#include <unordered_map>

#include "mimsy/text.h"
#include "mimsy/workbench/rows.h"

namespace mimsy::workbench {
namespace {

constexpr size_t kSampleRows = 400;

// Rows with no key come last either way, and ties stay in the query's order.
template <class KeyOf>
std::vector<uint32_t> places_by(size_t rows, bool is_descending, KeyOf key_of) {
  std::vector<std::pair<typename std::invoke_result_t<KeyOf, size_t>::value_type, uint32_t>> keyed;
  std::vector<uint32_t> places;
  for (uint32_t row = 0; row < rows; ++row) {
    if (const auto key = key_of(row)) {
      keyed.emplace_back(*key, row);
    } else {
      places.push_back(row);
    }
  }
  std::ranges::stable_sort(keyed, [&](const auto& a, const auto& b) {
    return is_descending ? b.first < a.first : a.first < b.first;
  });
  places.insert(places.begin(), keyed.size(), 0);
  std::ranges::transform(keyed, places.begin(), [](const auto& item) { return item.second; });
  return places;
}

}  // namespace

KeptTable::KeptTable(const client::Question& question, std::string_view report,
                     client::Session& session, Reply& reply)
    : style_(question.style_of(session, report)), file_([&](size_t rows) {
        reply.send({{"progress", rows}});
      }) {
  session.run(question.sql_of(report), question.request, file_);
  choose_columns(report != "rows");
}

void KeptTable::choose_columns(bool leaves_out_idle) {
  const std::vector<client::Column>& columns = file_.columns();
  const size_t first_factor = columns.size() - style_.percent_factors.size();
  for (size_t i = 0; i < columns.size(); ++i) {
    shown_.push_back(
        {columns[i], i, i < first_factor ? 0 : style_.percent_factors[i - first_factor]});
  }
  if (!style_.stock_names.empty())
    shown_.insert(shown_.begin() + 1, {{"name", client::Column::Type::kText}, 0, 0, true});
  std::erase_if(shown_, [&](const Shown& column) {
    client::Cell usual = column.name == "step" ? "0" : column.name == "sample" ? "all" : "{}";
    // The query names its only attribute, which would push the statistics out of view.
    if (column.name == "attribute" && file_.size() > 1) usual = cell(0, column);
    for (size_t row = 0; row < file_.size(); ++row) {
      const client::Cell text = cell(row, column);
      if ((!leaves_out_idle && !column.is_name) || (text && text != usual)) return false;
    }
    return file_.size() != 0;
  });
  // A summary's mean says little without its baseline, which would otherwise be out of view.
  const auto mean = std::ranges::find(shown_, "mean", &Shown::name);
  if (leaves_out_idle && mean != shown_.end() && shown_.back().name == "baseline")
    std::rotate(mean + 1, shown_.end() - 1, shown_.end());
}

bool KeptTable::shows(std::string_view column) const {
  return std::ranges::count(shown_, column, &Shown::name) != 0;
}

client::Cell KeptTable::cell(size_t row, const Shown& column) const {
  const client::Cell text = file_.cell(row, column.source);
  if (!column.is_name) return text;
  const auto found = style_.stock_names.find(text.value_or(""));
  return found == style_.stock_names.end() ? client::Cell() : found->second;
}

Json KeptTable::json_of(size_t row) const {
  Json::array_t cells;
  for (const Shown& column : shown_) {
    const client::Cell text = cell(row, column);
    cells.push_back(text ? Json(*text) : Json());
  }
  return cells;
}

// Numbers are shown with equal decimals, so it is their whole parts that count.
size_t KeptTable::widest_row(const Shown& column) const {
  std::pair<size_t, size_t> widest;
  for (size_t row = 0; row < file_.size(); ++row) {
    const std::string_view text = cell(row, column).value_or("");
    const size_t width = column.is_number() ? std::min(text.find('.'), text.size()) : text.size();
    widest = std::max(widest, {width, row});
  }
  return widest.second;
}

Json KeptTable::outline() const {
  Json::array_t columns;
  Json::array_t sample;
  for (const Shown& column : shown_) {
    columns.push_back({{"name", column.name},
                       {"type", type_name(column)},
                       {"percentFactor", column.percent_factor}});
    if (file_.size() != 0) sample.push_back(json_of(widest_row(column)));
  }
  for (size_t row = 0; row < file_.size(); row += file_.size() / kSampleRows + 1)
    sample.push_back(json_of(row));
  return {{"columns", columns}, {"count", file_.size()}, {"sample", sample}};
}

KeptTable::Places KeptTable::sorted(const Shown& column, bool is_descending) const {
  if (column.is_number()) {
    return places_by(file_.size(), is_descending,
                     [&](size_t row) { return parse_double(cell(row, column).value_or("")); });
  }
  if (!is_in_list(column.name, "key parameters"))
    return places_by(file_.size(), is_descending, [&](size_t row) { return cell(row, column); });
  // These come in their own order, in which 2 is before 10, and March before April.
  std::unordered_map<std::string_view, size_t> firsts;
  return places_by(file_.size(), is_descending, [&](size_t row) {
    const client::Cell text = cell(row, column);
    return text ? std::optional(firsts.try_emplace(*text, row).first->second) : std::nullopt;
  });
}

std::shared_ptr<const KeptTable::Places> KeptTable::places_in(Order order) {
  if (!order.column) return nullptr;
  const std::lock_guard lock(mutex_);
  if (order != order_)
    places_ = std::make_shared<Places>(sorted(shown_.at(*order.column), order.is_descending));
  order_ = order;
  return places_;
}

Json KeptTable::rows(Order order, size_t first, size_t count) {
  const std::shared_ptr<const Places> places = places_in(order);
  Json::array_t rows;
  for (size_t i = first; i < file_.size() && rows.size() < count; ++i)
    rows.push_back(json_of(places ? (*places)[i] : i));
  return rows;
}

void KeptTable::write(Order order, client::RowSink& sink) {
  const std::shared_ptr<const Places> places = places_in(order);
  sink.begin(file_.columns());
  for (size_t i = 0; i < file_.size(); ++i) sink.add(file_.row(places ? (*places)[i] : i));
  sink.end();
}

client::FetchedRows KeptTable::fetched() const {
  client::FetchedRows rows(file_.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const client::Cell& text : file_.row(i)) rows[i].emplace_back(text.value_or(""));
  }
  return rows;
}

}  // namespace mimsy::workbench
