// Turns a sheet of an .xlsx workbook into CSV.
#include "mimsy/client/workbook.h"

#include <expat.h>
#include <fmt/core.h>

#include <cmath>
#include <map>

#include "mimsy/day.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

// An XML element. Its name and its attributes' names have no namespace prefix.
struct Element {
  std::string name;
  std::map<std::string, std::string, std::less<>> attributes;
  std::string text;

  std::string attribute(std::string_view key) const {
    const auto found = attributes.find(key);
    return found == attributes.end() ? "" : found->second;
  }
  size_t number(std::string_view key) const {
    return std::strtoul(attribute(key).c_str(), nullptr, 10);
  }
};

// A callback that gets the stack of open elements each time that the innermost one ends.
using Visit = std::function<void(std::span<const Element>)>;

std::string without_prefix(std::string_view name) {
  return std::string(name.substr(name.find(':') + 1));
}

void read_xml(const Archive& archive, const std::string& member, const Visit& visit) {
  struct State {
    const Visit& visit;
    std::vector<Element> open = {};
  } state{visit};
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  XML_SetUserData(parser.get(), &state);
  XML_SetElementHandler(
      parser.get(),
      [](void* data, const char* name, const char** attributes) {
        Element& element = static_cast<State*>(data)->open.emplace_back();
        element.name = without_prefix(name);
        for (; *attributes != nullptr; attributes += 2)
          element.attributes[without_prefix(attributes[0])] = attributes[1];
      },
      [](void* data, const char* /*name*/) {
        auto& [visit, open] = *static_cast<State*>(data);
        if (open.size() > 1) visit(open);
        open.pop_back();
      });
  XML_SetCharacterDataHandler(parser.get(), [](void* data, const char* text, int size) {
    static_cast<State*>(data)->open.back().text.append(text, size);
  });
  const feed::Stream stream = archive.open(member);
  std::vector<char> buffer(size_t{1} << 16);
  for (size_t size = 1; size != 0;) {
    size = stream(buffer);
    if (XML_Parse(parser.get(), buffer.data(), static_cast<int>(size), size == 0 ? 1 : 0) !=
        XML_STATUS_OK) {
      throw std::runtime_error(fmt::format("{}: the workbook is damaged: {} in {}", archive.name(),
                                           XML_ErrorString(XML_GetErrorCode(parser.get())),
                                           member));
    }
  }
}

const Element& parent_in(std::span<const Element> open) { return open[open.size() - 2]; }

// Whether the innermost element holds a cell's text, as opposed to its phonetic reading.
bool is_text(std::span<const Element> open) {
  return open.back().name == "t" && parent_in(open).name != "rPh";
}

// Looks for d, y or h outside quotes and brackets, which hold a label, a colour or a locale.
bool is_date_format(std::string_view code) {
  char closing = 0;
  for (const char c : lower(code)) {
    if (closing == 0 && (c == 'd' || c == 'y' || c == 'h')) return true;
    closing = c == closing ? '\0' : closing != 0 ? closing : c == '"' ? '"' : c == '[' ? ']' : '\0';
  }
  return false;
}

bool is_built_in_date(size_t format) {
  return (format >= 14 && format <= 22) || (format >= 27 && format <= 36) ||
         (format >= 45 && format <= 47) || (format >= 50 && format <= 58);
}

// The column of a cell reference, where A1 is in column 0. SIZE_MAX if there are no letters.
size_t column_of(std::string_view reference) {
  constexpr size_t kMostLetters = 3;
  size_t column = 0;
  for (const char c : lower(take_while(reference, is_letter).substr(0, kMostLetters)))
    column = column * 26 + (c - 'a' + 1);
  return column - 1;
}

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"\r\n#") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c == '\r' || c == '\n' ? ' ' : c);
  return cell + '"';
}

}  // namespace

Workbook::Workbook(const Archive& archive) : archive_(archive) {
  read_sheets();
  if (archive.has("xl/sharedStrings.xml")) read_strings();
  if (archive.has("xl/styles.xml")) read_styles();
}

