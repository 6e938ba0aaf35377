// Reads a file into text that a test can compare.
#pragma once

#include <fmt/format.h>

#include "mimsy/feed/reader.h"
#include "support.h"

namespace mimsy::feed {

// Parts go through their bytes, as the client's do.
class TextSink final : public Sink {
 public:
  void take(Part sent) override {
    const Part part = decode(encode(sent));
    if (part.feed == Feed::kMaster && part.is_by_product) {
      kind = part.records.front()[2];
      return;
    }
    if (++parts == 1 || !part.records.empty()) {
      text += part.columns.empty() ? name_of(part.feed)
                                   : fmt::format("{}", fmt::join(part.columns, " "));
    }
    for (const auto& [symbol, rows, filed] : part.stocks) {
      for (size_t row = 0; row < rows.size(); ++row) {
        text += fmt::format("|{} {}", symbol, format_day(rows.day(row)));
        for (size_t i = 0; i < rows.columns(); ++i) text += fmt::format(" {}", rows.number(row, i));
      }
    }
    for (const Record& record : part.records) {
      text += fmt::format("|{}", fmt::join(record, ","));
      text.erase(text.find_last_not_of(',') + 1);
    }
    basis = part.basis;
    closes_have_dividends = part.closes_have_dividends;
  }
  void note(const std::string& line) override { notes.push_back(line); }
  void explain(const std::string& /*line*/) override {}
  bool mark() override { return true; }
  void undo() override {
    ++undos;
    parts = 0;
    text.clear();
  }
  std::unique_ptr<packing::Spill> make_spill() override { return nullptr; }

  std::string text;
  std::vector<std::string> notes;
  Basis basis = Basis::kUnknown;
  bool closes_have_dividends = false;
  std::string kind;
  int parts = 0;
  int undos = 0;
};

inline TextSink read_into_sink(std::string_view text, const Arguments& arguments = {},
                               const char* file = "dir/ABC.csv") {
  TextSink sink;
  read_file(input_of(text), {arguments, file, day("2026-06-01")}, sink);
  return sink;
}

inline std::string read(std::string_view text, const Arguments& arguments = {},
                        const char* file = "dir/ABC.csv") {
  return read_into_sink(text, arguments, file).text;
}

inline std::string error_reading(std::string_view text, const Arguments& arguments = {}) {
  const Error error = error_from([&] { read(text, arguments); });
  return error.what() + (" " + error.hint);
}

template <class Field>
Arguments with(Field Arguments::*field, std::type_identity_t<Field> value, Arguments others = {}) {
  others.*field = std::move(value);
  return others;
}

}  // namespace mimsy::feed
