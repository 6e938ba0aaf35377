// What the builder offers for a part of a statement.
#include "mimsy/language/offers.h"

#include "mimsy/language/edits.h"
#include "mimsy/language/suggestions.h"
#include "mimsy/language/templates.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

struct FilledTemplate {
  std::vector<Fragment> fragments;
  bool has_formula = false;  // from among the parts that were given
};

// Each of `parts` goes into the first free gap of its sort, if there is one.
FilledTemplate fill_template(std::string_view text, const Tree& tree, std::vector<size_t> parts) {
  FilledTemplate result;
  size_t done = 0;
  for (Tokens tokens(text, kFirstDay); tokens.peek().kind != Token::Kind::kEnd;) {
    const size_t begin = tokens.peek().begin;
    const std::optional<Sort> sort = accept_gap(tokens);
    if (!sort) tokens.take();
    const auto part = std::ranges::find(parts, sort, [&](size_t i) { return tree[i].sort; });
    if (part == parts.end()) continue;
    result.fragments.push_back({text.substr(done, begin - done)});
    result.fragments.push_back({tree.text_of(tree[*part].inner), is_formula(*sort)});
    result.has_formula |= is_formula(*sort);
    done = tokens.peek(-1).end;
    parts.erase(part);
  }
  result.fragments.push_back({text.substr(done)});
  return result;
}

// The first gap from a position on, or else the first of all, or else 0.
size_t gap_after(const Tree& tree, size_t position) {
  size_t first = 0;
  for (size_t i = 0; i < tree.parts().size(); ++i) {
    if (!tree[i].is_gap) continue;
    if (tree[i].range.end > position) return i;
    if (first == 0) first = i;
  }
  return first;
}

class Offerer {
 public:
  Offerer(const Tree& tree, size_t part) : tree_(tree), part_(part) {}

  std::vector<Offer> offer(std::string_view entry) && {
    const Part& part = tree_[part_];
    if (is_leaf(part.sort)) offer_values(entry);
    if (!part.is_gap) offer_clauses(part_);
    if (!part.is_gap && is_clause(tree_[part.parent].sort) &&
        tree_[part.parent].sort != Sort::kClause)
      offer_clauses(part.parent);
    if (is_formula(part.sort) && !part.is_gap) offer_wrappers();
    if (is_formula(part.sort)) offer_kinds();
    if (part.sort == Sort::kCondition) offer_named_conditions();
    if (part_ != 0) add_even_if_refused("Remove", "Remove", remove_part(tree_, part_));
    if (tree_.text() == kNewQuery && part_ == 0) {
      const Tree backtest("backtest [symbol] buy when [condition]", tree_.vocabulary());
      add("Add", "backtest", {backtest});
    }
    return std::move(all_);
  }

 private:
  void add_even_if_refused(std::string_view family, std::string_view label, const Edit& edit) {
    Offer& offer = all_.emplace_back(Offer{std::string(family), std::string(label), {}, {}});
    if (edit.tree) {
      offer.text = text_with_comments(tree_, *edit.tree);
      offer.next = gap_after(*edit.tree, edit.range.begin);
    } else {
      offer.refusal = edit.refusal;
    }
  }

  void add(std::string_view family, std::string_view label, Edit edit) {
    edit = checked(tree_, std::move(edit));
    if (edit.tree && edit.tree->text() != tree_.text()) add_even_if_refused(family, label, edit);
  }

  void offer_values(std::string_view entry) {
    const Part& leaf = tree_[part_];
    for (const auto& [family, label, text, is_step] : suggestions_for(tree_, part_, entry)) {
      const Edit edit = checked(tree_, replace_leaf(tree_, part_, text));
      if (!edit.tree && family != kTyped) continue;
      add_even_if_refused(family, label, edit);
      all_.back().is_current = family != kTyped && same_word(text, tree_.text_of(leaf.range));
      const bool is_still_there =
          edit.tree && part_ < edit.tree->parts().size() && (*edit.tree)[part_].range == edit.range;
      if (is_step && is_still_there) all_.back().next = part_;
    }
  }

  void offer_clauses(size_t owner) {
    for (const auto& [sort, family, label, text] : clause_templates()) {
      if (sort == tree_[owner].sort) add(family, label, add_clause(tree_, owner, text));
    }
  }

  void offer_wrappers() {
    const Part& part = tree_[part_];
    for (const size_t child : part.children) {
      const std::string_view text = tree_.text_of(tree_[child].inner);
      if (tree_[child].sort == part.sort)
        add("Keep only", abbreviate(text), replace_part(tree_, part_, std::array{Fragment{text}}));
    }
    for (const Template& form : formula_templates()) {
      if (form.sort != part.sort) continue;
      if (const FilledTemplate filled = fill_template(form.text, tree_, {part_});
          filled.has_formula)
        add("Put it in", form.label, replace_part(tree_, part_, filled.fragments));
    }
  }

  // The new kind takes over those parts of the old one that fit it.
  void offer_kinds() {
    const Part& part = tree_[part_];
    for (const auto& [sort, family, label, text] : formula_templates()) {
      if (sort != part.sort) continue;
      const FilledTemplate filled = fill_template(text, tree_, part.children);
      // This would throw the part away, where "Put it in" keeps it.
      const bool is_wasteful = !filled.has_formula && text.find(gap_for(sort)) != std::string::npos;
      if (part.is_gap || !is_wasteful) {
        add(part.is_gap ? family : "Change it to", label,
            replace_part(tree_, part_, filled.fragments));
      }
    }
  }

  void offer_named_conditions() {
    const Catalog& catalog = tree_.vocabulary().catalog();
    const auto offer_one = [&](const std::string& name, Sort sort, std::string_view rest) {
      const std::string text = spelled(sort, name, catalog) + std::string(rest);
      add(tree_[part_].is_gap ? "Others" : "Change it to", name,
          replace_part(tree_, part_, std::array{Fragment{text}}));
    };
    for (const std::string& column : catalog.labels())
      offer_one(column, Sort::kColumn, " is [label]");
    for (const std::string& name : catalog.object_names(ObjectKind::kDefinition))
      offer_one(name, Sort::kProperty, " of [symbol]");
  }

  const Tree& tree_;
  size_t part_;
  std::vector<Offer> all_;
};

}  // namespace

std::vector<Offer> offers_for(const Tree& tree, size_t part, std::string_view entry) {
  if (part >= tree.parts().size())
    throw Error(sqlstate::kBadArgument, "the statement has no such part");
  return Offerer(tree, part).offer(entry);
}

}  // namespace mimsy::language
