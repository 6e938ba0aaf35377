// Files whose dates, rows or columns mean more than they seem to.
#include <gmock/gmock.h>

#include "feed_support.h"

namespace mimsy::feed {
namespace {

using testing::Contains;
using testing::HasSubstr;

TEST(Stamps, MonthsAreDatedAtTheirEnd) {
  for (const char* text :
       {"Date,Close\n200101,1\n200110,2\n", "Date,Close\n2001.01,1\n2001.1,2\n",
        "Date,Close\n2001-01,1\n2001-10,2\n", "Date,Close\n2001M01,1\n2001M10,2\n",
        "Date,Close\nJan 2001,1\nOct 2001,2\n", "Year,Month,Close\n2001,1,1\n2001,10,2\n",
        "Year,Month,Value\n2001,Jan,1\n2001,October,2\n",
        "A note.\n\n,Close\n200101, 1\n200110, 2\n"}) {
    EXPECT_EQ(read(text), "close|ABC 2001-01-31 1|ABC 2001-10-31 2") << text;
  }
  EXPECT_EQ(read("Date,Close\n1901.1,1\n1901.2,2\n"), "close|ABC 1901-01-31 1|ABC 1901-02-28 2");
  EXPECT_EQ(read("Year,Month,Day,Close\n2001,2,3,1\n"), "close|ABC 2001-02-03 1");
  EXPECT_EQ(read("Date,Close\n200110,1\n200113,2\n", with(&Arguments::date_order, "ymd")),
            "close|ABC 2020-01-10 1|ABC 2020-01-13 2");
}

TEST(Stamps, UnixTimesMayBeEarly) {
  for (const std::string unit : {"", "000"}) {
    EXPECT_EQ(
        read(fmt::format("time,close\n-252374400{0},1\n0,2\n86400{0},3\n63072000{0},4\n", unit)),
        "close|ABC 1962-01-02 1|ABC 1970-01-01 2|ABC 1970-01-02 3|ABC 1972-01-01 4");
  }
  EXPECT_THAT(error_reading("Date,Close\n20241301,1\n"), HasSubstr("is not a date"));
}

TEST(Stamps, EveningsGoOnTheNextDayWhenTheWeekdaysShowIt) {
  const TextSink moved =
      read_into_sink("Date,Close\n2024-01-07 23:00:00+00:00,1\n2024-01-11 23:00:00+00:00,2\n");
  EXPECT_EQ(moved.text, "close|ABC 2024-01-08 1|ABC 2024-01-12 2");
  EXPECT_THAT(moved.notes, Contains(HasSubstr("--time-zone")));
  // Riyadh does trade on Sundays, and a coin on every day.
  EXPECT_EQ(read("Date,Close\n2024-01-07 15:00:00+03:00,1\n"), "close|ABC 2024-01-07 1");
  EXPECT_EQ(read("Date,Close\n2024-01-05 23:59:59Z,1\n2024-01-07 23:59:59Z,2\n"),
            "close|ABC 2024-01-05 1|ABC 2024-01-07 2");
}

TEST(Repeats, BarsOfOneDayAreJoined) {
  const std::vector<std::string> rows{"2024-03-04,09:30,1,2,1,2,5\n",
                                      "2024-03-04,1:35 PM,2,3,2,3,5\n",
                                      "2024-03-05,09:30,3,3,3,3,5\n"};
  const std::string header = "Date,Time,Open,High,Low,Close,Volume\n";
  for (const std::string& text :
       {header + rows[0] + rows[1] + rows[2], header + rows[2] + rows[1] + rows[0]}) {
    EXPECT_EQ(read(text),
              "open high low close volume|ABC 2024-03-04 1 3 1 3 10|ABC 2024-03-05 3 3 3 3 5");
  }
}

TEST(Repeats, OnlyTheLastDayMayComeTwice) {
  EXPECT_EQ(read("Date,Close\n2024-03-04,1\n2024-03-05,2\n2024-03-05,3\n"),
            "close|ABC 2024-03-04 1|ABC 2024-03-05 3");
  EXPECT_EQ(read("Date,Close\n2024-03-05,3\n2024-03-05,2\n2024-03-04,1\n"),
            "close|ABC 2024-03-04 1|ABC 2024-03-05 3");
  EXPECT_THAT(error_reading("Date,Close\n2024-03-04,1\n2024-03-04,2\n2024-03-05,3\n"),
              HasSubstr("other values"));
}

TEST(Repeats, DividendsOfOneDayAddUp) {
  const std::string start = "ticker,ex_date,cash_amount,dividend_type\nQ,2024-03-05,3,CD\n";
  EXPECT_EQ(read(start + "Q,2024-03-05,5,SC\n"), "dividend|Q 2024-03-05 8");
  EXPECT_EQ(read(start + "Q,2024-03-05,3,SC\n"), "dividend|Q 2024-03-05 6");
  EXPECT_EQ(read(start + "Q,2024-03-05,3,CD\n"), "dividend|Q 2024-03-05 3");
}

TEST(Meanings, AColumnSaysWhichActionAValueIs) {
  EXPECT_EQ(read("date,action,ticker,name,value\n2024-03-07,delisted,Q,Q "
                 "Inc,4900\n2024-03-06,split,Q,Q Inc,2\n2024-03-05,dividend,Q,Q Inc,1\n"),
            "dividend split|Q 2024-03-05 1 nan|Q 2024-03-06 nan 2");
  EXPECT_EQ(read(",action,value\n2024-03-06,SPLIT,0.5\n2024-03-06,DIVIDEND,1\n"),
            "dividend split|ABC 2024-03-06 1 2");
  EXPECT_EQ(read("Date,Value\n2024-03-04,2100.5\n"), "close|ABC 2024-03-04 2100.5");
}

TEST(Meanings, TradesAndReportsAreNoPrices) {
  const char* trades =
      "Date,Action,Symbol,Quantity,Price\n2024-03-04,Buy,Q,10,99\n2024-03-05,Sell,Q,10,99.5\n";
  EXPECT_THAT(error_reading(trades, with(&Arguments::feed, "prices")),
              HasSubstr("is a list of trades"));
  EXPECT_THAT(
      error_reading(trades, with(&Arguments::group, "mine", with(&Arguments::feed, "holdings"))),
      HasSubstr("says \"Sell\""));
  const char* report = "ticker,calendardate,datekey,eps,price\nQ,2023-12-31,2024-02-20,2.5,60\n";
  EXPECT_THAT(error_reading(report, with(&Arguments::feed, "prices")),
              HasSubstr("--map datekey=date"));
  EXPECT_EQ(read(report, with(&Arguments::map, {"datekey=date"})), "eps price|Q 2024-02-20 2.5 60");
}

TEST(Meanings, EachSymbolMayHaveItsOwnDates) {
  const char* wanted = "close|A 2024-01-16 1|B 2024-01-15 5|B 2024-01-16 6";
  EXPECT_EQ(read("A,,,B,\nDate,PX_LAST,,Date,PX_LAST\n1/16/2024,1,,1/15/2024,5\n,,,1/16/2024,6\n"),
            wanted);
  EXPECT_EQ(read(",A,,B\nDate,PX_LAST,Date,PX_LAST\n1/16/2024,1,1/15/2024,5\n,,1/16/2024,6\n"),
            wanted);
  EXPECT_THAT(error_reading("Date,AAA,Date,BBB\n2024-01-16,1,2024-01-15,5\n"),
              HasSubstr("first column of dates"));
  EXPECT_EQ(read("Date,Close,Volume\n,KO,KO\n2024-01-16,1,2\n"), "close volume|KO 2024-01-16 1 2");
}

TEST(Meanings, FactorsGiveSplitsAndReturns) {
  EXPECT_EQ(read("datadate,tic,ajexdi,prccd\n20240304,Q,2,100\n20240305,Q,1,50\n"),
            "ajexdi close split|Q 2024-03-04 2 100 nan|Q 2024-03-05 1 50 2");
  EXPECT_EQ(read("Date,Code,Close,AdjustmentFactor\n2024-03-05,9993,50,0.5\n"),
            "close split|9993 2024-03-05 50 2");
  EXPECT_EQ(read("ts_code,trade_date,close,pre_close\nQ,20240305,150,100\n"),
            "close pre_close ret|Q 2024-03-05 150 100 0.5");
}

TEST(Meanings, ZerosAndCodesAreNoValue) {
  EXPECT_EQ(
      read("Date,Open,Close,Volume\n2024-03-05,0,0,0\n2024-03-06,0,7,0\n2024-03-07,7,-99.99,1\n"),
      "open close volume|ABC 2024-03-05 nan nan 0|ABC 2024-03-06 nan 7 0|ABC 2024-03-07 7 nan 1");
  EXPECT_EQ(read("Date,Close\n2024-03-05,0\n2024-03-06,-37\n"),
            "close|ABC 2024-03-05 0|ABC 2024-03-06 -37");
}

TEST(Meanings, ALayoutShowsTheKindAndTheDividends) {
  EXPECT_EQ(read_into_sink("observation_date,DGS10\n2020-01-02,1\n").kind, "series");
  EXPECT_EQ(read_into_sink("Date,USD,JPY,BGN\n2020-01-02,1,2,3\n", {}, "rates.csv").kind,
            "currency");
  const TextSink french = read_into_sink(
      "This file was created by "
      "X.\n\n,AA,BB\n192607,1,-99.99\n192608,2,3\n\nAnnual\n,AA,BB\n1927,9,9\n");
  EXPECT_EQ(french.text, "close|AA 1926-07-31 1|AA 1926-08-31 2|BB 1926-08-31 3");
  EXPECT_EQ(french.kind, "factor");
  const char* history = "Date,Close,Dividends,Stock Splits\n2020-01-02,1,0,0\n";
  EXPECT_TRUE(read_into_sink(history).closes_have_dividends);
  EXPECT_FALSE(read_into_sink(history, with(&Arguments::dividends, "apart")).closes_have_dividends);
  EXPECT_FALSE(read_into_sink("Date,Close,Adj Close,Dividends,Stock Splits\n2020-01-02,1,1,0,0\n")
                   .closes_have_dividends);
}

TEST(OddFiles, LoadOrSayWhatTheyAre) {
  EXPECT_EQ(read("2024.03.04,00:00,1.1,1.3,1.0,1.2,500\n"),
            "open high low close volume|ABC 2024-03-04 1.1 1.3 1 1.2 500");
  EXPECT_THAT(error_reading("2024.03.04,00:00,1.1,1.0,1.3,1.2,500\n"), HasSubstr("has no header"));
  EXPECT_EQ(read("time,close,Plot,Plot\n1709562600,1,2,3\n"),
            "close plot plot_2|ABC 2024-03-04 1 2 3");
  EXPECT_EQ(read("Date,Symbol,Close\n2024-03-04,'009991,5\n"), "close|009991 2024-03-04 5");
  EXPECT_EQ(read("Date,Close\n2024-03-04,5\n", {}, "GE (1).csv"), "close|GE 2024-03-04 5");
  EXPECT_THAT(error_reading("PAR1\x15\x04"), HasSubstr("Parquet"));
  EXPECT_THAT(error_reading("Datum;Er\xf6"
                            "ffnung;Schluss\n14.03.2024;1;2\n"),
              HasSubstr("--encoding"));
}

}  // namespace
}  // namespace mimsy::feed
