// The symbol that a file's name stands for.
#include "mimsy/feed/file_name.h"

#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

// The words by which a name says that its file belongs with a symbol's prices.
constexpr std::string_view kCompanionWords =
    "split splits dividend dividends div divs actions fundamentals";
constexpr std::string_view kDownloadWords =
    "historicaldata historicalquotes historicalprices historical history data download export "
    "price prices quote quotes stock stocks daily table book1 sheet1 untitled";

// A date or a Unix time. Shorter numbers are tickers in Asia.
bool is_stamp(std::string_view word) {
  constexpr size_t kDigitsInDate = 8;
  return word.size() >= kDigitsInDate && is_digit(word.front()) &&
         std::ranges::all_of(word, [](char c) { return is_digit(c) || c == '-'; });
}

// In capitals, a word such as DATA or DIV is a ticker.
bool is_one_of(std::string_view word, std::string_view words) {
  return has_lower_case(word) && is_in_list(lower(word), words);
}

bool says_nothing(std::string_view word) {
  return is_one_of(word, kCompanionWords) || is_one_of(word, kDownloadWords) || is_stamp(word) ||
         word == "-";
}

bool looks_like_symbol(std::string_view word) {
  // An ISIN has 12 characters. A long word in small letters is a name, such as "microsoft".
  const size_t longest = has_lower_case(word.substr(0, word.find_first_of(".-="))) ? 6 : 12;
  return word.substr(0, word.find('.')).size() <= longest && std::ranges::all_of(word, [](char c) {
           return is_letter(c) || is_digit(c) ||
                  std::string_view(".-^=&$").find(c) != std::string_view::npos;
         });
}

// A symbol may come before the word that says what its file is, as in RAWB-splits.
std::vector<std::string_view> words_in(std::string_view stem) {
  std::vector<std::string_view> words;
  for (const std::string_view word : split(stem, " _")) {
    const size_t mark = word.find_last_of("-.");
    if (mark != 0 && mark != std::string_view::npos &&
        is_one_of(word.substr(mark + 1), kCompanionWords)) {
      words.insert(words.end(), {word.substr(0, mark), word.substr(mark + 1)});
    } else {
      words.push_back(word);
    }
  }
  return words;
}

}  // namespace

NamedSymbol symbol_in_name(const Options& options, Feed feed) {
  const std::string stem = options.stem();
  const std::vector<std::string_view> words = words_in(stem);
  std::vector<std::string_view> telling = words;
  std::erase_if(telling, says_nothing);
  const bool is_alone = telling.size() == 1;
  std::erase_if(telling, [&](std::string_view word) {
    const bool is_year = word.size() == 4 && (word.starts_with("19") || word.starts_with("20"));
    return !looks_like_symbol(word) || (!is_alone && (has_lower_case(word) || is_year));
  });
  const std::string guess(telling.size() == 1 ? telling.front() : "");
  // Under the whole name, splits or figures would belong to no prices, and so do nothing.
  if (feed == Feed::kSplits || feed == Feed::kDividends || feed == Feed::kFundamentals) {
    const auto is_companion = [](std::string_view word) {
      return is_one_of(word, kCompanionWords);
    };
    if (words.size() > 1 && is_companion(words.back())) {
      // These go with the prices in a file of the rest of the name, such as BRK_B.csv.
      const std::string_view before = words[words.size() - 2];
      const std::string rest(stem.data(), before.data() + before.size());
      return {rest, rest == guess, guess};
    }
    if (!guess.empty() && std::ranges::any_of(words, is_companion)) return {guess, true, guess};
  }
  return {stem, guess == stem && !stem.empty(), guess};
}

}  // namespace mimsy::feed
