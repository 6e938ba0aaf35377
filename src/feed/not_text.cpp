// Refuses what is not UTF-8 text.
#include "mimsy/feed/not_text.h"

#include <utf8.h>

#include <array>

#include "mimsy/error.h"

namespace mimsy::feed {
namespace {

struct Signature {
  std::string_view start;
  std::string_view format;
  const char* advice;
};

constexpr std::array kSignatures{
    Signature{"PAR1\x15", "a Parquet file",
              "Save it as CSV, as with pandas.read_parquet(...).to_csv(...)."},
    Signature{"\xd0\xcf\x11\xe0", "an .xls workbook, or one that has a password",
              "Save it as .xlsx or CSV."},
    Signature{"PK\3\4", "a zip archive",
              "Give it to \"mimsy load\" by itself, not inside another."}};

[[noreturn]] void throw_not_utf8() {
  throw Error(sqlstate::kBadFile, "it is not UTF-8 text")
      .with_hint(
          "Name its encoding with --encoding, such as WINDOWS-1252, UTF-16, SHIFT_JIS or GBK.");
}

}  // namespace

void refuse_binary(std::string_view start) {
  for (const auto& [bytes, format, advice] : kSignatures) {
    if (start.starts_with(bytes))
      throw Error(sqlstate::kBadFile, "it is {}", format).with_hint(advice);
  }
  if (start.find('\0') != std::string_view::npos) throw_not_utf8();
}

void require_utf8(std::string_view text) {
  if (!utf8::is_valid(text.begin(), text.end())) throw_not_utf8();
}

}  // namespace mimsy::feed
