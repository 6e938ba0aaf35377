// A statement's text as a tree of parts.
#include "mimsy/language/tree.h"

#include "mimsy/interrupt.h"
#include "mimsy/language/known_names.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/templates.h"
#include "mimsy/language/translator.h"
#include "mimsy/overloaded.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

// A text with a stand-in in the place of each gap.
class FilledText {
 public:
  FilledText(std::string_view text, const Vocabulary& vocabulary) {
    size_t done = 0;
    bool has_stock = false;
    for (Tokens tokens(text, kFirstDay), ahead = tokens; tokens.peek().kind != Token::Kind::kEnd;) {
      has_stock |= tokens.comes("for each") || tokens.comes("backtest") || tokens.comes("define");
      if (const std::optional<Sort> sort = accept_gap(ahead)) {
        const TextRange range{tokens.peek().begin, ahead.peek(-1).end};
        text_ += text.substr(done, range.begin - done);
        // The spaces keep a stand-in from joining a word that touches its gap.
        const std::string words = " " + vocabulary.stand_in(*sort, tokens, has_stock) + " ";
        gaps_.push_back({*sort, range, {text_.size() + 1, text_.size() + words.size() - 1}});
        text_ += words;
        done = range.end;
      } else {
        ahead.take();
      }
      while (tokens.index() < ahead.index()) tokens.take();
    }
    text_ += text.substr(done);
  }

  const std::string& text() const { return text_; }

  // Where a position is in the text with the gaps. One inside a stand-in is at its gap's start.
  size_t unfilled(size_t position) const {
    const Gap* gap = last_gap_from(position);
    if (gap == nullptr) return position;
    if (position < gap->filled.end) return gap->range.begin;
    return gap->range.end + std::max<size_t>(position - gap->filled.end, 1) - 1;
  }

  // The marks for the text with the gaps, in which each gap is one part.
  std::vector<Marks::Mark> unfilled(const Marks& marks) const {
    Marks result;
    for (const auto& [sort, range] : marks.in_order()) {
      if (!splits_gap(range.begin) && !splits_gap(range.end))
        result.add(sort, {unfilled(range.begin), unfilled(range.end)});
    }
    for (const Gap& gap : gaps_) result.add(gap.sort, gap.range);
    return result.in_order();
  }

  bool is_gap(Marks::Mark mark) const {
    return std::ranges::any_of(
        gaps_, [&](const Gap& gap) { return gap.range == mark.range && gap.sort == mark.sort; });
  }

 private:
  struct Gap {
    Sort sort;
    TextRange range;
    TextRange filled;
  };

  const Gap* last_gap_from(size_t position) const {
    const auto next = std::ranges::upper_bound(gaps_, position, {},
                                               [](const Gap& gap) { return gap.filled.begin; });
    return next == gaps_.begin() ? nullptr : &*std::prev(next);
  }
  bool splits_gap(size_t position) const {
    const Gap* gap = last_gap_from(position);
    return gap != nullptr && position > gap->filled.begin && position < gap->filled.end;
  }

  std::string text_;
  std::vector<Gap> gaps_;
};

// Nests the marks, and makes a leaf of the words that are left between them.
class PartNester {
 public:
  PartNester(std::string_view text, const FilledText& filled)
      : tokens_(text, kFirstDay),
        filled_(filled),
        parts_{{Sort::kStatement, {0, text.size()}, {0, text.size()}, 0}} {}

  std::vector<Part> nest(std::span<const Marks::Mark> marks) && {
    while (tokens_.peek().kind != Token::Kind::kEnd) {
      const size_t position = tokens_.peek().begin;
      while (parts_[open_].range.end <= position) open_ = parts_[open_].parent;
      for (; !marks.empty() && marks.front().range.begin <= position; marks = marks.subspan(1))
        open(marks.front());
      if (is_open_whole()) {
        tokens_.take();
      } else {
        const size_t end = parts_[open_].range.end;
        add_words(marks.empty() ? end : std::min(end, marks.front().range.begin));
      }
    }
    return std::move(parts_);
  }

 private:
  bool is_open_whole() const { return is_leaf(parts_[open_].sort) || parts_[open_].is_gap; }

