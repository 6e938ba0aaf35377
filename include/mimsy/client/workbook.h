// Turns a sheet of an .xlsx workbook into CSV.
#pragma once

#include "mimsy/client/archive.h"

namespace mimsy::client {

class Workbook {
 public:
  struct Sheet {
    std::string name;
    std::string member;
  };

  static bool is_in(const Archive& archive) { return archive.has("xl/workbook.xml"); }

  explicit Workbook(const Archive& archive);

  // The sheets that are not hidden, in the order of their tabs.
  const std::vector<Sheet>& sheets() const { return sheets_; }

  // Row N becomes line N. Dates are written as ISO dates, and a formula as its last result.
  void write_csv(const Sheet& sheet, const std::function<void(std::string_view)>& write) const;

 private:
  void read_sheets();
  void read_strings();
  void read_styles();
  std::string text_of(std::string_view type, size_t style, const std::string& value) const;

  const Archive& archive_;
  std::vector<Sheet> sheets_;
  std::vector<std::string> strings_;
  std::vector<bool> shows_date_;  // for each style
  bool counts_from_1904_ = false;
};

}  // namespace mimsy::client
