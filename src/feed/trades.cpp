// Reads a broker's list of trades and of movements of cash.
#include "mimsy/currency.h"
#include "mimsy/feed/row_reader.h"
#include "mimsy/market/portfolio.h"

namespace mimsy::feed {
namespace {

using Action = Entry::Action;

// Where a cell has words of several kinds, its first decides. A transfer is a deposit of either
// sign.
constexpr auto kActionWords = std::to_array<std::pair<Action, std::string_view>>({
    {Action::kBuy,
     "buy buys bought bot b bto purchase purchased reinvest reinvestment reinvested long"},
    {Action::kSell, "sell sells sold sld s stc sale"},
    {Action::kShort, "short shorted sellshort sto ss"},
    {Action::kCover, "cover covered btc"},
    {Action::kDividend, "dividend dividends div cdiv distribution gain lieu"},
    {Action::kInterest, "interest int"},
    {Action::kFee, "fee fees commission charge"},
    {Action::kDeposit, "deposit deposits contribution transfer ach wire journal funds"},
    {Action::kWithdrawal, "withdrawal withdrawals withdraw"},
});

std::optional<Action> action_in(std::string_view cell, bool has_shares) {
  const std::string text = lower(cell);
  const std::vector<std::string_view> words = split(text, " -_/(),:");
  const auto leads = [&](std::string_view list) {
    return std::any_of(words.begin(), words.begin() + std::min<ptrdiff_t>(std::ssize(words), 3),
                       [&](std::string_view word) { return is_in_list(word, list); });
  };
  if (!has_shares && leads("tax withholding")) return Action::kFee;
  for (size_t i = 0; i < words.size(); ++i) {
    for (const auto& [action, list] : kActionWords) {
      if (!is_in_list(words[i], list) || (action <= Action::kCover && !has_shares)) continue;
      if (action == Action::kSell && i + 1 < words.size() && words[i + 1] == "short")
        return Action::kShort;
      if (action == Action::kBuy && leads("cover")) return Action::kCover;
      return action == Action::kDeposit &&
                     (leads("out sent") || (leads("withdrawal") && !leads("deposit")))
                 ? Action::kWithdrawal
                 : action;
    }
  }
  return {};
}

bool is_fee_heading(std::string_view heading) {
  const std::string name = plain_name(heading);
  const auto has = [&](std::string_view list) {
    return std::ranges::any_of(split(name, "_"),
                               [&](std::string_view word) { return is_in_list(word, list); });
  };
  const bool is_currency_of_fee =
      lower(heading).starts_with("currency (") || name.ends_with("currency");
  return has("fee fees comm commission commissions ibcommission tax taxes duty") &&
         !has("rate type lot") && !is_currency_of_fee;
}

bool names_cash(std::string_view symbol) {
  return is_missing(symbol) || well_known_currency(symbol) ||
         lower(symbol).find("cash") != std::string::npos;
}

class TradeReader {
 public:
  explicit TradeReader(RowReader& rows)
      : rows_(rows), portfolios_(rows, "portfolio", rows.options().group) {
    const std::vector<FileColumn>& columns = rows.layout().columns;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (is_fee_heading(is_mapped(columns[i].heading, i, rows.options()) ? columns[i].name
                                                                          : columns[i].heading))
        fees_.push_back(i);
    }
    if (!action_) require_column(rows, "shares");
    if (!price_) require_column(rows, amount_ ? "amount" : "price");
    if (!date_ && !rows.options().date) require_column(rows, "date");
  }

  std::vector<Record> read(Sink& sink) {
    while (rows_.next()) {
      read_line();
      check_list_size(lines_.size());
    }
    if (splits_ != 0) {
      sink.note(rows_.options().about(
          fmt::format("passed over {} row{} of splits; a ledger follows those on record for its "
                      "stocks, so load any that are missing",
                      splits_, splits_ == 1 ? "" : "s")));
    }
    // The order within a day decides which lots are sold, and many brokers list the latest first.
    if (!lines_.empty() && lines_.front().moment() > lines_.back().moment())
      std::ranges::reverse(lines_);
    std::ranges::stable_sort(lines_, {}, &Line::moment);
    const bool is_signed =
        std::ranges::any_of(lines_, [](const Line& line) { return line.entry.amount < 0; });
    std::vector<Record> records;
    records.reserve(lines_.size());
    for (auto& [entry, second, portfolio] : lines_) {
      // Where amounts have signs, a fee above 0 is a refund.
      if (entry.action == Action::kWithdrawal || (entry.action == Action::kFee && !is_signed))
        entry.amount = -std::abs(entry.amount);
      if (entry.action == Action::kDeposit && entry.amount < 0) entry.action = Action::kWithdrawal;
      records.push_back({entry.symbol, portfolio, format_entry(entry)});
    }
    return records;
  }

