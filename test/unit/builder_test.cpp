// A statement's tree, the edits that are offered for its parts, and what completion expects.
#include <fmt/ranges.h>

#include <random>

#include "mimsy/language/completion.h"
#include "mimsy/language/edits.h"
#include "mimsy/language/offers.h"
#include "mimsy/language/templates.h"
#include "mimsy/text.h"
#include "small_catalog.h"
#include "support.h"

namespace mimsy::language {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

// Its volume is one of the fundamentals, so that the phrases for those can be offered.
class BuilderCatalog : public SmallCatalog {
  std::vector<std::string> object_names(ObjectKind kind) const override {
    return kind == ObjectKind::kPortfolio ? std::vector<std::string>{"pair"}
                                          : std::vector<std::string>();
  }
  std::vector<std::string> properties() const override {
    return {"close", "high", "low", "volume", "ret"};
  }
  bool is_filed(const Read& read) const override { return read.property == "volume"; }
};

Tree tree_of(std::string text) {
  static const BuilderCatalog kCatalog;
  static const Vocabulary kVocabulary(
      kCatalog, [] { return std::vector<std::string>{"dow"}; }, "");
  return {std::move(text), kVocabulary};
}

// Braces go around each clause and formula, and a leaf follows its sort.
std::string drawn(const Tree& tree, size_t part = 0) {
  const Part& it = tree[part];
  const std::string_view text = tree.text_of(it.range);
  if (it.is_gap || it.sort >= Sort::kWords) return std::string(text);
  if (is_leaf(it.sort)) return fmt::format("{}:{}", name_of(it.sort), text);
  std::vector<std::string> children;
  for (const size_t child : it.children) children.push_back(drawn(tree, child));
  const std::string inside = fmt::format("{}", fmt::join(children, " "));
  return is_formula(it.sort)  ? "{" + inside + "}"
         : is_clause(it.sort) ? "<" + inside + ">"
                              : inside;
}

// Those of the outermost part with these words that is no attribute, or with a "." before them, of
// the innermost. No words mean the statement.
std::vector<Offer> offers_at(const std::string& text, std::string_view words,
                             std::string_view entry = {}) {
  const Tree tree = tree_of(text);
  const bool is_innermost = words.starts_with('.');
  size_t found = 0;
  for (size_t i = 1; i < tree.parts().size() && (found == 0 || is_innermost); ++i) {
    if (tree.text_of(tree[i].range) == words.substr(is_innermost ? 1 : 0) &&
        tree[i].sort != Sort::kAttribute)
      found = i;
  }
  EXPECT_EQ(found == 0, words.empty()) << words << " in " << text;
  return offers_for(tree, found, entry);
}

// `choice` is a label, or a family, ": " and a label.
std::string after_click(const std::string& text, std::string_view words, std::string_view choice,
                        std::string_view entry = {}) {
  for (const Offer& offer : offers_at(text, words, entry)) {
    if (offer.label == choice || offer.family + ": " + offer.label == choice)
      return offer.refusal.empty() ? offer.text : "refused: " + offer.refusal;
  }
  return "not offered";
}

TEST(Tree, HasEachPartWithItsSort) {
  EXPECT_EQ(drawn(tree_of("select (close of ibm + 2) * 3 as x when not [condition] -- why")),
            "select <{{( {property:close of symbol:ibm} + {number:2} )} * {number:3}} <as name:x>> "
            "<when {not [condition]}>");
  EXPECT_EQ(drawn(tree_of("for each stock in ([symbol]) graph the 3-month max of low 1 day ago")),
            "<for each stock <in ( [symbol] )>> graph <{{the window:3-month aggregate:max of "
            "{property or symbol:low}} period:1 day ago}>");
  EXPECT_EQ(drawn(tree_of("backtest ibm buy when d1 > n, for n in (1, 2)")),
            "backtest symbol:ibm <buy when {{property or symbol:d1} > {number:n}}> , "
            "<for n in ( number:1 , number:2 )>");
}

TEST(Tree, ShowsAnAggregateOfOneNameAsAnAggregate) {
  EXPECT_EQ(drawn(tree_of("select stdev of ibm")),
            "select <{aggregate:stdev of {property or symbol:ibm}}>");
}

TEST(Tree, ShowsAPeriodWithTheAggregateThatTakesIt) {
  EXPECT_EQ(drawn(tree_of("select max of pcmove of ibm in 2016")),
            "select <{aggregate:max of {aggregate:pcmove of {property or symbol:ibm}} "
            "<in date:2016>}>");
}

TEST(Tree, PointsAnErrorIntoTheTextWithTheGaps) {
  try {
    tree_of("select [series] + [series] )");
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.position, 27);
  }
  EXPECT_THROW(tree_of("select ibm" + std::string(kLongestTreeText, ' ')), Error);
  EXPECT_THROW(offers_for(tree_of("select ibm"), 99), Error);
}

