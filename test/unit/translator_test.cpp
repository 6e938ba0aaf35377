// The translator, on a catalog in memory. What its plans answer is in engine_test.cpp.
#include "mimsy/language/translator.h"

#include "mimsy/language/parser.h"
#include "mimsy/language/sql_writer.h"
#include "mimsy/text.h"
#include "small_catalog.h"
#include "support.h"

namespace mimsy::language {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string sql(std::string_view query) {
  const SmallCatalog catalog;
  return write_sql(translate(std::get<Query>(parse({query}, catalog.today())), catalog).plan);
}

size_t count(const std::string& text, const std::string& part) {
  size_t found = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

std::string repeat(std::string_view text, size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

TEST(Translator, ComputesARepeatedSubexpressionOnce) {
  const std::string text =
      sql("select the 3 day avg of ibm when 3 day average of close of IBM > ibm");
  EXPECT_EQ(count(text, "mimsy.average("), 1);
  EXPECT_EQ(count(text, "mimsy.series("), 1);
}

TEST(Translator, ShortensALongNameInAnyEncoding) {
  EXPECT_THAT(sql("select ibm as " + repeat("\xb0", 80)),
              HasSubstr('"' + repeat("\xb0", 60) + '"'));
}

TEST(Translator, ComputesWhatAllStocksShareBeforeThem) {
  const std::string text = sql("for each stock select close / the 9 day max of sp500");
  EXPECT_LT(text.find("mimsy.max("), text.find("mimsy.stocks_and_funds()"));
}

TEST(Translator, PushesDatesIntoReadsWithRoomForWindows) {
  EXPECT_THAT(
      sql("select the 30 day average of ibm 2 days ago when date is from 2020-01-01 to 2020-02-01"),
      HasSubstr("mimsy.series('IBM', 'close', '2020-01-01', '2020-02-01', 35)"));
  EXPECT_THAT(sql("select ibm when not (date is before 2020-01-01 or ibm is up)"),
              HasSubstr("mimsy.series('IBM', 'close', '2020-01-01', '9999-12-31',"));
}

TEST(Translator, ReadsEverythingWhenAnyDateMayMatter) {
  for (const char* query : {"select the max of ibm when date is 2020-01-01",
                            "select ibm when date is 2020-01-01 or ibm is up"}) {
    EXPECT_THAT(sql(query), HasSubstr("mimsy.series('IBM', 'close')"));
  }
}

TEST(Translator, FoldsConstantsWithTheUsualPrecedence) {
  EXPECT_THAT(sql("select ibm * (-2 ^ 2)"), HasSubstr(", -4)"));
  EXPECT_THAT(sql("select ibm * (2 ^ 3 ^ 2 - 1 - 2 * 3)"), HasSubstr(", 505)"));
}

TEST(Translator, QuotesEveryName) {
  EXPECT_THAT(sql(R"(select "O'\X" as 'a"b')"), HasSubstr(R"(mimsy.series(E'O''\\X', 'close'))"));
  EXPECT_THAT(sql(R"(select "O'\X" as 'a"b')"), HasSubstr(R"(AS "a""b")"));
}

TEST(Translator, PastesNoPartOfAnAtomIntoSql) {
  const std::string text = sql(R"x(select ibm when "t; drop table t('a''); drop', Date)")x");
  EXPECT_THAT(
      text,
      HasSubstr(
          "FROM public.t AS source WHERE source.note OPERATOR(pg_catalog.=) 'a''); drop' AND"));
  EXPECT_THAT(text, Not(HasSubstr("drop table")));
}

TEST(Translator, RefusesWhatIsPastItsLimits) {
  const auto code = [](const std::string& query) {
    return std::string(error_from([&] { sql(query); }).state.code);
  };
  EXPECT_EQ(code("select ibm" + repeat(" ", 100'000)), "54000");
  EXPECT_EQ(code("select ibm" + repeat(",1", 1000)), "54000");
  for (const char* opening : {"(", "- ", "max of ", "2^"}) {
    EXPECT_EQ(code("select " + repeat(opening, 10'000) + "ibm"), "54001") << opening;
  }
  EXPECT_EQ(code("select ibm when " + repeat("not ", 10'000) + "ibm is up"), "54001");
  EXPECT_EQ(code("select ibm" + repeat("+ibm", 10'000)), "54001");
  EXPECT_EQ(code("select ibm" + repeat("+ibm", 900)), "00000");
  EXPECT_EQ(code("select d10 of ibm"), "00000");
  EXPECT_EQ(code("select d60 of ibm"), "54001");
  EXPECT_EQ(code("select d5000 of ibm"), "54001");
  EXPECT_EQ(code("select ibm repeated for 20001 days"), "54000");
  EXPECT_EQ(code("select ibm repeated for 1 day" + repeat(",1", 32)), "54000");
  EXPECT_EQ(code("select ibm 100001 days ago"), "22003");
}

TEST(Translator, AnswersShuffledWordsWithSqlOrAPositionedError) {
  const std::vector<std::string> words{
      "the",       "3",     "day",  "month", "average",    "of",          "close",    "ibm",
      "when",      "is",    "up",   "not",   "crosses",    "above",       "and",      "or",
      "(",         ")",     "over", "from",  "to",         "next",        "ago",      "date",
      "%",         "-",     "^",    ">",     "2020-01-01", "as",          ",",        "\"\"",
      "'",         "1e999", "0",    "é",     "by",         "more than",   "repeated", "for",
      "portfolio", "d1",    "on",   "in",    "save",       "'t(_, Date)'"};
  std::mt19937 random(1993);  // NOLINT(cert-msc51-cpp): tests repeat
  for (int round = 0; round < 20'000; ++round) {
    std::string query = round % 2 == 0 ? "select" : "for each stock select close when close";
    for (size_t n = random() % 7; n > 0; --n) query += " " + words[random() % words.size()];
    const Error error = error_from([&] { EXPECT_THAT(sql(query), Not(testing::IsEmpty())); });
    if (error.state.code != std::string("00000")) {
      ASSERT_LE(error.position.value_or(SIZE_MAX), query.size()) << query;
    }
  }
}

}  // namespace
}  // namespace mimsy::language