 private:
  struct Line {
    std::pair<Day, int> moment() const { return {*entry.day, second}; }

    Entry entry;
    int second;
    std::string portfolio;
  };

  std::string_view text(std::optional<size_t> column) const {
    return column ? rows_.text(*column) : "";
  }
  double number(std::optional<size_t> column) { return column ? rows_.number(*column) : NAN; }

  // "01/03/2020 as of 01/02/2020" took effect on the second date.
  Day read_day() {
    if (!date_) return *rows_.options().date;
    const std::string_view cell = text(date_);
    const size_t as_of = cell.find(" as of ");
    const std::string_view part =
        as_of != std::string_view::npos ? cell.substr(as_of + 7) : cell.substr(0, cell.find(';'));
    const std::optional<Day> day =
        part == cell ? std::nullopt : rows_.conventions().date(part, rows_.line());
    return day ? *day : rows_.date(*date_);
  }

  // The price and the fee must account for the amount. An option's price is for a hundredth of its
  // contract.
  void settle_price(Entry& entry, double amount) {
    const double shares = std::abs(entry.shares);
    const double sign = entry.shares > 0 ? 1 : -1;
    if (std::isnan(entry.price)) entry.price = (std::abs(amount) - sign * entry.fee) / shares;
    if (!(entry.price >= 0)) return rows_.reject("it has no price, or one below 0");
    if (std::isnan(amount) || amount == 0) return;
    const auto extra = [&](double price) { return sign * (std::abs(amount) - shares * price); };
    const auto fits = [&](double price) {
      return std::abs(extra(price)) <= entry.fee + std::max(0.02 * shares * price, 50.0);
    };
    if (std::abs(extra(100 * entry.price)) < std::abs(extra(entry.price)) &&
        fits(100 * entry.price))
      entry.price *= 100;
    if (!fits(entry.price)) {
      return rows_.reject(*amount_,
                          "is not the shares times the price; if it is in another currency, leave "
                          "it out with --map");
    }
    if (fees_.empty() && extra(entry.price) > 0.0051)
      entry.fee = std::round(100 * extra(entry.price)) / 100;
  }

  void read_line() {
    const std::string_view date = text(date_);
    if (std::ranges::none_of(date, is_digit) && lower(date).find("total") != std::string::npos)
      return;
    const double shares = number(shares_);
    const bool has_shares = !std::isnan(shares) && shares != 0;
    const std::string_view word = text(action_);
    if (lower(word).find("cancel") != std::string::npos)
      return rows_.reject(*action_, "undoes another line; delete both");
    std::optional<Action> action = action_in(word, has_shares);
    if (!action && action_named(word) == "split") return void(++splits_);
    if (has_shares && (word.empty() || same_word(word, "trade")))
      action = shares > 0 ? Action::kBuy : Action::kSell;
    if (!action) {
      return action_ ? rows_.reject(*action_,
                                    "is no trade with shares, and no dividend, interest, fee, "
                                    "deposit or withdrawal")
                     : rows_.reject("it has no shares");
    }
    Entry entry{*action, read_day()};
    for (const size_t column : fees_) {
      if (const double fee = rows_.number(column); !std::isnan(fee)) entry.fee += std::abs(fee);
    }
    const double price = number(price_);
    const double amount = number(amount_);
    if (entry.has_shares()) {
      entry.shares = *action == Action::kBuy || *action == Action::kCover ? std::abs(shares)
                                                                          : -std::abs(shares);
      entry.price = price;
      settle_price(entry, amount);
    } else if (*action >= Action::kDeposit && has_shares && price != 1 &&
               !names_cash(text(symbol_))) {
      rows_.reject("it moves shares and not cash; enter it as a buy or a sale");
    } else {
      entry.amount = !std::isnan(amount) ? amount
                     : !has_shares       ? price
                     : std::isnan(price) ? shares
                                         : shares * price;
      // A fee may be in its own column, in the amount, or in both.
      if (*action == Action::kFee && entry.fee != 0 && std::isnan(entry.amount)) entry.amount = 0;
      if (*action == Action::kFee && entry.amount != 0) entry.fee = 0;
      if (!std::isnan(amount) && is_net_) entry.amount += entry.fee;
      if (std::isnan(entry.amount)) rows_.reject("it has no amount");
    }
    if (!std::isfinite(entry.shares * entry.price + entry.amount + entry.fee))
      rows_.reject("its amount is too large");
    describe(entry);
    const std::optional<Clock> clock =
        read_clock(date.find(':') != std::string_view::npos ? date : text(time_));
    Line line{std::move(entry), clock ? clock->second : 0, std::string(portfolios_.read())};
    if (line.portfolio.size() > kLongestName)
      rows_.reject(fmt::format("its portfolio's name is longer than {} bytes", kLongestName));
    if (rows_.is_good()) lines_.push_back(std::move(line));
  }

