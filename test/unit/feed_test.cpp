// Reading price files.
#include <fmt/format.h>

#include "mimsy/feed/prices.h"
#include "support.h"

namespace mimsy::feed {
namespace {

using testing::HasSubstr;

std::string read(std::string_view text, Options options = {}) {
  options.file = "dir/ABC.csv";
  options.last_year = 2027;
  const Prices prices = read_prices(text, options);
  prices.bad_rows.refuse_any();
  std::string result = fmt::format("{}", fmt::join(prices.columns, " "));
  for (const auto& [symbol, rows] : prices.stocks) {
    for (const Row& row : rows) {
      result += fmt::format("|{} {} {}", symbol, format_day(row.day),
                            fmt::join(prices.values_of(row), " "));
    }
  }
  return result;
}

std::string error_reading(std::string_view text) {
  const Error error = error_from([&] { read(text); });
  return error.what() + (" " + error.hint);
}

TEST(PriceFiles, ReadTheSameHoweverTheyWereSaved) {
  for (const char* text : {
           "Date,Close,Volume\n2020-01-02,1234.5,1000\n2020-01-13,7,\n",
           "\ufeffDate,Close,Volume\r\n2020-01-02,1234.5,1000\r\n2020-01-13,7,null",
           "Date,Close,Volume\r2020-01-13,7,N/A\r2020-01-02,1234.5,1000\r",
           "Prices of ABC\nDate:,2020-02-01\n\ndate , CLOSE , Vol.\n2020/1/2 , 1234.5 , "
           "1e3\n,,\n20200113,7,-\n",
           "Date;Close;Volume\n02.01.2020;1.234,5;1.000\n13.01.2020;7;\n",
           "Date\tClose\tVolume\n2-Jan-20\t$1,234.50\t1,000\nJan 13, 2020\t7\t\n",
           "# comment\n,Date,Close,Volume,\n0,\"1/2/2020\",\"1,234.5\",1000,\n1,1/13/2020,7,,\n",
           "Date|Close|Volume\n2020-01-02 00:00:00+09:00|1234.5|1000\n2020-01-13T23:59:00Z|7|\n",
           "Date,Close,Volume\n2020-01-02,1234.5,1000\n2020-01-13,7,\nDate,Close,Volume\n2020-01-"
           "13,7.0,\n",
       }) {
    EXPECT_EQ(read(text), "close volume|ABC 2020-01-02 1234.5 1000|ABC 2020-01-13 7 nan") << text;
  }
}

TEST(PriceFiles, TakeAnyTickerAsItIsWritten) {
  for (const char* symbol : {"NA", "TRUE", "NAN", "NULL", "BRK-B", "^GSPC", "0700.HK", "000001"}) {
    EXPECT_EQ(read(fmt::format("Ticker,Date,Close\n{},2020-01-02,1", symbol)),
              fmt::format("close|{} 2020-01-02 1", symbol));
  }
}

TEST(PriceFiles, LeaveOutColumnsOfText) {
  EXPECT_EQ(read("Date,Note,Adj Close\n2020-01-02,\"a \"\"b\"\",\nc\",1"),
            "adj_close|ABC 2020-01-02 1");
}

TEST(PriceFiles, NameTheFileLineAndCauseOfABadRow) {
  const std::string start = "Date,Close\n2020-01-02,1.5\n\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"2020-01-03,abc", R"(line 4: column "Close": "abc" is not a number)"},
      {"2020-01-03,inf", R"(line 4: column "Close": "inf" is not a number)"},
      {"2020-01-03,\"1,5\"", R"(line 4: column "Close": "1,5" is not a number)"},
      {"2020-02-30,1", R"(line 4: column "Date": "2020-02-30" is not a date)"},
      {"2020-01-03", "line 4: it has 1 cells, and the header has 2"},
      {"2020-01-03,1,2", "line 4: it has 3 cells, and the header has 2"},
      {"2020-01-03,\"1", "line 4: a quote is not closed"},
      {"2020-01-02,2", "line 2: ABC has other values for 2020-01-02 on line 4"},
  };
  for (const auto& [row, message] : cases) {
    EXPECT_THAT(error_reading(start + row), HasSubstr("dir/ABC.csv, " + message));
  }
}

TEST(PriceFiles, AskWhenAConventionIsInDoubt) {
  EXPECT_THAT(error_reading("Date,Close\n01/02/2020,1"), HasSubstr("--date-order"));
  EXPECT_THAT(error_reading("Date;Close\n2020-01-02;1.234"), HasSubstr("--decimal"));
  EXPECT_THAT(error_reading("Date,Close\n2020-01-02,\"1,234\""), HasSubstr("--decimal"));
  Options options;
  options.date_order = DateOrder::kDayFirst;
  options.decimal_mark = DecimalMark::kComma;
  EXPECT_EQ(read("Date;Close\n01/02/2020;1.234", options), "close|ABC 2020-02-01 1234");
}

TEST(PriceFiles, NeedAHeaderWithOneOfEachColumn) {
  EXPECT_THAT(error_reading(""), HasSubstr("no header with a date column"));
  EXPECT_THAT(error_reading("2020-01-02,1\n"), HasSubstr("no header with a date column"));
  EXPECT_THAT(error_reading("Date,Close,close\n"), HasSubstr("two columns for \"close\""));
}

}  // namespace
}  // namespace mimsy::feed
