// Changes to one part of a statement's text.
#include "mimsy/language/edits.h"

#include <set>

#include "mimsy/text.h"

namespace mimsy::language {
namespace {

bool is_within(const Tree& tree, size_t part, size_t ancestor) {
  while (part > ancestor) part = tree[part].parent;
  return part == ancestor;
}

// Whether each clause and formula of `before` that was not in `range` is still one in `after`.
// Text that is added at the very end of a part joins it only if that part has `owner` in it.
bool keeps_parts(const Tree& before, const Tree& after, TextRange range, size_t owner) {
  const size_t growth = after.text().size() - before.text().size();
  std::set<std::tuple<size_t, size_t, bool>> found;
  for (const Part& part : after.parts()) {
    if (!is_leaf(part.sort)) found.emplace(part.inner.begin, part.inner.end, is_formula(part.sort));
  }
  for (size_t i = 1; i < before.parts().size(); ++i) {
    const Part& part = before[i];
    const bool is_around = is_within(before, owner, i);
    if (is_leaf(part.sort) || (range.contains(part.inner) && !is_around)) continue;
    auto [begin, end] = part.inner;
    if (begin >= range.end && !is_around) begin += growth;
    if (end > range.begin || is_around) end += growth;
    if (!found.contains({begin, end, is_formula(part.sort)})) return false;
  }
  return true;
}

// Puts `text` in the place of `range`, which is directly inside the part `owner`.
Edit splice(const Tree& tree, size_t owner, TextRange range, std::string_view text) {
  Edit edit{.range = {range.begin, range.begin + text.size()}};
  try {
    std::string changed = std::string(tree.text()).replace(range.begin, range.size(), text);
    if (trim(changed).empty()) return edit;
    Tree after(std::move(changed), tree.vocabulary());
    if (keeps_parts(tree, after, range, owner)) edit.tree = std::move(after);
  } catch (const Error& error) {
    edit.refusal = error.what();
  }
  return edit;
}

bool has_formula_at(const Tree& tree, TextRange range) {
  return std::ranges::any_of(tree.parts(), [&](const Part& part) {
    return is_formula(part.sort) && (part.inner == range || part.range == range);
  });
}

// `brackets` says which of the fragments have parentheses, and then whether the whole has.
Edit replace_with_brackets(const Tree& tree, size_t part, std::span<const Fragment> fragments,
                           const std::vector<bool>& brackets) {
  const size_t begin = tree[part].range.begin;
  std::string text = brackets.back() ? "(" : "";
  std::vector<TextRange> formulas;
  for (size_t i = 0; i < fragments.size(); ++i) {
    const size_t start = begin + text.size();
    const auto& [words, is_formula] = fragments[i];
    text += is_formula && brackets[i] ? fmt::format("({})", words) : std::string(words);
    if (is_formula) formulas.push_back({start, begin + text.size()});
  }
  if (brackets.back()) text += ")";
  formulas.push_back({begin, begin + text.size()});
  Edit edit = splice(tree, tree[part].parent, tree[part].range, text);
  const auto is_whole = [&](TextRange range) { return has_formula_at(*edit.tree, range); };
  if (edit.tree && !std::ranges::all_of(formulas, is_whole)) edit.tree.reset();
  return edit;
}

bool is_comma(const Tree& tree, size_t part) { return tree.text_of(tree[part].range) == ","; }

// Takes a part out together with the comma before it, or else the one after it, or else alone.
Edit cut_out(const Tree& tree, size_t part) {
  const size_t owner = tree[part].parent;
  const std::vector<size_t>& siblings = tree[owner].children;
  const size_t place = *position_in(siblings, part);
  const auto cut = [&](size_t first, size_t last) {
    const TextRange range{tree[siblings[first]].range.begin, tree[siblings[last]].range.end};
    // The space on one side goes too, which is that of the comma if there is one.
    const bool takes_space_before = first > 0 && (first < place || last == place);
    if (takes_space_before)
      return splice(tree, owner, {tree[siblings[first - 1]].range.end, range.end}, "");
    const bool has_next = last + 1 < siblings.size();
    return splice(tree, owner,
                  {range.begin, has_next ? tree[siblings[last + 1]].range.begin : range.end}, "");
  };
  if (place > 1 && is_comma(tree, siblings[place - 1])) {
    if (Edit edit = cut(place - 1, place); edit.tree) return edit;
  }
  if (place + 1 < siblings.size() && is_comma(tree, siblings[place + 1])) {
    if (Edit edit = cut(place, place + 1); edit.tree) return edit;
  }
  const Sort sort = tree[part].sort;
  return is_clause(sort) && sort != Sort::kAttribute ? cut(place, place) : Edit();
}

// Leaves only the one other formula of its parent's sort, as when one side of "and" goes.
Edit keep_sibling(const Tree& tree, size_t part) {
  const Part& parent = tree[tree[part].parent];
  std::vector<Fragment> kept;
  for (const size_t child : parent.children) {
    if (child != part && tree[child].sort == parent.sort)
      kept.push_back({tree.text_of(tree[child].inner)});
  }
  return is_formula(parent.sort) && kept.size() == 1 ? replace_part(tree, tree[part].parent, kept)
                                                     : Edit();
}

// Whether its parent would be nothing without it, as "when" is without its condition.
bool is_essential(const Tree& tree, size_t part) {
  const Part& parent = tree[tree[part].parent];
  const auto is_other_content = [&](size_t child) {
    return child != part && tree[child].sort < Sort::kWords && !is_clause(tree[child].sort);
  };
  const bool is_all = is_formula(parent.sort) && parent.inner == tree[part].range;
  return is_all || (is_clause(parent.sort) && !is_clause(tree[part].sort) &&
                    std::ranges::none_of(parent.children, is_other_content));
}

std::vector<std::string_view> comments_in(std::string_view text) {
  std::vector<std::string_view> comments;
  size_t done = 0;
  for (Tokens tokens(text, kFirstDay); done < text.size(); done = tokens.take().end) {
    for (const std::string_view line :
         split(text.substr(done, tokens.peek().begin - done), "\r\n")) {
      if (!trim(line).empty()) comments.push_back(trim(line));
    }
  }
  return comments;
}

}  // namespace

Edit replace_part(const Tree& tree, size_t part, std::span<const Fragment> fragments) {
  std::vector<bool> brackets(fragments.size() + 1, false);
  Edit best = replace_with_brackets(tree, part, fragments, brackets);
  if (best.tree) return best;
  brackets.flip();
  Edit bracketed = replace_with_brackets(tree, part, fragments, brackets);
  if (!bracketed.tree) return best;
  for (size_t i = 0; i < brackets.size(); ++i) {
    if (i < fragments.size() && !fragments[i].is_formula) continue;
    brackets[i] = false;
    Edit plainer = replace_with_brackets(tree, part, fragments, brackets);
    brackets[i] = !plainer.tree;
    if (plainer.tree) bracketed = std::move(plainer);
  }
  return bracketed;
}

Edit replace_leaf(const Tree& tree, size_t leaf, std::string_view text) {
  const size_t owner = tree[leaf].parent;
  Edit plain = splice(tree, owner, tree[leaf].range, text);
  if (plain.tree || !is_formula(tree[owner].sort)) return plain;
  // The new words bind differently, so the formula that they are in is written again.
  std::vector<Fragment> fragments;
  size_t done = tree[owner].inner.begin;
  for (const size_t child : tree[owner].children) {
    if (child != leaf && !is_formula(tree[child].sort)) continue;
    fragments.push_back({tree.text_of({done, tree[child].range.begin})});
    fragments.push_back({child == leaf ? text : tree.text_of(tree[child].inner), child != leaf});
    done = tree[child].range.end;
  }
  fragments.push_back({tree.text_of({done, std::max(done, tree[owner].inner.end)})});
  return replace_part(tree, owner, fragments);
}

Edit add_clause(const Tree& tree, size_t owner, std::string_view clause) {
  const auto add_at = [&](size_t position, const std::string& text) {
    Edit edit = splice(tree, owner, {position, position}, text);
    const std::string_view item =
        trim(std::string_view(text).substr(text.starts_with(',') ? 1 : 0));
    const size_t begin = position + (item.data() - text.data());
    const auto is_added = [&](size_t child) {
      const Part& part = (*edit.tree)[child];
      return part.range == TextRange{begin, begin + item.size()} &&
             (is_clause(part.sort) || text.starts_with(','));
    };
    // The owner's number is as it was, since only parts that come after it are new.
    if (edit.tree && std::ranges::none_of(edit.tree->parts().at(owner).children, is_added))
      edit.tree.reset();
    return edit;
  };
  const std::vector<size_t>& children = tree[owner].children;
  const std::string after = (clause.starts_with(',') ? "" : " ") + std::string(clause);
  for (size_t i = children.size(); i-- > 0;) {
    const bool is_in_list =
        is_comma(tree, children[i]) || (i + 1 < children.size() && is_comma(tree, children[i + 1]));
    if (is_in_list || !tree[owner].inner.contains(tree[children[i]].range)) continue;
    if (Edit edit = add_at(tree[children[i]].range.end, after); edit.tree) return edit;
  }
  if (owner != 0) return {};
  return add_at(tree[children.front()].range.begin, std::string(clause) + " ");
}

Edit remove_part(const Tree& tree, size_t part) {
  const Part& gone = tree[part];
  if (gone.sort == Sort::kStatement || gone.sort == Sort::kKeyword) return {};
  if (gone.sort == Sort::kWords) return remove_part(tree, gone.parent);
  if (Edit edit = checked(tree, cut_out(tree, part)); edit.tree || is_clause(gone.sort))
    return edit;
  if (Edit edit = checked(tree, keep_sibling(tree, part)); edit.tree) return edit;
  if (is_essential(tree, part)) {
    if (Edit edit = remove_part(tree, gone.parent); edit.tree) return edit;
  }
  if (gone.is_gap) return {.refusal = "the statement cannot do without it"};
  const std::string gap = gap_for(gone.sort);
  return checked(tree, is_leaf(gone.sort) ? replace_leaf(tree, part, gap)
                                          : replace_part(tree, part, std::array{Fragment{gap}}));
}

Edit checked(const Tree& before, Edit edit) {
  if (!edit.tree) return edit;
  const std::optional<Error> mistake = edit.tree->mistake();
  if (!mistake) {
    const bool turns_english =
        edit.tree->may_be_english() && !before.mistake() && !before.may_be_english();
    return turns_english ? Edit{.refusal = "it would be read as English"} : std::move(edit);
  }
  const std::optional<Error> old = before.mistake();
  // One mistake hides the next, so it must be possible to mend the first and leave the second.
  const bool lies_beyond = mistake->position.value_or(0) >= edit.range.end;
  if (old && (lies_beyond || std::string_view(old->what()) == mistake->what())) return edit;
  return {.refusal = mistake->what()};
}

std::string text_with_comments(const Tree& before, const Tree& after) {
  std::string text = after.text();
  const std::vector<std::string_view> kept = comments_in(after.text());
  for (const std::string_view comment : comments_in(before.text())) {
    if (!position_in(kept, comment)) (text += '\n') += comment;
  }
  return text;
}

}  // namespace mimsy::language
