// Reads lines from a terminal, with libedit.
#include "mimsy/client/editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "mimsy/client/output.h"
#include "mimsy/client/script.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

constexpr int kEntriesKept = 1000;
constexpr size_t kMostListed = 120;

std::string history_file() {
  if (const char* file = std::getenv("MIMSY_HISTORY")) return file;
  const char* home = std::getenv("HOME");
  return home == nullptr ? "" : std::string(home) + "/.mimsy_history";
}

// The word, or the string that is still open, at the end of a line. The "s" of "CAT's" is neither.
std::string_view last_word(std::string_view line) {
  if (std::ranges::count(line, '"') % 2 == 1) return line.substr(line.rfind('"'));
  const size_t start = line.find_last_of(" \t\n(),;+-*/<>=%:'\"") + 1;
  const bool is_ending = start >= 2 && line[start - 1] == '\'' && takes_apostrophe(line[start - 2]);
  return is_ending ? "" : line.substr(start);
}

std::string_view unquoted(std::string_view name) {
  return name.substr(name.starts_with('"') ? 1 : 0);
}

std::string in_columns(std::span<const std::string> names) {
  const std::span shown = names.first(std::min(names.size(), kMostListed));
  size_t width = 0;
  for (const std::string& name : shown) width = std::max(width, width_of(name) + 2);
  const size_t columns = std::max<size_t>((Output("").screen().columns - 1) / width, 1);
  std::string text;
  for (size_t i = 0; i < shown.size(); ++i)
    text += fmt::format("{}{:{}}", i % columns == 0 ? "\n" : "", shown[i], width);
  if (shown.size() < names.size())
    text += fmt::format("\n... and {} more", names.size() - shown.size());
  return text + '\n';
}

}  // namespace

Editor::Editor(std::function<const std::vector<std::string>&()> names)
    : names_(std::move(names)),
      line_(el_init("mimsy", stdin, stdout, stderr)),
      history_(history_init()),
      history_file_(history_file()) {
  if (line_ == nullptr || history_ == nullptr) throw std::bad_alloc();
  HistEvent event;
  history(history_, &event, H_SETSIZE, kEntriesKept);
  history(history_, &event, H_SETUNIQUE, 1);
  history(history_, &event, H_LOAD, history_file_.c_str());
  el_set(line_, EL_CLIENTDATA, this);
  el_set(line_, EL_EDITOR, "emacs");
  el_set(line_, EL_SIGNAL, 1);
  el_set(line_, EL_HIST, history, history_);
  el_set(
      line_, EL_PROMPT, +[](EditLine* line) { return of(line).prompt_.c_str(); });
  el_set(
      line_, EL_ADDFN, "mimsy-complete", "Complete a word",
      +[](EditLine* line, int /*key*/) { return of(line).complete(); });
  el_set(
      line_, EL_ADDFN, "mimsy-abandon", "Abandon the line",
      +[](EditLine* line, int /*key*/) -> unsigned char {
        of(line).is_abandoned_ = true;
        return CC_EOF;
      });
  el_set(line_, EL_BIND, "^C", "mimsy-abandon", nullptr);
  el_set(line_, EL_BIND, "^I", "mimsy-complete", nullptr);
  el_set(line_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(line_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(line_, EL_BIND, "\033[3~", "ed-delete-next-char", nullptr);
  el_set(line_, EL_BIND, "\033[1;5D", "ed-prev-word", nullptr);
  el_set(line_, EL_BIND, "\033[1;5C", "em-next-word", nullptr);
  el_source(line_, nullptr);
}

Editor::~Editor() {
  el_end(line_);
  history_end(history_);
}

Editor& Editor::of(EditLine* line) {
  void* editor = nullptr;
  el_get(line, EL_CLIENTDATA, &editor);
  return *static_cast<Editor*>(editor);
}

Editor::Ending Editor::read(std::string prompt, std::string& line) {
  prompt_ = std::move(prompt);
  is_abandoned_ = false;
  // Otherwise the terminal would also echo what is typed just as the prompt appears.
  el_set(line_, EL_PREP_TERM, 1);
  // Ctrl-C is read as a key. As a signal, it would be lost if it came between two reads.
  el_set(line_, EL_SETTY, "-d", "intr=", nullptr);
  int count = 0;
  const char* text = el_gets(line_, &count);
  if (text == nullptr || count <= 0)
    return is_abandoned_ ? Ending::kInterrupt : Ending::kEndOfInput;
  line = text;
  return Ending::kEnter;
}

void Editor::remember(const std::string& entry) {
  HistEvent event;
  std::error_code ignored;
  const auto file = std::filesystem::status(history_file_, ignored);
  // Saving overwrites the file and changes its mode, so it must be absent, empty or a history file.
  bool may_save =
      !exists(file) || (is_regular_file(file) && std::filesystem::is_empty(history_file_, ignored));
  if (!may_save && is_regular_file(file) &&
      history(history_, &event, H_LOAD, history_file_.c_str()) >= 0) {
    history(history_, &event, H_CLEAR);
    may_save = history(history_, &event, H_LOAD, history_file_.c_str()) >= 0;
  }
  history(history_, &event, H_ENTER, entry.c_str());
  if (may_save) history(history_, &event, H_SAVE, history_file_.c_str());
}

std::vector<std::string> Editor::remembered() const {
  std::vector<std::string> entries;
  HistEvent event;
  for (int found = history(history_, &event, H_LAST); found != -1;
       found = history(history_, &event, H_PREV)) {
    entries.emplace_back(event.str);
  }
  return entries;
}

unsigned char Editor::complete() {
  const LineInfo& line = *el_line(line_);
  const std::string typed(last_word({line.buffer, line.cursor}));
  // A tab that is pasted between words is only a space.
  if (typed.empty()) return el_insertstr(line_, " ") == 0 ? CC_REFRESH : CC_ERROR;
  std::vector<std::string> matches;
  try {
    for (const std::string& name : names_()) {
      if (same_word(unquoted(name).substr(0, unquoted(typed).size()), unquoted(typed)))
        matches.push_back(name);
    }
  } catch (const std::exception& error) {
    fmt::print("\n{}\n", error.what());
    return CC_REDISPLAY;
  }
  if (matches.empty()) return CC_ERROR;

  std::string_view common = unquoted(matches.front());
  for (const std::string& name : matches) {
    while (!same_word(unquoted(name).substr(0, common.size()), common))
      common = prefix(common, common.size() - 1);
  }
  if (matches.size() > 1 && common.size() == unquoted(typed).size()) {
    fmt::print("{}", in_columns(matches));
    return CC_REDISPLAY;
  }
  const bool is_quoted =
      typed.starts_with('"') ||
      std::ranges::all_of(matches, [](const std::string& name) { return name.starts_with('"'); });
  std::string text = (is_quoted ? "\"" : "") + std::string(common);
  if (matches.size() == 1) text += is_quoted && !matches.front().starts_with('"') ? "\" " : " ";
  el_deletestr(line_, static_cast<int>(
                          std::ranges::count_if(typed, [](char c) { return (c & 0xC0) != 0x80; })));
  el_insertstr(line_, text.c_str());
  return CC_REFRESH;
}

}  // namespace mimsy::client
