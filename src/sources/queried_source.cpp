// A source that is read with SQL, so that views, partitions, foreign tables, privileges and row
// security all work as they do for any query.
//
// It asks for symbols one at a time, which an index makes cheap. Once that has cost as much as a
// whole scan would, or when all symbols are wanted, it scans once and keeps the rows.
#include <charconv>
#include <list>
#include <numeric>
#include <set>

#include "mimsy/language/sql_text.h"
#include "mimsy/memory.h"
#include "mimsy/packing/rows_by_symbol.h"
#include "mimsy/pg/cursor.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"
#include "mimsy/pg/spill.h"
#include "mimsy/sources/opening.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using packing::Rows;

// An index cannot ignore case, so it is asked for every spelling of a name with so few letters.
constexpr size_t kMostLettersToVary = 6;

// Costs are guesses for some foreign tables, and a few symbols must not fetch the whole of one.
constexpr size_t kFreeLookups = 3;

// Empty if there are too many.
std::vector<std::string> all_spellings(std::string_view name) {
  if (std::cmp_greater(std::ranges::count_if(name, is_letter), kMostLettersToVary)) return {};
  std::vector<std::string> spellings{std::string(name)};
  for (size_t at = 0; at < name.size(); ++at) {
    for (size_t i = 0, count = is_letter(name[at]) ? spellings.size() : 0; i < count; ++i) {
      spellings.emplace_back(std::string(spellings[i]))[at] ^= 'a' - 'A';
    }
  }
  return sorted_unique(std::move(spellings));
}

bool is_integer(std::string_view text) {
  int64 number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::to_string(number) == text;
}

// A restore may refresh a materialized view that asks Mimsy before it refreshes one that is a
// source. So one that has no rows yet is read through its query.
std::string from_item(Relation table) {
  if (RelationIsPopulated(table)) return qualified_name(table->rd_id);
  const std::string_view query = call([&] {
    return TextDatumGetCString(DirectFunctionCall1(pg_get_viewdef, ObjectIdGetDatum(table->rd_id)));
  });
  return fmt::format("({}) AS source", query.substr(0, query.rfind(';')));
}

// Errors name the table that is being read. A view may itself ask Mimsy, and is then left out of
// its own sources.
class BeingRead {
 public:
  explicit BeingRead(Oid table)
      : table_(table), context_("reading source " + qualified_name(table)) {
    tables_.insert(table);
  }
  BeingRead(const BeingRead&) = delete;
  ~BeingRead() { tables_.erase(table_); }

  static bool is(Oid table) { return tables_.contains(table); }

 private:
  static inline std::set<Oid> tables_;
  Oid table_;
  ErrorContext context_;
};

class QueriedSource final : public Source {
 public:
  QueriedSource(Relation table, SourceShape described)
      : Source(std::move(described), SIZE_MAX),
        symbol_type_(call([&] {
          return getBaseType(TupleDescAttr(RelationGetDescr(table), shape().symbol - 1)->atttypid);
        })),
        is_plain_table_(table->rd_rel->relkind == RELKIND_RELATION &&
                        !table->rd_rel->relhassubclass),
        from_(from_item(table)),
        looked_up_(all_properties()) {}

  // Planning a scan locks a view's tables, and a table's partitions.
  void lock() override {
    if (is_plain_table_ || BeingRead::is(shape().table)) return;
    const BeingRead reading(shape().table);
    scan_cost();
  }

  std::optional<std::vector<std::string>> look_up(std::string_view name) override {
    if (BeingRead::is(shape().table)) return {};
    std::vector<std::string> names = all_spellings(name);
    const Load& load = load_for(name, {});
    if (names.empty())
      names = load.rows.contains(name) ? std::vector{std::string(name)} : symbols();
    const Load& widest = scans_.empty() ? load : scans_.front();
    std::erase_if(names, [&](const std::string& other) {
      return !same_word(other, name) || !widest.rows.contains(other);
    });
    return names;
  }

  std::vector<std::string> list_symbols() override {
    if (BeingRead::is(shape().table)) return {};
    return scan_with({}).rows.symbols();
  }

  Days days_of(std::string_view symbol) override {
    if (BeingRead::is(shape().table)) return {};
    const Rows& rows = sorted_rows(load_for(symbol, {}), symbol);
    return rows.day_set();
  }

  std::optional<PartialSeries> read(std::string_view symbol, size_t property,
                                    Focus /*focus*/) override {
    if (BeingRead::is(shape().table)) return {};
    const Load& load = load_for(symbol, property);
    const Rows& rows = sorted_rows(load, symbol);
    if (rows.empty()) return {};
    const size_t column = *position_in(load.properties, property);
    return PartialSeries{series_in(rows, column), {}};
  }

  void expect(size_t property) override { expected_.insert(property); }

  std::optional<SourceQueries> queries() override {
    if (queries_.runs == 0) queries_.sql = select({expected_.begin(), expected_.end()});
    return queries_;
  }

 private:
  struct Load {
    explicit Load(std::vector<size_t> columns)
        : properties(std::move(columns)), rows(properties.size(), make_spill()) {}

    std::vector<size_t> properties;
    packing::RowsBySymbol rows;
  };

  static bool is_too_large(const Load& load) {
    const size_t bytes = load.rows.bytes_in_memory();
    return should_spill(bytes) || bytes > memory_account.left() / 4;
  }

  std::vector<size_t> all_properties() const {
    std::vector<size_t> properties(shape().properties.size());
    std::iota(properties.begin(), properties.end(), 0);
    return properties;
  }

