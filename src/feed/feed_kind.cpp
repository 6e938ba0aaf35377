// Tells from a file's header which feed it is.
#include "mimsy/feed/feed_kind.h"

#include <set>

#include "mimsy/feed/naming.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

class Names {
 public:
  Names(const Header& header, Vocabulary vocabulary, const Options& options) {
    for (const FileColumn& column : name_columns(header, vocabulary, options))
      names_.insert(column.name);
  }

  bool has(std::string_view name) const { return names_.contains(name); }
  bool has_bars() const { return std::ranges::any_of(names_, is_bar_column); }

  // Whether every column is one of these, or describes them.
  bool only(std::string_view wanted) const {
    const std::vector<std::string_view> expected = split(
        "symbol currency type frequency label name description note notes yield period id", " ");
    return std::ranges::all_of(names_, [&](const std::string& name) {
      return name.empty() || name.ends_with("date") || name.ends_with("type") ||
             std::ranges::count(joined(expected, split(wanted, " ")), name) != 0;
    });
  }

 private:
  std::set<std::string, std::less<>> names_;
};

std::optional<Feed> guess_list(const Header& header, const Options& options) {
  const Names list(header, Vocabulary::kLists, options);
  const Names prices(header, Vocabulary::kPrices, options);
  const bool dated = prices.has("date") || options.date;
  if (list.has("alias")) return Feed::kAliases;
  if (list.has("shares") && list.has("price") && list.has("symbol") &&
      (list.has("portfolio") || !options.group.empty() || !dated)) {
    return Feed::kHoldings;
  }
  if (!options.group.empty()) return Feed::kMembers;
  if (prices.has_bars() && (dated || !list.has("sector"))) return {};
  if (list.has("symbols") ||
      (list.has("symbol") &&
       (list.has("group") ? !list.has("name") : list.has("start") && list.has("end")))) {
    return Feed::kMembers;
  }
  // A column such as "Date added" does not make a series.
  const bool has_date = list.has("date") || options.date;
  return list.has("symbol") && !has_date ? std::optional(Feed::kMaster) : std::nullopt;
}

}  // namespace

Feed guess_feed(const Header& header, const Options& options) {
  if (options.purge) return options.group.empty() ? Feed::kPrices : Feed::kMembers;
  const Names actions(header, Vocabulary::kActions, options);
  if (actions.only("split split_to split_from dividend")) {
    if (actions.has("dividend")) return Feed::kDividends;
    if (actions.has("split") || actions.has("split_to")) return Feed::kSplits;
  }
  return guess_list(header, options).value_or(Feed::kPrices);
}

Vocabulary vocabulary_of(Feed feed) {
  if (is_list(feed)) return Vocabulary::kLists;
  return feed == Feed::kSplits || feed == Feed::kDividends ? Vocabulary::kActions
                                                           : Vocabulary::kPrices;
}

}  // namespace mimsy::feed
