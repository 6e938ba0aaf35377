// Reading files of prices, splits and dividends.
#include <random>

#include "feed_support.h"

namespace mimsy::feed {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(PriceFiles, ReadTheSameHoweverTheyWereSaved) {
  for (const char* text : {
           "Date,Close,Volume\n2020-01-02,1234.5,1000\n2020-01-13,7,\n",
           "\ufeffDate,Close,Volume\r\n2020-01-02,1234.5,1000\r\n2020-01-13,7,null",
           "Date,Close,Volume\r2020-01-13,7,N/A\r2020-01-02,1234.5,1000\r",
           "Prices of ABC\nSymbol,ABC\nDate:,2020-02-01\n\ndate , CLOSE , Vol.\n2020/1/2 , 1234.5 "
           ", 1e3\n,,\n20200113,7,-\n",
           "sep=;\nDatum;Schlusskurs;Stücke\n02.01.2020;1.234,5 €;1.000\n13.01.2020;7;\n",
           "Date\tPrice\tVol.\n2-Jan-20\t$1,234.50\t1K\nMon, Jan 13, 2020\t7\t\n",
           "# comment\n,Date,Close,Volume,\n0,\"1/2/2020\",\"1,234.5\",1000,\n1,1/13/2020,7,,\n",
           "Date|Close|Volume\n2020-01-02 00:00:00+09:00|1234.5|1000\n2020-01-13T23:59:00Z|7|\n",
           "Date,Close,Volume\n2020-01-02,1234.5,1000\n2020-01-13,7,\nDate,Close,Volume\n2020-01-"
           "13,7.0,\n",
           "Date,Close,Volume\n2020-01-02,1234.5,1000\n2020-01-13,7\n2020-01-14,null,null\nTotal,,"
           "1000\n(c) 2020 Vendor, Inc.\n",
           "Date;Clôture (EUR);Volume\n;euros;titres\n2 janv. 2020;1 234,5;0,001M\n13 janv. "
           "2020;7;n/d\n",
           "ДАТА;ЗАКРЫТИЕ;ОБЪЕМ\n2020.01.02;1234,5;1000\n2020.01.13;7;\n",
           "日期,收盘,成交量\n2020年1月2日,1234.5,1000\n2020年1月13日,7,\n",
           "timestamp,4. close,5. volume\n1577923200000,1234.5,1000\n1578873600,7,\n",
           "Päivä,Last,Volume\n43832,1234.5,1000\n43843,7,\n",
           "Price,Close,Volume\nTicker,ABC,ABC\nDate,,\n2020-01-02,1234.5,1000\n2020-01-13,7,\n",
           "Date,Close,Volume\n01/13/2020,7,\n01/02/2020,1234.5,1000\n",
           "Date,Close_ABC,Volume_ABC\n01/13/20,7,\n01/02/20,1234.5,1000\n",
           "Index,ABC.Close,ABC.Volume\n2020-01-02,1234.5,1000\n2020-01-13,7,NA\n",
           "<TICKER>,<PER>,<DATE>,<TIME>,<CLOSE>,<VOL>\nABC,D,20200102,000000,1234.5,1000\nABC,D,"
           "20200113,000000,7,\n",
       }) {
    EXPECT_EQ(read(text), "close volume|ABC 2020-01-02 1234.5 1000|ABC 2020-01-13 7 nan") << text;
  }
}

TEST(PriceFiles, ReadDecoratedNumbersExactly) {
  const std::vector<std::pair<const char*, double>> cases{{"262.26M", 262260000},
                                                          {"1.04B", 1040000000},
                                                          {"-0.28%", -0.28},
                                                          {"(1,234.5)", -1234.5},
                                                          {"-$5", -5},
                                                          {"R$ 5.10", 5.1},
                                                          {"5 USD", 5},
                                                          {"12,34,567.5", 1234567.5},
                                                          {"1'234.5", 1234.5},
                                                          {"+.5", 0.5}};
  for (const auto& [cell, number] : cases)
    EXPECT_EQ(read_number(cell, DecimalMark::kPoint), number) << cell;
  for (const char* cell : {"1,5", "1,23", "12 34", "1e", "1e3K", "5 apples", "M", "$", "--5",
                           "1.2.3", "inf", "1e999"}) {
    EXPECT_EQ(read_number(cell, DecimalMark::kPoint), std::nullopt) << cell;
  }
}

TEST(PriceFiles, ReadAShortNumberAsTheLibraryDoes) {
  std::mt19937 random(1);
  int read_quickly = 0;
  for (int i = 0; i < 200'000; ++i) {
    std::string bytes(16, 0);
    for (char& c : bytes)
      c = random() % 20 != 0 ? "0123456789."[random() % 11] : static_cast<char>(random());
    const std::string_view cell(bytes.data(), random() % 10);
    const double number = read_short_number(cell);
    if (std::isnan(number)) continue;
    ASSERT_EQ(read_number(cell, DecimalMark::kPoint), number) << cell;
    ++read_quickly;
  }
  EXPECT_GT(read_quickly, 80'000);
}

TEST(PriceFiles, TakeAnyTickerAsItIsWritten) {
  for (const char* symbol :
       {"NA", "TRUE", "NAN", "NULL", "LOW", "BRK-B", "^GSPC", "0700.HK", "000001"}) {
    const std::string expected = fmt::format("close|{} 2020-01-02 1", symbol);
    EXPECT_EQ(read(fmt::format("Ticker,Date,Close\n{},2020-01-02,1", symbol)), expected);
    EXPECT_EQ(read(fmt::format("Date,Close,Name\n2020-01-02,1,{}", symbol)), expected);
    EXPECT_EQ(read(fmt::format("Date,{},ZZ,ZZZ\n2020-01-02,1,,", symbol)), expected);
  }
}

TEST(PriceFiles, TellSymbolsFromPropertiesInTheHeader) {
  const char* two = "Date,SMB,Mkt-RF\n2020-01-02,1,2\n";
  EXPECT_EQ(read(two), "close|Mkt-RF 2020-01-02 2|SMB 2020-01-02 1");
  EXPECT_EQ(read(two, with(&Arguments::symbol, "FF")), "smb mkt_rf|FF 2020-01-02 1 2");
  EXPECT_EQ(read("Date,EPS\n2020-01-02,1\n"), "eps|ABC 2020-01-02 1");
  EXPECT_EQ(read("DATE,DGS10\n2020-01-02,1\n2020-01-03,.\n"), "close|DGS10 2020-01-02 1");
  EXPECT_EQ(read("DATE,DGS10\n2020-01-02,1\n", with(&Arguments::symbol, "rate")),
            "close|rate 2020-01-02 1");
  EXPECT_EQ(read("date,ibm,msft\n2020-01-02,1,2\n", {}, "closes.csv.gz"),
            "close|ibm 2020-01-02 1|msft 2020-01-02 2");
  EXPECT_EQ(read("Date,IBM,Note,KO\n2020-01-02,1,x,2\n", with(&Arguments::feed, "wide")),
            "close|IBM 2020-01-02 1|KO 2020-01-02 2");
  EXPECT_EQ(read("Date,C,LOW,V\n2020-01-02,1,,\n"), "close|C 2020-01-02 1");
  EXPECT_EQ(read("Ticker,A,B\nDate,,\n2020-01-02,1,\n"), "close|A 2020-01-02 1");
  EXPECT_EQ(read("date,action,value\n2020-01-02,listed,1\n").find("close"), std::string::npos);
  const std::string both = "close volume|A 2020-01-02 1 3|B 2020-01-02 2 4";
  EXPECT_EQ(read("Price,Close,Close,Volume,Volume\nTicker,A,B,A,B\nDate,,,,\n2020-01-02,1,2,3,4\n"),
            both);
  EXPECT_EQ(read(",A,,B,\n,Last Price,Volume,Last "
                 "Price,Volume\nDates,PX_LAST,PX_VOLUME,PX_LAST,PX_VOLUME\n2020-01-02,1,3,2,4\n"),
            both);
  EXPECT_EQ(read("Ticker,A,A,B,B\nPrice,Close,Volume,Close,Volume\nDate,,,,\n2020-01-02,1,3,2,4\n"),
            both);
}

TEST(PriceFiles, PreferTheSurerHeading) {
  EXPECT_EQ(read("SC_CODE,SC_NAME,LAST,CLOSE,PREVCLOSE\n500002,ABB LTD.,1,2,3\n",
                 with(&Arguments::date, "2021-05-06")),
            "last close prevclose|500002 2021-05-06 1 2 3");
  EXPECT_EQ(read("Date,Close,Mid,Change %\n2020-01-02,1,2,3%\n",
                 with(&Arguments::map, {"mid=close", "Change %="})),
            "close|ABC 2020-01-02 2");
  EXPECT_EQ(read("2020-01-02,9,1.5\n", with(&Arguments::map, {"1=date", "3=close"})),
            "close|ABC 2020-01-02 1.5");
}

TEST(PriceFiles, LeaveOutColumnsOfText) {
  const TextSink sink = read_into_sink("Date,Note,Close\n2020-01-02,\"a \"\"b\"\",\nc\",1");
  EXPECT_EQ(sink.text, "close|ABC 2020-01-02 1");
  EXPECT_THAT(sink.notes, ElementsAre(HasSubstr("\"Note\" is not loaded")));
}

TEST(PriceFiles, NameTheFileLineAndCauseOfABadRow) {
  const std::string start = "Date,Close,Volume\n2020-01-02,1.5,1\n\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"2020-01-03,abc,1", R"(line 4: column "Close": "abc" is not a number)"},
      {"2020-01-03,inf,1", R"(line 4: column "Close": "inf" is not a number)"},
      {"2020-01-03,\"1,5\",1",
       R"(line 4: column "Close": "1,5" is not a number with a decimal point)"},
      {"2020-01-32,1,1", R"(line 4: column "Date": "2020-01-32" is not a date)"},
      {"someday,1,1", R"(line 4: column "Date": "someday" is not a date)"},
      {"Annual figures\n2020-01-03,1,1",
       R"(line 4: column "Date": "Annual figures" is not a date)"},
      {"2020-01-03,1", "line 4: the file ends in the middle of this row"},
      {"2020-01-03,1,2,3", "line 4: it has 4 cells, and the header has 3"},
      {"2020-01-03,\"1\n2020-01-06,\"2\",1", "line 4: a quote is not closed"},
      {"2020-01-02,2,1", "line 2: ABC has other values for 2020-01-02 on line 4"},
  };
  for (const auto& [row, message] : cases) {
    EXPECT_THAT(error_reading(start + row), HasSubstr("dir/ABC.csv, " + message));
  }
}

TEST(PriceFiles, TakeAConventionFromAnywhereInTheFile) {
  std::string text = "Date;Close\n";
  for (int year = 1000; year < 9000; ++year) text += fmt::format("01/02/{};1.234\n", year);
  EXPECT_THAT(read(text + "13/02/9000;0,5\n"), HasSubstr("close|ABC 1000-02-01 1234|"));
  EXPECT_THAT(read(text + "02/13/9000;0.5\n"), HasSubstr("close|ABC 1000-01-02 1.234|"));
  EXPECT_THAT(error_reading("Date,Close\n13/02/2020,1\n02/14/2020,1\n"),
              HasSubstr("not a date with the day first"));
}

TEST(PriceFiles, TakeAShortFileOfAmericanDates) {
  for (const char* year : {"2024", "24"}) {
    EXPECT_EQ(read(fmt::format("Date,Close\n01/12/{0},1\n01/11/{0},1\n01/16/{0},1\n", year)),
              "close|ABC 2024-01-11 1|ABC 2024-01-12 1|ABC 2024-01-16 1");
  }
}

TEST(PriceFiles, AskWhenAConventionIsInDoubt) {
  EXPECT_THAT(error_reading("Date,Close\n01/02/2020,1"), HasSubstr("--date-order"));
  EXPECT_THAT(error_reading("Date,Close\n20-01-02,1\n20-01-13,1"), HasSubstr("year first or last"));
  EXPECT_THAT(error_reading("Date;Close\n2020-01-02;1.234"), HasSubstr("--decimal"));
  EXPECT_THAT(error_reading("Date,Close\n2020-01-02,\"1,234\""), HasSubstr("--decimal"));
  EXPECT_THAT(error_reading("Ticker,Close\nA,1"), HasSubstr("--date "));
  EXPECT_EQ(read("Date;Close\n01/02/2020;1.234",
                 with(&Arguments::date_order, "dmy", with(&Arguments::decimal_mark, "comma"))),
            "close|ABC 2020-02-01 1234");
  EXPECT_EQ(read("Date,Close\n20-01-02,1", with(&Arguments::date_order, "ymd")),
            "close|ABC 2020-01-02 1");
}

TEST(PriceFiles, NeedAHeaderWithOneOfEachColumn) {
  EXPECT_THAT(error_reading(""), HasSubstr("has no header"));
  EXPECT_THAT(error_reading("2020-01-02,1\n"), HasSubstr("has no header"));
  EXPECT_THAT(error_reading("Date,Close,close\n"), HasSubstr("two columns for \"close\""));
  EXPECT_THAT(error_reading("Date,Close\n", with(&Arguments::map, {"Kurs=close"})),
              HasSubstr("no column \"Kurs\""));
  EXPECT_THAT(error_reading("Ticker,Date,Close\nA,2020-01-02,1\nB,2020-01-02,1",
                            with(&Arguments::symbol, "X")),
              HasSubstr("several symbols"));
}

TEST(PriceFiles, StreamWhileSymbolsDoNotComeBack) {
  std::string text = "Symbol,Date,Close\n";
  for (int i = 0; i < 300'000; ++i)
    text += fmt::format("S{:03},{},{}\n", i / 1000, format_day(700'000 + i % 1000), i);
  const TextSink streamed = read_into_sink(text);
  EXPECT_EQ(streamed.undos, 0);
  EXPECT_GT(streamed.parts, 2);
  const TextSink restarted = read_into_sink(text + fmt::format("S000,{},0\n", format_day(700'000)));
  EXPECT_EQ(restarted.undos, 1);
  EXPECT_TRUE(restarted.text == streamed.text);
}

TEST(PriceFiles, NeverCrashOnDamagedText) {
  const std::string sound =
      "Price;Close;Vol.\nTicker;A;A\n02.01.2020;\"1.234,5\";1K\n13.01.2020;7;\nTotal;;\n";
  std::mt19937 random(2);
  int loaded = 0;
  for (int i = 0; i < 3000; ++i) {
    std::string text = sound;
    for (int edits = 0; edits < 3; ++edits) {
      text.replace(random() % text.size(), random() % 3, random() % 3,
                   ",;\"\n\r#=.1 :/\xc3"[random() % 13]);
    }
    Arguments arguments = with(&Arguments::skip_bad, true, with(&Arguments::purge, i % 7 == 0));
    if (i % 2 == 0) arguments.feed = kFeedNames.at(random() % kFeedNames.size());
    try {
      loaded += read(text, arguments).empty() ? 0 : 1;
    } catch (const Error& error) {
      ASSERT_THAT(error.what(), HasSubstr("dir/ABC.csv")) << text;
    }
  }
  EXPECT_GT(loaded, 300);
}

TEST(CrspFiles, TurnCodesIntoNoValue) {
  EXPECT_EQ(
      read("PERMNO,date,TICKER,PRC,VOL,RET,SHROUT,CFACPR\n10001,19860109,OLD,-5.75,-99,C,985,2\n"
           "10001,19860110,NEW,3,100,-66,1970,1\n10001,19860113,NEW,0,0,-1,1970,1\n"),
      "close volume ret shares cfacpr split|10001 1986-01-09 5.75 nan nan 985000 2 nan"
      "|10001 1986-01-10 3 100 nan 1970000 1 2|10001 1986-01-13 nan 0 -1 1970000 1 nan"
      "aliases|10001,NEW,ticker|10001,OLD,ticker");
}

TEST(CrspFiles, HaveTwoFixedWidthLayouts) {
  EXPECT_EQ(
      read(fmt::format(
          "04592001{:35}{:>8}{:>11}{:>11}{:>11}{:>12}{:>13}{:>12}{:>12}{:30}{:>16}{:>12}{:>12}\n",
          "", "900102", "-97", "99", "-98.125", "1400", "0.123456E-01", "575", "-99", "", "54",
          "0.01", "0.9")),
      "low high close volume ret shares betaret cap stdev beta"
      "|04592001 1990-01-02 97 99 98.125 1400 0.0123456 575000 nan 54000 0.01 0.9");
  EXPECT_THAT(read(fmt::format("620702{:>14}{:>14}{:>14}{:>14}{:>16}{:>6}{:>16}{:>6}{:>8}{:>14}\n",
                               "1", "2", "3", "4", "5", "6", "7", "8", "55.86", "-0.990000E+02")),
              HasSubstr("close ret|SP500 1962-07-02 1 2 3 4 5 6 7 8 55.86 nan"));
}

TEST(ActionFiles, AreToldByTheirHeaders) {
  EXPECT_EQ(read("Symbol,Ex-Date,Ratio\nA,2020-01-02,2:1\nA,2020-01-03,1/"
                 "4\nA,2020-01-06,3-for-2\nA,2020-01-07,7\n"),
            "split|A 2020-01-02 2|A 2020-01-03 0.25|A 2020-01-06 1.5|A 2020-01-07 7");
  EXPECT_EQ(read("ticker,execution_date,split_from,split_to\nA,2020-01-02,1,4\n"),
            "split|A 2020-01-02 4");
  EXPECT_EQ(read("Ex/EFF Date,Notice,Cash Amount,Record Date\n01/13/2020,Cash,$0.25,01/14/2020\n"),
            "dividend|ABC 2020-01-13 0.25");
  EXPECT_EQ(read("Declared,Ex-Div,Amount,Close Price\n2020-01-02,2020-01-13,1,50\n"),
            "dividend|ABC 2020-01-13 1");
  EXPECT_THAT(error_reading("Pay Date,Dividend\n2020-01-02,1\n"),
              HasSubstr("no column of ex-dates"));
  EXPECT_THAT(error_reading("Date,Ratio\n2020-01-02,0\n"), HasSubstr("is not a ratio above 0"));
  EXPECT_THAT(error_reading("Date,Amount\n2020-01-02,-1\n"), HasSubstr("is negative"));
}

TEST(ActionFiles, ShowTheirBasisByTheirLayout) {
  const auto basis_of = [](const char* text) { return read_into_sink(text).basis; };
  EXPECT_EQ(basis_of("Date,Close,Dividends,Stock Splits\n2020-01-02,1,0,2\n"), Basis::kAdjusted);
  EXPECT_EQ(basis_of("Date,Dividends\n2020-01-02,1\n"), Basis::kAdjusted);
  EXPECT_EQ(basis_of("Date,Close,Split Ratio,Adj. Close\n2020-01-02,1,2,1\n"), Basis::kRaw);
  EXPECT_EQ(basis_of("Date,Close,Split\n2020-01-02,1,2\n"), Basis::kUnknown);
}

TEST(Parts, RefuseBytesThatAreNotSound) {
  packing::Rows rows(1);
  rows.set(rows.add(day("2020-01-02"), 2), 0, std::bit_cast<packing::Cell>(1.5));
  Part part;
  part.columns = {"close"};
  part.stocks = {{"A", rows}};
  const packing::Bytes bytes = encode(part);
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(decode(std::span(bytes).first(size)), Error) << size;
  }
  part.stocks.front().rows.append(rows.words());
  EXPECT_THROW(decode(encode(part)), Error);
}

}  // namespace
}  // namespace mimsy::feed
