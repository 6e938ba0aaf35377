// How a file will be read, for showing to someone before it is loaded.
#include "mimsy/feed/outline.h"

#include "mimsy/feed/row_reader.h"

namespace mimsy::feed {
namespace {

std::optional<Header> header_if_any(const Input& input, const Options& options) {
  try {
    BadRows ignored(options.file);
    if (options.purge && read_bare_purge(input, options, ignored)) return {};
    return find_header(input, options);
  } catch (const Error&) {
    return {};
  }
}

// The columns of a file with no header are found once any of them is mapped by its place.
std::optional<Outline> outline_by_places(const Input& input, Options options) {
  options.map = {{"1", ""}};
  const std::optional<Header> header = header_if_any(input, options);
  if (!header) return {};
  const Feed feed = options.feed.value_or(Feed::kPrices);
  return Outline{{*header, feed, name_columns(*header, vocabulary_of(feed), options)}, {}};
}

bool takes_symbol_from_name(const FileLayout& layout, const Options& options) {
  if (!options.symbol.empty() || layout.find("symbol") || is_list(layout.feed) ||
      layout.feed == Feed::kCrspIndex)
    return false;
  return std::ranges::any_of(layout.columns, [](const FileColumn& column) {
    return column.holds_numbers() && column.symbol.empty();
  });
}

}  // namespace

std::optional<Outline> outline_of(const Input& input, const Options& options) {
  std::optional<Header> header = header_if_any(input, options);
  if (!header) return options.purge ? std::nullopt : outline_by_places(input, options);
  Outline outline{{std::move(*header), {}, {}, {}}, {}};
  try {
    lay_out(input, outline.layout, options);
  } catch (const Error&) {
    return outline;
  }
  if (takes_symbol_from_name(outline.layout, options))
    outline.named = symbol_in_name(options, outline.layout.feed);
  return outline;
}

}  // namespace mimsy::feed