  void describe(Entry& entry) {
    if (entry.has_shares() || (entry.action < Action::kDeposit && !is_missing(text(symbol_)))) {
      entry.symbol = rows_.options().symbol.empty() ? rows_.symbol(require_column(rows_, "symbol"))
                                                    : rows_.options().symbol;
    }
    if (!is_missing(text(id_))) entry.id = rows_.symbol(*id_);
    if (is_missing(text(currency_))) return;
    entry.currency = currency_code(text(currency_)).value_or("");
    if (entry.currency.empty()) rows_.reject(*currency_, "is not a currency, such as USD");
  }

  std::optional<size_t> find_time() const {
    const std::vector<FileColumn>& columns = rows_.layout().columns;
    const auto found = std::ranges::find_if(
        columns, [](const FileColumn& column) { return key_of(column.heading).ends_with("time"); });
    return found == columns.end() ? std::nullopt : std::optional<size_t>(found - columns.begin());
  }

  RowReader& rows_;
  NameColumn portfolios_;
  const std::optional<size_t> date_ = rows_.layout().find("date");
  const std::optional<size_t> time_ = find_time();
  const std::optional<size_t> action_ = rows_.layout().find("action");
  const std::optional<size_t> symbol_ = rows_.layout().find("symbol");
  const std::optional<size_t> shares_ = rows_.layout().find("shares");
  const std::optional<size_t> price_ = rows_.layout().find("price");
  const std::optional<size_t> amount_ = rows_.layout().find("amount");
  const std::optional<size_t> currency_ = rows_.layout().find("currency");
  const std::optional<size_t> id_ = rows_.layout().find("id");
  // Whether the fees have already been taken off the amounts.
  const bool is_net_ = amount_ && is_in_list(key_of(rows_.layout().columns[*amount_].heading),
                                             "total netamount netcash");
  std::vector<size_t> fees_;
  std::vector<Line> lines_;
  size_t splits_ = 0;
};

}  // namespace

bool has_trades(const Input& input, const Header& header, const Options& options) {
  const FileLayout layout{header, Feed::kTrades,
                          name_columns(header, Vocabulary::kTrades, options)};
  if (!layout.find("shares") || !(layout.find("price") || layout.find("amount")) ||
      !(layout.find("date") || options.date) || layout.find("close"))
    return false;
  const std::optional<size_t> column = layout.find("action");
  // A column of descriptions or of types may be about the stocks, as in a list of holdings.
  const bool is_plain = column && !is_in_list(key_of(header.headings[*column]), "description type");
  size_t rows_left = 1000;
  for (Records records = header.rows(input); column && rows_left-- > 0 && records.next();) {
    const std::string_view cell = *column < records.cells().size() ? records.cells()[*column] : "";
    const std::string_view first = cell.substr(0, cell.find(' '));
    const std::optional<Action> action = action_in(is_plain ? cell : first, true);
    if (action && (is_plain || *action <= Action::kSell) && !same_word(cell, "long") &&
        !same_word(cell, "short"))
      return true;
  }
  return std::ranges::any_of(header.headings, is_fee_heading) && layout.find("symbol");
}

std::vector<Record> read_trades(RowReader& rows, Sink& sink) {
  return TradeReader(rows).read(sink);
}

}  // namespace mimsy::feed
