// Decides which feed a file is, and what each of its columns holds.
#pragma once

#include "mimsy/feed/header.h"
#include "mimsy/feed/headings.h"
#include "mimsy/text.h"

namespace mimsy::feed {

struct FileColumn {
  // This is meaningful only in a feed that is not a list.
  bool holds_numbers() const {
    return !name.empty() && name != "date" && name != "symbol" && name != "alias";
  }

  std::string heading;
  std::string name;           // Mimsy's name for the column; empty if it is not loaded
  std::string symbol;         // set if the whole column is about one symbol
  std::string_view omission;  // why it is not loaded, if that is worth a notice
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

  // recognise_vendor() sets the remaining fields.
  Basis basis = Basis::kUnknown;
  bool closes_have_dividends = false;
  bool volumes_are_restated = false;
  bool ends_at_text = false;  // other tables follow the first
  std::optional<SymbolKind> kind = {};
};

FileLayout find_layout(const Input& input, const Options& options);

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

// The steps that tell which feed a file is.

// Gives kPrices for CRSP's and wide files too. find_layout() tells those apart later.
Feed guess_feed(const Header& header, const Options& options);

// "split" or "dividend", for a cell that says what its row is. Nothing if it says neither.
std::optional<std::string_view> action_named(std::string_view type);

Vocabulary vocabulary_of(Feed feed);

// Refuses a list of trades, which would load as closes or holdings, and company reports that would
// be dated before they were filed. Columns that the user has mapped are not checked.
void refuse_other_meanings(const Input& input, const FileLayout& layout, const Options& options);

}  // namespace mimsy::feed