  const Load& load_for(std::string_view symbol, std::optional<size_t> property) {
    if (asked_.contains(symbol)) return looked_up_;
    if (!scans_.empty() || (lookups_ >= kFreeLookups && lookup_cost_ >= scan_cost()))
      return scan_with(property);
    std::vector<std::string> names = all_spellings(symbol);
    if (names.empty()) names.emplace_back(symbol);
    lookup_cost_ += fetch(looked_up_, names);
    ++lookups_;
    asked_.insert(names.begin(), names.end());
    return looked_up_;
  }

  const Load& scan_with(std::optional<size_t> property) {
    for (const Load& scan : scans_) {
      if (!property || std::ranges::count(scan.properties, *property) != 0) return scan;
    }
    if (property) expect(*property);
    std::list<Load> scan;
    scan.emplace_back(std::vector(expected_.begin(), expected_.end()));
    fetch(scan.back(), {});
    expected_.clear();
    scans_.splice(scans_.end(), scan);
    return scans_.back();
  }

  double scan_cost() {
    if (!scan_cost_) {
      Cursor cursor(select(looked_up_.properties));
      scan_cost_ = cursor.cost();
      cursor.close();
    }
    return *scan_cost_;
  }

  std::string column_name(AttrNumber column) const {
    return call([&] { return get_attname(shape().table, column, false); });
  }

  std::string cast(AttrNumber column, std::string_view type) const {
    return fmt::format("CAST({} AS pg_catalog.{})", quote_name(column_name(column)), type);
  }

  std::string select(const std::vector<size_t>& properties) const {
    std::vector<std::string> columns{cast(shape().symbol, "text"), cast(shape().date, "date")};
    for (const size_t property : properties) {
      columns.push_back(cast(shape().properties[property].column, "float8"));
    }
    return fmt::format("SELECT {} FROM {}", fmt::join(columns, ", "), from_);
  }

  // In the column's own type where that is safe, so that an index on it serves.
  std::string is_one_of(std::span<const std::string> symbols) const {
    const bool integers =
        symbol_type_ == INT2OID || symbol_type_ == INT4OID || symbol_type_ == INT8OID;
    const std::string_view type = integers ? "int8" : symbol_type_ == BPCHAROID ? "bpchar" : "text";
    std::vector<std::string> literals;
    for (const std::string& symbol : symbols) {
      if (!integers || is_integer(symbol)) literals.push_back(language::sql_string(symbol));
    }
    return fmt::format(
        "{} OPERATOR(pg_catalog.=) ANY (CAST(ARRAY[{}] AS pg_catalog.{}[]))",
        integers ? quote_name(column_name(shape().symbol)) : cast(shape().symbol, type),
        fmt::join(literals, ", "), type);
  }

  // With no symbols it takes all. Gives the planner's cost.
  double fetch(Load& load, std::span<const std::string> symbols) {
    const auto start = std::chrono::steady_clock::now();
    const BeingRead reading(shape().table);
    const ScratchContext scratch;
    queries_.sql =
        select(load.properties) + (symbols.empty() ? "" : " WHERE " + is_one_of(symbols));
    Cursor cursor(queries_.sql);
    for (; const TupleTableSlot* row = cursor.next(); ++queries_.rows) {
      if (row->tts_isnull[0] || row->tts_isnull[1]) continue;
      const std::string_view symbol = text_view(row->tts_values[0]);
      // A collation may take other symbols for equal.
      if (!symbols.empty() && !std::ranges::binary_search(symbols, symbol)) continue;
      // Like a value that is not finite, a date at infinity is no day.
      if (DATE_NOT_FINITE(DatumGetDateADT(row->tts_values[1]))) continue;
      Rows& rows = load.rows.add(symbol, checked_day(row->tts_values[1]));
      for (size_t i = 0, last = rows.size() - 1; i < load.properties.size(); ++i) {
        if (!row->tts_isnull[i + 2]) rows.set(last, i, row->tts_values[i + 2]);
      }
      if (is_too_large(load)) load.rows.spill();
    }
    const double cost = cursor.cost();
    cursor.close();
    ++queries_.runs;
    queries_.time += std::chrono::steady_clock::now() - start;
    return cost;
  }

  const Rows& sorted_rows(const Load& load, std::string_view symbol) {
    if (latest_.load == &load && latest_.symbol == symbol) return latest_.rows;
    Rows rows = load.rows.rows_of(symbol);
    if (const std::optional<Day> twice = rows.sort_by_day()) {
      throw Error(sqlstate::kDuplicateKey, "source {} has more than one row for ({}, {})=({}, {})",
                  qualified_name(shape().table), column_name(shape().symbol),
                  column_name(shape().date), abbreviate(symbol), format_day(*twice))
          .with_hint(
              "Remove the repeats, or attach a view that has one row a day for each symbol.");
    }
    latest_ = {&load, std::string(symbol), std::move(rows)};
    return latest_.rows;
  }

  Oid symbol_type_;
  bool is_plain_table_;
  std::string from_;
  std::set<size_t> expected_;

  Load looked_up_;
  std::set<std::string, std::less<>> asked_;
  size_t lookups_ = 0;
  double lookup_cost_ = 0;

  std::list<Load> scans_;
  std::optional<double> scan_cost_;
  SourceQueries queries_;

  struct {
    const Load* load = nullptr;
    std::string symbol;
    Rows rows;
  } latest_;
};

}  // namespace

std::unique_ptr<Source> make_queried_source(Relation table, SourceShape shape) {
  return std::make_unique<QueriedSource>(table, std::move(shape));
}

}  // namespace mimsy::postgres
