// A part of a file as bytes.
#include "mimsy/feed/part.h"

#include <cmath>
#include <set>

#include "mimsy/currency.h"
#include "mimsy/interrupt.h"
#include "mimsy/packing/messages.h"

namespace mimsy::feed {
namespace {

constexpr uint32_t kVersion = 2;
constexpr size_t kMostColumns = 1600;

void require(bool condition) {
  if (!condition) throw Error(sqlstate::kBadBinary, "a part of a file is malformed");
}

class Reader {
 public:
  explicit Reader(packing::ByteView bytes) : in_(bytes) {}

  size_t number(size_t most) {
    require(in_.rest().size() >= sizeof(uint32_t));
    const auto value = in_.number<uint32_t>();
    require(value <= most);
    return value;
  }
  // Reads a count of items. Each takes at least a byte, so the bytes that are left bound the count.
  size_t count() {
    return number(in_.rest().size() - std::min(in_.rest().size(), sizeof(uint32_t)));
  }
  std::string_view text() { return in_.text(count()); }

 private:
  packing::ByteReader in_;
};

packing::Rows read_rows(std::string_view bytes, size_t columns) {
  packing::Rows rows(columns);
  const size_t row_bytes = packing::Rows(columns, std::array{kFirstDay}).words().size_bytes();
  require(!bytes.empty() && bytes.size() % row_bytes == 0);
  std::memcpy(rows.extend(bytes.size() / row_bytes).data(), bytes.data(), bytes.size());
  bool sound = rows.day(0) >= kFirstDay && rows.day(rows.size() - 1) <= kLastDay;
  for (size_t row = 0; row < rows.size(); ++row) {
    sound &= row == 0 || rows.day(row - 1) < rows.day(row);
    for (size_t column = 0; column < columns; ++column) {
      const uint64_t cell = rows.words(row).last(columns)[column];
      sound &= rows.cell(row, column) ? std::isfinite(std::bit_cast<double>(cell)) : cell == 0;
    }
  }
  require(sound);
  return rows;
}

Filed read_filed(Reader& in) {
  Filed filed{{}, std::string(in.text()), static_cast<int>(in.number(kLastDay))};
  require(!filed.property.empty() && filed.property.size() <= kLongestName &&
          filed.property == lower(filed.property));
  const std::string_view bytes = in.text();
  require(!bytes.empty() && bytes.size() % sizeof(Version) == 0);
  filed.versions.resize(bytes.size() / sizeof(Version));
  std::memcpy(static_cast<void*>(filed.versions.data()), bytes.data(), bytes.size());
  for (const Version& version : filed.versions) {
    check_days(std::array{version.period, version.known, version.shares_of});
    require(std::isfinite(version.value) &&
            (&version == filed.versions.data() || (&version)[-1].key() < version.key()));
  }
  return filed;
}

}  // namespace

packing::Bytes encode(const Part& part) {
  packing::Bytes out;
  const auto number = [&](size_t value) { packing::append_number<uint32_t>(out, value); };
  size_t size = 1024;
  for (const Stock& stock : part.stocks) size += stock.rows.words().size_bytes() + kLongestSymbol;
  out.reserve(size);
  number(kVersion);
  append_key(out, part.file);
  append_key(out, part.currency);
  number(static_cast<size_t>(part.feed));
  number(static_cast<size_t>(part.basis));
  for (const bool flag : {part.purge, part.skip_bad, part.symbols_ignore_case, part.basis_is_given,
                          part.closes_have_dividends, part.volumes_are_restated, part.is_of_stocks,
                          part.is_by_product})
    number(flag ? 1 : 0);
  number(part.columns.size());
  for (const std::string& column : part.columns) append_key(out, column);
  number(part.stocks.size());
  for (const auto& [symbol, rows, filed] : part.stocks) {
    append_key(out, symbol);
    if (part.feed == Feed::kFundamentals) {
      number(filed.size());
      for (const Filed& own : filed) {
        append_key(out, own.property);
        number(own.expires);
        number(std::span(own.versions).size_bytes());
        packing::append_bytes(out, std::as_bytes(std::span(own.versions)));
      }
      continue;
    }
    number(rows.words().size_bytes());
    packing::append_bytes(out, std::as_bytes(rows.words()));
  }
  number(part.records.size());
  for (const Record& record : part.records) {
    for (const std::string& field : record) append_key(out, field);
  }
  return out;
}

Part decode(packing::ByteView bytes) {
  Reader in(bytes);
  if (in.number(UINT32_MAX) != kVersion) {
    throw Error(sqlstate::kUnsupported, "the mimsy client and extension are of different releases");
  }
  Part part;
  part.file = in.text();
  part.currency = in.text();
  require(part.currency.empty() || currency_code(part.currency) == part.currency);
  part.feed = static_cast<Feed>(in.number(kFeedNames.size() - 1));
  part.basis = static_cast<Basis>(in.number(static_cast<size_t>(Basis::kAdjusted)));
  for (bool* flag : {&part.purge, &part.skip_bad, &part.symbols_ignore_case, &part.basis_is_given,
                     &part.closes_have_dividends, &part.volumes_are_restated, &part.is_of_stocks,
                     &part.is_by_product})
    *flag = in.number(1) != 0;
  std::set<std::string> names;
  for (size_t left = in.number(kMostColumns); left > 0; --left) {
    const std::string& name = part.columns.emplace_back(in.text());
    require(!name.empty() && name.size() <= kLongestName && names.insert(lower(name)).second);
  }
  for (size_t left = in.count(); left > 0; --left) {
    check_interrupt();
    const std::string_view symbol = in.text();
    require(!symbol.empty() && symbol.size() <= kLongestSymbol);
    Stock& stock = part.stocks.emplace_back(Stock{std::string(symbol), packing::Rows()});
    if (part.feed != Feed::kFundamentals) {
      stock.rows = read_rows(in.text(), part.columns.size());
      continue;
    }
    for (size_t count = in.count(); count > 0; --count) {
      stock.filed.push_back(read_filed(in));
      require(stock.filed.size() == 1 ||
              stock.filed.rbegin()[1].property < stock.filed.back().property);
    }
  }
  for (size_t left = in.count(); left > 0; --left) {
    check_interrupt();
    for (std::string& field : part.records.emplace_back()) field = in.text();
  }
  return part;
}

}  // namespace mimsy::feed