TEST(Offers, AddOnlyTheParenthesesThatAreNeeded) {
  EXPECT_EQ(after_click("select ibm + 1", "ibm + 1", "Put it in: A * B"),
            "select (ibm + 1) * [series]");
  EXPECT_EQ(after_click("select ibm + 1", "ibm", "Put it in: A * B"), "select ibm * [series] + 1");
  EXPECT_EQ(after_click("select 1 - [series]", "[series]", "A - B"),
            "select 1 - ([series] - [series])");
  EXPECT_EQ(after_click("select ibm - 1 + 2", "+", "*"), "select (ibm - 1) * 2");
  EXPECT_EQ(after_click("select ibm * (1 + 2)", "(1 + 2)", "Keep only: 2"), "select ibm * 2");
  EXPECT_EQ(after_click("select 2 ^ ibm", ".2", "-2", "-2"), "select (-2) ^ ibm");
  EXPECT_EQ(after_click("select ibm when ibm > 1 and ibm > 2 and ibm > 3", "and", "or"),
            "select ibm when (ibm > 1 or ibm > 2) and ibm > 3");
}

TEST(Offers, RemoveAPartAndKeepTheRest) {
  const auto without = [](const char* text, const char* words) {
    return after_click(text, words, "Remove");
  };
  EXPECT_EQ(without("select ibm when ibm > 1 or ibm > 2", "ibm > 1"), "select ibm when ibm > 2");
  EXPECT_EQ(without("select ibm when ibm > 1 limit 3", "ibm > 1"), "select ibm limit 3");
  EXPECT_EQ(without("select 2 * (ibm + 1)", ".2"), "select ibm + 1");
  EXPECT_EQ(without("select ibm as a, sp500", "ibm"), "select sp500");
  EXPECT_EQ(without("select ibm as a, sp500", "a"), "select ibm, sp500");
  EXPECT_EQ(without("select ibm, sp500 limit 1", "sp500"), "select ibm limit 1");
  EXPECT_EQ(without("select the 5 day max of ibm", "max"), "select ibm");
  EXPECT_EQ(without("select the 5 day max of ibm", "ibm"), "select the 5 day max of [series]");
  EXPECT_EQ(without("select low of ibm", "ibm"), "select low of [symbol]");
  EXPECT_EQ(without("for each stock in (ibm, sp500) select low", "ibm"),
            "for each stock in (sp500) select low");
  EXPECT_EQ(without("for each stock select ibm", "for each stock"), "select ibm");
  EXPECT_EQ(without("for each stock select low", "for each stock"),
            "refused: property \"low\" needs a symbol");
  EXPECT_EQ(without("backtest ibm buy when low > 1, costs 1 bp, stop loss 5%", "costs 1 bp"),
            "backtest ibm buy when low > 1, stop loss 5%");
}

TEST(Offers, KeepSpacingAndComments) {
  EXPECT_EQ(after_click("SELECT  low of ibm -- a\n  , 2*ibm; -- b", "low", "high"),
            "SELECT  high of ibm -- a\n  , 2*ibm; -- b");
  EXPECT_EQ(after_click("select ibm -- why", "", "when"), "select ibm when [condition] -- why");
  EXPECT_EQ(after_click("select ibm + -- why\n1", "1", "Remove"), "select ibm\n-- why");
}

TEST(Offers, ChangeOneHalfOfAPeriodOrOneFieldOfADate) {
  EXPECT_EQ(after_click("select the 3 month max of ibm", "3 month", "6"),
            "select the 6 month max of ibm");
  EXPECT_EQ(after_click("select ibm 1 day ago", "1 day", "7", "7"), "select ibm 7 days ago");
  EXPECT_EQ(after_click("select ibm 30 days ago", "30 days", "week"), "select ibm 30 weeks ago");
  const auto date = [](const std::string& written, const char* choice) {
    return after_click("select ibm when date is " + written, written, choice).substr(24);
  };
  EXPECT_EQ(date("\"2 Jan 2019\"", "Day: 15"), "2019-01-15");
  EXPECT_EQ(date("2019-01-31", "Feb"), "2019-02-28");
  EXPECT_EQ(date("2019-03", "2017"), "2017-03");
  EXPECT_EQ(after_click("select ibm when date is in [year]", "[year]", "2019"),
            "select ibm when date is in 2019");
}

