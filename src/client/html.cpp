// The parts of a report in HTML.
#include "mimsy/client/html.h"

#include <fmt/format.h>

#include "mimsy/chart/svg.h"
#include "mimsy/client/cells.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

using chart::escaped;

constexpr size_t kMostRowsInReport = 1000;

constexpr std::string_view kStyle = R"(
body { max-width: 1040px; margin: 32px auto; padding: 0 16px; color: #1c2133; background: #fff;
  font: 15px/1.5 system-ui, sans-serif }
h1, h2 { margin: 36px 0 8px; line-height: 1.2 }
.byline, .count, th { color: #667089 }
.byline, .count, .note, table { font-size: 13px }
pre { margin: 20px 0 8px; padding: 10px 14px; border-radius: 6px; background: #f4f5f9;
  font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace }
pre, .note { white-space: pre-wrap; overflow-wrap: anywhere }
.note { margin: 6px 0; padding: 4px 12px; border-left: 3px solid #a85408; background: #fff8e8 }
.error { border-color: #c0262d; background: #fef1f1 }
.rows { max-height: 480px; margin: 12px 0 4px; overflow: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }
caption { padding: 4px 10px; font-weight: 600; text-align: left }
th { position: sticky; top: 0; background: #fff; font-weight: normal }
th, td { padding: 2px 10px; border-bottom: 1px solid #e2e5ee; text-align: left }
.n { text-align: right }
.count { margin: 0 10px }
svg { display: block; max-width: 100%; height: auto; break-inside: avoid }
@media print { .rows { max-height: none } }
)";

std::string html_of_count(size_t shown, size_t all) {
  return fmt::format("<p class=\"count\">{}{} row{}</p>\n",
                     shown < all ? fmt::format("The first {} of ", shown) : "", all,
                     all == 1 ? "" : "s");
}

class HtmlSink final : public RowSink {
 public:
  HtmlSink(Write write, TableStyle style) : write_(std::move(write)), style_(std::move(style)) {}

  void begin(std::span<const Column> columns) override {
    table_ = {"", styler_.emplace(columns, style_).columns()};
    rows_ = 0;
  }

  void add(std::span<const Cell> row) override {
    if (++rows_ <= kMostRowsInReport) table_.rows.push_back(styler_->cells_of(row));
  }

  void end() override {
    styler_->choose_formats(table_.rows);
    for (std::vector<std::string>& cells : table_.rows) styler_->format(cells);
    write_(html_of_table(table_) + html_of_count(table_.rows.size(), rows_));
  }

 private:
  Write write_;
  TableStyle style_;
  std::optional<CellStyler> styler_;
  Exhibit table_;
  size_t rows_ = 0;
};

}  // namespace

std::string html_of_head(std::string_view title, std::string_view byline) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>{}</title>
<style>{}</style>
<p class="byline">{}</p>
)",
                     escaped(title), kStyle, escaped(byline));
}

std::string html_of_statement(std::string_view comment, std::string_view statement) {
  std::string html;
  std::string paragraph;
  const auto end_paragraph = [&] {
    if (!paragraph.empty()) html += fmt::format("<p>{}</p>\n", trim(std::exchange(paragraph, {})));
  };
  for (const std::string_view written : split(comment, "\r\n")) {
    std::string_view line = trim(written.substr(2));
    const size_t level = take_while(line, [](char c) { return c == '#'; }).size();
    if (line.empty() || level != 0) end_paragraph();
    if (level != 0) {
      html += fmt::format("<h{0}>{1}</h{0}>\n", std::min<size_t>(level, 2), escaped(trim(line)));
    } else if (!line.empty()) {
      (paragraph += ' ') += escaped(line);
    }
  }
  end_paragraph();
  return html + fmt::format("<pre>{}</pre>\n", escaped(statement));
}

std::string html_of_note(std::string_view text, bool is_error) {
  return fmt::format("<p class=\"note{}\">{}</p>\n", is_error ? " error" : "", escaped(text));
}

std::string html_of_table(const Exhibit& exhibit) {
  std::string html = "<div class=\"rows\"><table>\n";
  if (!exhibit.caption.empty())
    html += fmt::format("<caption>{}</caption>\n", escaped(exhibit.caption));
  const auto add_row = [&](std::string_view tag, auto text_at) {
    html += "<tr>";
    for (size_t i = 0; i < exhibit.columns.size(); ++i) {
      html +=
          fmt::format("<{0}{1}>{2}</{0}>", tag,
                      exhibit.columns[i].is_number() ? " class=\"n\"" : "", escaped(text_at(i)));
    }
    html += "</tr>\n";
  };
  add_row("th", [&](size_t i) { return exhibit.columns[i].name; });
  const size_t shown = std::min(exhibit.rows.size(), kMostRowsInReport);
  for (size_t row = 0; row < shown; ++row)
    add_row("td", [&](size_t i) { return exhibit.rows[row][i]; });
  html += "</table></div>\n";
  return shown < exhibit.rows.size() ? html + html_of_count(shown, exhibit.rows.size()) : html;
}

std::string html_of_chart(const chart::Chart& chart) {
  return markup_of(chart::draw(chart, {.has_title = false}).root);
}

std::unique_ptr<RowSink> make_html_sink(Write write, TableStyle style) {
  return std::make_unique<HtmlSink>(std::move(write), std::move(style));
}

}  // namespace mimsy::client