  size_t add(Sort sort, TextRange range) {
    parts_[open_].children.push_back(parts_.size());
    parts_.push_back({sort, range, range, open_});
    return parts_.size() - 1;
  }

  void open(Marks::Mark mark) {
    if (is_open_whole() || !parts_[open_].range.contains(mark.range)) return;
    if (is_formula(mark.sort) && is_in_parentheses(mark.range)) {
      parts_[open_].inner = mark.range;
    } else {
      open_ = add(mark.sort, mark.range);
    }
    parts_[open_].is_gap = filled_.is_gap(mark);
  }

  // Whether the open part is only the range that comes next, in parentheses.
  bool is_in_parentheses(TextRange range) const {
    const Token& before = tokens_.peek(-1);
    const Token& after = tokens_.peek(tokens_.index_at(range.end) - tokens_.index());
    return is_formula(parts_[open_].sort) && before.is("(") && after.is(")") &&
           parts_[open_].inner == TextRange{before.begin, after.end};
  }

  void add_words(size_t end) {
    const size_t begin = tokens_.peek().begin;
    const auto [length, is_replaceable] =
        known_words(tokens_, tokens_.index_at(end) - tokens_.index());
    for (size_t i = 0; i < length; ++i) tokens_.take();
    add(is_replaceable ? Sort::kWords : Sort::kKeyword, {begin, tokens_.peek(-1).end});
  }

  Tokens tokens_;
  const FilledText& filled_;
  std::vector<Part> parts_;
  size_t open_ = 0;
};

Purpose purpose_of(const Query& query) {
  if (query.verb == "summarize") return Purpose::kSummary;
  return query.analysis ? Purpose::kSheet : Purpose::kRows;
}

}  // namespace

std::optional<Sort> accept_gap(Tokens& tokens) {
  if (!tokens.peek().is("[")) return {};
  for (auto sort = Sort::kSeries; sort < Sort::kWords; sort = Sort{static_cast<int>(sort) + 1}) {
    if (tokens.accept(fmt::format("[ {} ]", name_of(sort)))) return sort;
  }
  return {};
}

std::string gap_for(Sort sort) { return fmt::format("[{}]", name_of(sort)); }

std::optional<Error> unfilled_gap(const Request& request) {
  if (request.text.find('[') == std::string_view::npos) return {};
  for (Tokens tokens(request.text, kFirstDay, request.parameters, Dialect::kEnglish);
       tokens.peek().kind != Token::Kind::kEnd; tokens.take()) {
    const size_t position = tokens.peek().begin;
    if (const std::optional<Sort> sort = accept_gap(tokens))
      return Error(sqlstate::kSyntax, "the {} has yet to be chosen", name_of(*sort)).at(position);
  }
  return {};
}

Tree::Tree(std::string text, const Vocabulary& vocabulary)
    : text_(trim(text).empty() ? std::string(kNewQuery) : std::move(text)),
      vocabulary_(&vocabulary) {
  check_interrupt();
  if (text_.size() > kLongestTreeText) {
    throw Error(sqlstate::kLimit, "the builder takes statements of up to {} bytes",
                kLongestTreeText);
  }
  const FilledText filled(text_, vocabulary);
  Marks marks;
  try {
    Tokens tokens(filled.text(), vocabulary.catalog().today());
    tokens.marks = &marks;
    statement_ = parse(tokens);
  } catch (Error& error) {
    if (error.position) error.position = filled.unfilled(*error.position);
    if (error.position) error.query = text_;
    throw;
  }
  parts_ = PartNester(text_, filled).nest(filled.unfilled(marks));
}

std::optional<Error> Tree::mistake() const {
  const Catalog& catalog = vocabulary_->catalog();
  const auto check = [&](const Query& query) { translate(query, catalog, purpose_of(query)); };
  try {
    std::visit(Overloaded{check, [&](const Watch& watch) { check(watch.query); },
                          [&](const Define& define) { check_definition(define, catalog); },
                          [](const auto&) {}},
               statement_);
  } catch (Error& error) {
    if (error.position) error.position = FilledText(text_, *vocabulary_).unfilled(*error.position);
    return error;
  }
  return {};
}

bool Tree::may_be_english() const {
  return first_unknown_name(statement_, vocabulary_->catalog()).has_value();
}

}  // namespace mimsy::language
