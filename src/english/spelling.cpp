// The forms of a word, and which words are the language's own.
#include <unordered_map>
#include <unordered_set>

#include "mimsy/english/vocabulary.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

// Each stem, and then those of its forms that do not just add "s".
constexpr std::string_view kForms =
    "be is are was were been being am 'm 're,have has had having 've,do does did done doing,"
    "close closed closing,open opened opening,trade traded trading,"
    "finish finished finishes finishing,end ended ending,start started starting,"
    "rise rose risen rising,fall fell fallen falling,gain gained gaining,lose lost losing,"
    "loss losses,drop dropped dropping,rally rallied rallies rallying,jump jumped,climb climbed,"
    "advance advanced advancing,increase increased increasing,surge surged,soar soared,pop popped,"
    "spike spiked,appreciate appreciated,grow grew grown,go went gone going goes,"
    "decline declined declining,decrease decreased decreasing,plunge plunged,tumble tumbled,"
    "sink sank sunk,slide slid,crash crashed crashes,tank tanked,dip dipped,sell sold,move moved,"
    "change changed,swing swung,gap gapped gapping,make made making,beat beaten beating,"
    "cross crossed crosses crossing,outperform outperformed outperforming,"
    "underperform underperformed underperforming,lag lagged lagging,trail trailed,return returned,"
    "perform performed performing,hold held holding,break broke broken breaking,hit hitting,"
    "set setting,reach reached reaches,touch touched touches touching,print printed,post posted,"
    "record recorded,get got gotten,see saw seen,sit sat sitting,stay stayed,remain remained,"
    "exceed exceeded exceeding,equal equaled equalled,peak peaked,bottom bottomed,double doubled,"
    "triple tripled,average averaged averaging,occur occurred,happen happened,settle settled,"
    "bounce bounced,reclaim reclaimed,regain regained,recapture recaptured,deliver delivered,"
    "rebound rebounded,turn turned,stretch stretched,extend extended,recover recovered,"
    "invest invested investing,buy bought,sort sorted,order ordered,rank ranked,group grouped,"
    "show showed shown showing,form formed,spend spent,annualized annualised,realized realised,"
    "summarize summarise,win winning,company companies,equity equities,security securities,"
    "volatility volatilities,put putting,stand stood,come came";

// The words of the grammar that are in no table.
constexpr std::string_view kGrammarWords =
    "about across after again ago all also among amount and annual annually any anything as asc "
    "ascending at away back bar basis basket be before beginning between billion bn both bps "
    "break but buy by calculate calendar can chart company compare compute consecutive "
    "could count current currently daily data date day desc descending direction display distance "
    "distinct do dollar double during each earlier earliest either else end equity ever every "
    "everything extract far fetch filter find first flag following for forward fresh from get "
    "give graph group half happen have highest history hit how i identify if in inception include "
    "including into intraday invest ipo it itself just keep know last later latest level like "
    "limit list long longest look make many market me million minus mm month monthly mtd much "
    "multiple my name need negative never new next no none not now number occur of off offset on "
    "once one only onward or order other our out outside own past per percent percentage period "
    "please plot plus point position positive post preceding prev previous print prior pull put "
    "qtd quarter quarterly rank ratio reach recent recently record relative right row run running "
    "same scan screen second security see select session set share show since single sit so sort "
    "stand start stay still stock straight streak summarize symbol table tell than that them then "
    "there these they third this those thousand through ticker till time to today touch trade "
    "trailing triple turn twice universe until use using versus vs want way we week weekly weight "
    "weighted what when whenever where whether which while who whose with within worth would year "
    "yearly yesterday you ytd";

const std::unordered_set<std::string_view>& known() {
  static const auto words = [] {
    std::unordered_set<std::string_view> all;
    const auto add = [&](std::string_view text) {
      for (const std::string_view word : split(text, " ,/|?")) {
        if (word.size() > 1 || word == "i") all.insert(word);
      }
    };
    const auto add_rows = [&](const auto& table) {
      for (const auto& row : table) add(row.words.text());
    };
    add(kForms);
    add(kGrammarWords);
    add_rows(measures());
    add_rows(measure_sets());
    add_rows(folds());
    add_rows(superlatives());
    add_rows(rankings());
    add_rows(events());
    add_rows(relations());
    add_rows(movements());
    add_rows(formulas());
    add_rows(refusals());
    return all;
  }();
  return words;
}

}  // namespace

std::string stem_of(const std::string& word) {
  static const auto stems = [] {
    std::unordered_map<std::string_view, std::string_view> all;
    for (const std::string_view line : split(kForms, ",")) {
      const std::vector<std::string_view> forms = split(line, " ");
      for (const std::string_view form : forms) all.emplace(form, forms.front());
    }
    return all;
  }();
  if (const auto found = stems.find(word); found != stems.end()) return std::string(found->second);
  const bool is_plural = word.size() > 3 && word.ends_with('s') && !word.ends_with("ss") &&
                         !word.ends_with("us") && !word.ends_with("is");
  return is_plural ? word.substr(0, word.size() - 1) : word;
}

std::optional<int> number_named(std::string_view word) {
  static constexpr std::array<std::string_view, 21> kNames{
      "zero",     "one",     "two",     "three",     "four",     "five",     "six",
      "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",   "thirteen",
      "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"};
  if (word == "thirty") return 30;
  if (word == "fifty") return 50;
  const std::optional<size_t> place = position_in(kNames, word);
  return place ? std::optional<int>(*place) : std::nullopt;
}

bool is_known(const Word& word) {
  return known().contains(word.lower) || known().contains(word.stem) ||
         (word.stem.size() > 2 && (month_named(word.stem) || weekday_named(word.stem)));
}

std::vector<std::string> known_words() {
  std::vector<std::string> words;
  for (const std::string_view word : known()) {
    if (word.size() > 3) words.emplace_back(word);
  }
  return sorted_unique(std::move(words));
}

}  // namespace mimsy::english