TEST(Offers, LeaveOutWhatCannotRun) {
  EXPECT_EQ(after_click("select [series]", "[series]", "Each stock's property"), "not offered");
  EXPECT_EQ(after_click("select ibm", "", "top"), "not offered");
  EXPECT_EQ(after_click("select ibm when ibm > 1", "", "when"), "not offered");
  EXPECT_EQ(after_click("select the 5 day max of ibm", "max", "correlation"), "not offered");
  EXPECT_EQ(after_click("select ibm limit 1", "select", "summarize"), "not offered");
  EXPECT_EQ(after_click("select ibm limit 1", "1", "1 offset 2", "1 offset 2"),
            "refused: expected a number, but found \"1 offset 2\"");
}

TEST(Offers, MendOneMistakeOfSeveral) {
  EXPECT_EQ(after_click("select low of imb, low of xyz", "imb", "IBM"),
            "select low of IBM, low of xyz");
}

TEST(Offers, IncludeEveryTemplateSomewhere) {
  std::set<std::string> offered;
  for (const char* text :
       {"select [series]", "for each stock select [series] when [condition]",
        "for each stock select volume when low is up top 3 by low order by low save as x",
        "for each stock in (ibm) select [series] repeated for 3 days",
        "for each stock select round(low), if low > 1 then 1, last known low, rank of low",
        "for each stock select max of low, max of low across stocks",
        "backtest ibm buy when low > 1"}) {
    const Tree tree = tree_of(text);
    for (size_t part = 0; part < tree.parts().size(); ++part) {
      for (const Offer& offer : offers_for(tree, part))
        offered.insert(fmt::format("{} {}", name_of(tree[part].sort), offer.label));
    }
  }
  for (const auto templates : {formula_templates(), clause_templates()}) {
    for (const Template& form : templates) {
      EXPECT_TRUE(offered.contains(fmt::format("{} {}", name_of(form.sort), form.label)))
          << form.text;
    }
  }
}

TEST(Offers, TakenAtRandomLeaveNoMistakeAndNoGapThatCannotBeFilled) {
  std::mt19937 random(1993);  // NOLINT(cert-msc51-cpp): tests repeat
  for (int round = 0; round < 12; ++round) {
    Tree tree = tree_of("");
    for (int click = 0; click < 40; ++click) {
      const auto gap = position_in(tree.parts(), true, &Part::is_gap);
      const size_t part = gap && random() % 4 != 0 ? *gap : random() % tree.parts().size();
      const Sort sort = tree[part].sort;
      const std::string name = fmt::format("n{}", click);
      std::vector<Offer> offers = offers_for(tree, part,
                                             sort == Sort::kNewName ? name
                                             : sort == Sort::kAtom  ? "t(_, Date)"
                                                                    : "");
      std::erase_if(offers, [](const Offer& offer) { return !offer.refusal.empty(); });
      const auto fills = [](const Offer& offer) { return offer.family != "Remove"; };
      ASSERT_TRUE(!tree[part].is_gap || std::ranges::any_of(offers, fills))
          << name_of(sort) << " in " << tree.text();
      if (offers.empty()) continue;
      const Offer& offer = offers[random() % offers.size()];
      tree = tree_of(offer.text);
      ASSERT_FALSE(tree.mistake() || tree.may_be_english()) << tree.text();
      ASSERT_LT(offer.next, tree.parts().size());
    }
  }
}

TEST(Completion, ExpectsWhatTheParserCanTake) {
  const auto after = [](const char* text) { return expected_after(text, SmallCatalog().today()); };
  EXPECT_THAT(after("select close of").sorts, ElementsAre(Sort::kSymbol));
  EXPECT_THAT(after("select close of").keywords, IsEmpty());
  EXPECT_THAT(after("select the 3 day").sorts, ElementsAre(Sort::kAggregate));
  EXPECT_THAT(after("select stdev of").sorts, Contains(Sort::kProperty));
  EXPECT_THAT(after("select ibm as").sorts, IsEmpty());
  EXPECT_THAT(after("select ibm").sorts, IsEmpty());
  EXPECT_THAT(after("select ibm").keywords, Contains("when"));
  EXPECT_THAT(after("select ibm").keywords, testing::Not(Contains("select")));
  EXPECT_THAT(after("select ibm when ibm").keywords, Contains("crosses above"));
  EXPECT_THAT(after("select").keywords, Contains("weekly"));
  EXPECT_THAT(after("for each stock in").sorts, ElementsAre(Sort::kGroup));
  EXPECT_THAT(after("backtest ibm buy when low > 1,").keywords, Contains("stop loss"));
  EXPECT_THAT(after("which stocks are above their").sorts, Contains(Sort::kAggregate));
  EXPECT_THAT(after("what is the close of ").keywords, IsEmpty());
}

}  // namespace
}  // namespace mimsy::language
