// Reading the feeds that are lists, and purges.
#include "feed_support.h"

namespace mimsy::feed {
namespace {

using testing::HasSubstr;

TEST(Lists, MasterKeepsEveryColumn) {
  EXPECT_EQ(read("Symbol,Security,GICS Sector,Date added\nA,\"Acme, "
                 "Inc.\",Tech,2000-06-05\nSource: a survey\n"),
            "master|A|A,name,Acme, Inc.|A,sector,Tech|A,date_added,2000-06-05");
  EXPECT_THAT(error_reading("Symbol,Name\nA,Acme\nA,Apex\n"),
              HasSubstr("line 2: A has other values on line 3"));
}

TEST(Lists, AliasesComeAsRowsOrAsColumns) {
  EXPECT_EQ(read("symbol,alias,scheme\nA,000123,CUSIP\nA,OLD,\n"), "aliases|A,000123,cusip|A,OLD");
  EXPECT_EQ(read("permno,ticker,cusip\n14593,A,037\n", with(&Arguments::feed, "aliases")),
            "aliases|A,037,cusip|A,14593,permno");
  EXPECT_THAT(error_reading("symbol,alias\nA,X\nB,x\n"), HasSubstr("x has other values"));
}

TEST(Lists, MembersComeAsIntervals) {
  EXPECT_EQ(read("ticker,start_date,end_date\nA,1996-01-02,1997-01-15\nA,2015-03-23,\n",
                 with(&Arguments::group, "big")),
            "members|A,big,1996-01-02,1997-01-15|A,big,2015-03-23");
  EXPECT_EQ(read("ticker,start_date\nA,1996-01-02\n"), "members|A,ABC,1996-01-02");
  EXPECT_EQ(read("Symbol\nA\nNA\n", with(&Arguments::group, "mine")), "members|A,mine|NA,mine");
  EXPECT_THAT(error_reading("group,symbol,start,end\ng,A,2020-01-02,2019-01-02\n"),
              HasSubstr("ends before it starts"));
}

TEST(Lists, FirstRowsWithNoDatesAreNotTakenForUnits) {
  EXPECT_EQ(read("group,symbol,start,end\ng,A,,\ng,B,2020-01-02,\n"), "members|A,g|B,g,2020-01-02");
  EXPECT_THAT(read("Symbol,Name,Date added\nA,Acme,\nB,Bolt,2000-06-05\n"),
              HasSubstr("A,name,Acme"));
}

TEST(Lists, FullListsBecomeIntervals) {
  const std::string expected =
      "members|,ABC,2020-01-01,2020-03-01|A,ABC,2020-01-01|B,ABC,2020-01-01,2020-02-01|B,ABC,2020-"
      "03-01";
  EXPECT_EQ(read("date,tickers\n2020-03-01,\"A,B\"\n2020-02-01,A\n2020-01-01,\"A, B\"\n"),
            expected);
  EXPECT_EQ(read("date,ticker\n2020-01-01,A\n2020-01-01,B\n2020-02-01,A\n2020-03-01,B\n2020-03-01,"
                 "A\n2020-03-01,A\n",
                 with(&Arguments::group, "ABC")),
            expected);
}

TEST(Lists, HoldingsKeepTheirLots) {
  EXPECT_EQ(read("Portfolio,Symbol,Quantity,Price,Date\np,A,\"1,000.5\",$9.25,\np,A,-5,10,2020-01-"
                 "02\np,A,-5,10,2020-01-02\n"),
            "holdings|A,p,1000.5,9.25|A,p,-5,10,2020-01-02");
  EXPECT_EQ(read("Symbol,Shares,Price\nA,1,2\n"), "holdings|A,ABC,1,2");
  EXPECT_EQ(read("Symbol,Quantity,Price,Cost Basis\nA,10,7,20\n"), "holdings|A,ABC,10,2");
}

TEST(Purges, TakeASymbolAndDates) {
  const Arguments purge = with(&Arguments::purge, true);
  EXPECT_EQ(read("A,*\n* 2020-01-02\nB\t2020-01-02:2020-01-13\nC,1/13/2020:\nD,:20200102\n", purge),
            "prices|A,,0001-01-01,9999-12-31|,,2020-01-02,2020-01-02|B,,2020-01-02,2020-01-13|C,,"
            "2020-01-13,9999-12-31"
            "|D,,0001-01-01,2020-01-02");
  EXPECT_EQ(read("symbol,date\nA,2020-01-02:\n", purge), "prices|A,,2020-01-02,9999-12-31");
  EXPECT_EQ(read("Date,Close\n2020-01-02 09:30:00,1\n", purge),
            "prices|ABC,,2020-01-02,2020-01-02");
  EXPECT_EQ(read("Date,Dividends\n2020-01-02,1\n", purge), "dividends|ABC,,2020-01-02,2020-01-02");
  EXPECT_EQ(read("group,symbol\ng,A\n", purge), "members|A,g,0001-01-01,9999-12-31");
  EXPECT_THAT(error_reading("A,2020-01-03:2020-01-02\n", purge), HasSubstr("line 1"));
  EXPECT_THAT(error_reading("A,*\nB\n", purge), HasSubstr("line 2"));
  EXPECT_THAT(error_reading("A,1/2/2020\n", purge), HasSubstr("--date-order"));
}

}  // namespace
}  // namespace mimsy::feed
