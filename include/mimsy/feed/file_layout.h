// Decides which feed a file is, and what each of its columns holds.
#pragma once

#include "mimsy/feed/header.h"
#include "mimsy/feed/headings.h"
#include "mimsy/text.h"

namespace mimsy::feed {

struct FileColumn {
  // This is meaningful only in a feed that is not a list.
  bool holds_numbers() const {
    return !name.empty() && !is_label && name != "date" && name != "symbol" && name != "alias";
  }

  std::string heading;
  std::string name;                 // Mimsy's name for the column; empty if it is not loaded
  std::string symbol;               // set if the whole column is about one symbol
  std::string_view omission;        // why it is not loaded, if that is worth a notice
  bool is_label = false;            // it says what the row's numbers are, or when they were known
  std::optional<Day> vintage = {};  // set if the whole column became known on one day
};

struct FileLayout {
  std::optional<size_t> find(std::string_view name) const {
    return position_in(columns, name, &FileColumn::name);
  }

  // The value of `name` for rows that do not give it: from `option`, or else the file's name.
  std::string default_for(std::string_view name, const std::string& option,
                          const Options& options) const;

  Header header;
  Feed feed = Feed::kPrices;
  std::vector<FileColumn> columns;

  // With a column of months, the column named date has the years.
  std::optional<size_t> month_column = {};
  std::optional<size_t> day_column = {};
  std::optional<size_t> time_column = {};
  std::optional<size_t> type_column = {};  // says whether a row is a split or a dividend

  std::optional<size_t> currency_column = {};

  // recognise_vendor() sets the remaining fields.
  Basis basis = Basis::kUnknown;
  bool closes_have_dividends = false;
  bool volumes_are_restated = false;
  bool ends_at_text = false;  // other tables follow the first
  std::optional<SymbolKind> kind = {};
};

FileLayout find_layout(const Input& input, const Options& options);
// Does the same for a layout that has just its header. If it throws, what it had found is there.
void lay_out(const Input& input, FileLayout& layout, const Options& options);

// Sets the layout's fields from `basis` on, by what the headings imply and the options override.
void recognise_vendor(FileLayout& layout, const Options& options);

// The steps of find_layout() that give a file's columns our names.

std::vector<FileColumn> name_columns(const Header& header, Vocabulary vocabulary,
                                     const Options& options);

// Whether --map names this column, by its heading or by its place (`index` counts from 0).
bool is_mapped(std::string_view heading, size_t index, const Options& options);

// A chart's export may have several columns called Plot, which become plot, plot_2 and so on.
void number_duplicate_names(std::span<FileColumn> columns, const Options& options);

// Refuses two columns with one name, and a mapping of a column that is not there.
void check_names(std::span<const FileColumn> columns, const Options& options);

// Leaves out the columns with unknown headings that hold text.
void keep_numbers(const Input& input, FileLayout& layout, const Options& options);

// Names the columns of a file of fundamentals. The period is named date.
void lay_out_filings(const Input& input, FileLayout& layout, const Options& options);

// The name of a filed property. One such as price gets a prefix, so that it is not taken for the
// day's.
std::string filed_name(std::string_view heading);

// The steps that tell which feed a file is.

// Whether its rows have both a period and a date on which they became known.
bool has_filings(const Header& header, const Options& options);
// Whether it has shares and prices, and a column that says what was bought and sold.
bool has_trades(const Input& input, const Header& header, const Options& options);

// Gives kPrices for CRSP's and wide files too. find_layout() tells those apart later.
Feed guess_feed(const Input& input, const Header& header, const Options& options);

// "split" or "dividend", for a cell that says what its row is. Nothing if it says neither.
std::optional<std::string_view> action_named(std::string_view type);

Vocabulary vocabulary_of(Feed feed);

// Refuses trades that would load as closes or holdings, and company reports that would load as
// prices and be dated before they were filed. Columns that the user has mapped are not checked.
void refuse_other_meanings(const Input& input, const FileLayout& layout, const Options& options);

}  // namespace mimsy::feed
