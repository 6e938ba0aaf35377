// Reads a file of any feed.
#include "mimsy/feed/reader.h"

#include "mimsy/feed/row_reader.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

void describe(const FileLayout& layout, const Options& options, Sink& sink) {
  sink.explain(options.about(fmt::format("the {} feed", name_of(layout.feed))));
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const auto& [heading, name, symbol, omission, is_label, vintage] = layout.columns[i];
    const std::string reading = name.empty()     ? "not loaded"
                                : symbol.empty() ? name
                                                 : fmt::format("{} of {}", name, symbol);
    sink.explain(fmt::format("  {:>3}  {:<24} {}", i + 1, abbreviate(heading), reading));
    if (omission.empty()) continue;
    sink.note(options.about(
        fmt::format("column \"{}\" is not loaded, because {}", abbreviate(heading), omission)));
  }
  if (layout.closes_have_dividends) sink.explain("  Its closes contain its dividends.");
  if (layout.kind)
    sink.explain(fmt::format("  Its symbols are of the kind {}.", name_of(*layout.kind)));
  if (layout.header.is_supposed) {
    sink.note(options.about(
        "it has no header, and is read as MetaTrader's: date, open, high, low, close, volume"));
  }
  if (options.feed || options.purge) return;
  if (layout.feed == Feed::kWide && layout.columns.size() > 2) {
    sink.note(options.about(fmt::format(
        "each column is read as the closes of the symbol in its heading{}",
        layout.kind == SymbolKind::kCurrency ? "; to convert by these, set --feed rates" : "")));
  } else if (layout.feed == Feed::kPrices && !layout.find("close") && !layout.find("adj_close")) {
    sink.note(options.about(
        "no column is read as the close; if one should be, set --map or --feed wide"));
  }
}

size_t finish(const BadRows& bad_rows, const Options& options, Sink& sink) {
  if (!options.skip_bad) bad_rows.refuse_any();
  for (const std::string& note : bad_rows.notes()) sink.note(note);
  return bad_rows.count();
}

size_t finish(RowReader& rows, Sink& sink) {
  if (const std::string text = rows.conventions().describe(); !text.empty())
    sink.explain("  With " + text + ".");
  if (rows.has_other_table()) {
    sink.note(rows.options().about(
        fmt::format("only its first table is loaded, which ends before line {}", rows.line())));
  } else if (const size_t lines = rows.footer_lines()) {
    sink.note(rows.options().about(fmt::format("passed over {} line{} of text after the last row",
                                               lines, lines == 1 ? "" : "s")));
  }
  return finish(rows.bad_rows(), rows.options(), sink);
}

void send(std::vector<Record> records, const Options& options, Feed feed, Sink& sink) {
  if (records.empty()) return;
  Part part = part_for(options, feed);
  part.records = std::move(records);
  sink.take(std::move(part));
}

size_t read(const Input& input, const Options& options, Sink& sink) {
  if (options.purge) {
    BadRows bad_rows(options.file);
    if (auto records = read_bare_purge(input, options, bad_rows)) {
      const size_t rejected = finish(bad_rows, options, sink);
      send(std::move(*records), options,
           options.feed.value_or(options.group.empty() ? Feed::kPrices : Feed::kMembers), sink);
      return rejected;
    }
  }
  const FileLayout layout = find_layout(input, options);
  describe(layout, options, sink);
  std::optional<RowReader> rows(std::in_place, input, layout, options);
  if (options.purge || is_list(layout.feed)) {
    std::vector<Record> records = options.purge                  ? read_purge(*rows)
                                  : layout.feed == Feed::kTrades ? read_trades(*rows, sink)
                                                                 : read_list(*rows);
    const size_t rejected = finish(*rows, sink);
    send(std::move(records), options, layout.feed, sink);
    return rejected;
  }
  const auto read_rows = [&](bool may_stream) {
    return layout.feed == Feed::kFundamentals ? read_filings(input, *rows, sink, may_stream)
                                              : read_numbers(*rows, sink, may_stream);
  };
  if (!read_rows(true)) {
    rows.emplace(input, layout, options);
    read_rows(false);
  }
  return finish(*rows, sink);
}

}  // namespace

Part part_for(const Options& options, Feed feed) {
  Part part;
  part.file = options.file;
  part.currency = options.currency;
  part.feed = feed;
  part.purge = options.purge;
  part.skip_bad = options.skip_bad;
  part.symbols_ignore_case = true;
  part.basis = options.basis;
  part.basis_is_given = options.basis != Basis::kUnknown;
  return part;
}

size_t read_file(const Input& input, const Options& options, Sink& sink) {
  try {
    return read(input, options, sink);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (message.starts_with(options.file)) throw;
    throw Error(error.state, "{}", options.about(message))
        .with_detail(error.detail)
        .with_hint(error.hint);
  }
}

}  // namespace mimsy::feed
