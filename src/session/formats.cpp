// Rows as text for programs.
#include "mimsy/session/formats.h"

#include <nlohmann/json.hpp>

#include "mimsy/text.h"

namespace mimsy::client {
namespace {

void append_csv_text(std::string& line, std::string_view text) {
  const bool is_formula =
      text.find_first_of("\t\r") == 0 || trim(text).substr(0, 1).find_first_of("=+-@") == 0;
  // Some spreadsheets also split at semicolons and tabs.
  const bool needs_quotes =
      text.empty() || text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  if (needs_quotes) line += '"';
  if (is_formula) line += '\'';
  for (const char c : text) line.append(c == '"' ? 2 : 1, c);
  if (needs_quotes) line += '"';
}

bool is_plain_number(const Column& column, std::string_view text) {
  return column.is_number() && is_digit(text.back());
}

class CsvSink final : public RowSink {
 public:
  explicit CsvSink(Write write) : write_(std::move(write)) {}

  void begin(std::span<const Column> columns) override {
    columns_.assign(columns.begin(), columns.end());
    line_.clear();
    for (const Column& column : columns) {
      if (!line_.empty()) line_ += ',';
      append_csv_text(line_, column.name);
    }
    write_(line_ += '\n');
  }

  void add(std::span<const Cell> row) override {
    line_.clear();
    for (size_t i = 0; i < row.size(); ++i) {
      if (i > 0) line_ += ',';
      if (row[i] && is_plain_number(columns_[i], *row[i])) {
        line_ += *row[i];
      } else if (row[i]) {
        append_csv_text(line_, *row[i]);
      }
    }
    write_(line_ += '\n');
  }

  void end() override {}

 private:
  Write write_;
  std::vector<Column> columns_;
  std::string line_;
};

std::string json_string(std::string_view text) { return nlohmann::json(text).dump(); }

// The text that goes around the objects.
struct JsonLayout {
  std::string_view before_first;
  std::string_view before_others;
  std::string_view after_each;
  std::string_view after_all;
  std::string_view if_none;
};

class JsonSink final : public RowSink {
 public:
  JsonSink(Write write, JsonLayout layout) : write_(std::move(write)), layout_(layout) {}

  void begin(std::span<const Column> columns) override {
    columns_.assign(columns.begin(), columns.end());
    for (Column& column : columns_) column.name = json_string(column.name) + ": ";
    is_first_ = true;
  }

  void add(std::span<const Cell> row) override {
    line_ = std::exchange(is_first_, false) ? layout_.before_first : layout_.before_others;
    line_ += '{';
    for (size_t i = 0; i < row.size(); ++i) {
      (line_ += i == 0 ? "" : ", ") += columns_[i].name;
      if (!row[i] || is_plain_number(columns_[i], *row[i])) {
        line_ += row[i].value_or("null");
      } else if (columns_[i].type == Column::Type::kBoolean) {
        line_ += row[i] == "t" ? "true" : "false";
      } else {
        line_ += json_string(*row[i]);
      }
    }
    write_((line_ += '}') += layout_.after_each);
  }

  void end() override {
    const std::string_view last = is_first_ ? layout_.if_none : layout_.after_all;
    if (!last.empty()) write_(last);
  }

 private:
  Write write_;
  JsonLayout layout_;
  std::vector<Column> columns_;  // each name is already a JSON key and its colon
  std::string line_;
  bool is_first_ = true;
};

}  // namespace

std::unique_ptr<RowSink> make_csv_sink(Write write) {
  return std::make_unique<CsvSink>(std::move(write));
}

std::unique_ptr<RowSink> make_json_sink(Write write) {
  return std::make_unique<JsonSink>(std::move(write),
                                    JsonLayout{"[\n  ", ",\n  ", "", "\n]\n", "[]\n"});
}

std::unique_ptr<RowSink> make_json_lines_sink(Write write) {
  return std::make_unique<JsonSink>(std::move(write), JsonLayout{"", "", "\n", "", ""});
}

}  // namespace mimsy::client