void Workbook::read_sheets() {
  std::map<std::string, std::string> members;
  read_xml(archive_, "xl/_rels/workbook.xml.rels", [&](std::span<const Element> open) {
    const std::string target = open.back().attribute("Target");
    if (open.back().attribute("Type").ends_with("/worksheet")) {
      members[open.back().attribute("Id")] =
          target.starts_with('/') ? target.substr(1) : "xl/" + target;
    }
  });
  read_xml(archive_, "xl/workbook.xml", [&](std::span<const Element> open) {
    const Element& element = open.back();
    if (element.name == "workbookPr" &&
        (element.number("date1904") == 1 || element.attribute("date1904") == "true"))
      counts_from_1904_ = true;
    const bool is_hidden = lower(element.attribute("state")).ends_with("hidden");
    if (element.name == "sheet" && !is_hidden && members.contains(element.attribute("id"))) {
      sheets_.push_back({element.attribute("name"), members[element.attribute("id")]});
    }
  });
}

void Workbook::read_strings() {
  std::string text;
  read_xml(archive_, "xl/sharedStrings.xml", [&](std::span<const Element> open) {
    if (is_text(open)) text += open.back().text;
    if (open.back().name == "si") strings_.push_back(std::exchange(text, {}));
  });
}

void Workbook::read_styles() {
  std::map<size_t, bool> own_formats;
  read_xml(archive_, "xl/styles.xml", [&](std::span<const Element> open) {
    const size_t format = open.back().number("numFmtId");
    if (parent_in(open).name == "numFmts")
      own_formats[format] = is_date_format(open.back().attribute("formatCode"));
    if (parent_in(open).name == "cellXfs") {
      shows_date_.push_back(own_formats.contains(format) ? own_formats[format]
                                                         : is_built_in_date(format));
    }
  });
}

std::string Workbook::text_of(std::string_view type, size_t style, const std::string& value) const {
  const double number = parse_double(value).value_or(NAN);
  if (type == "s") {
    return number >= 0 && number < static_cast<double>(strings_.size())
               ? strings_[static_cast<size_t>(number)]
               : "";
  }
  constexpr double kLastSerial = 2'950'000;
  const bool is_date =
      (type.empty() || type == "n") && style < shows_date_.size() && shows_date_[style];
  if (!is_date || !(number >= 0 && number < kLastSerial)) return value;
  constexpr int64_t kSecondsInDay = 86400;
  const int64_t seconds = std::llround(number * kSecondsInDay);
  const auto days = static_cast<Day>(seconds / kSecondsInDay);
  const int64_t second = seconds % kSecondsInDay;
  std::string time = fmt::format("{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60);
  if (days == 0) return time;
  // Spreadsheets count a 29 February in 1900, which had none.
  const Day epoch =
      counts_from_1904_ ? *make_day(1904, 1, 1) : *make_day(1899, 12, days < 60 ? 31 : 30);
  return format_day(epoch + days) + (second == 0 ? "" : " " + time);
}

void Workbook::write_csv(const Sheet& sheet,
                         const std::function<void(std::string_view)>& write) const {
  constexpr size_t kMostRows = size_t{1} << 20;
  std::string line;
  std::string value;
  size_t rows = 0;
  size_t commas = 0;
  size_t next_column = 0;
  read_xml(archive_, sheet.member, [&](std::span<const Element> open) {
    const Element& element = open.back();
    if (element.name == "v" || is_text(open)) value += element.text;
    if (element.name == "c") {
      const size_t column = column_of(element.attribute("r"));
      if (column != SIZE_MAX) next_column = std::max(next_column, column);
      line.append(next_column - commas, ',');
      commas = next_column++;
      line +=
          csv_cell(text_of(element.attribute("t"), element.number("s"), std::exchange(value, {})));
    }
    if (element.name != "row") return;
    for (++rows; rows < std::min(element.number("r"), kMostRows); ++rows) write("\n");
    write(std::exchange(line, {}) + '\n');
    commas = next_column = 0;
  });
}

}  // namespace mimsy::client
