// Cross-sections as SQL has them.
//
// PostgreSQL would copy a result as bytes, of which it allows 1 GB. So a section stays where it is
// until its query ends, and SQL has a number that names it. No query outlives its transaction,
// since a held cursor is run to its end first, so the section's temporary file lasts long enough.
#pragma once

#include "mimsy/sinks/cross_sections.h"

namespace mimsy::postgres {

using SectionResult = std::shared_ptr<const SeriesByKey>;

// An unknown name, or a count that the method cannot use, is an error.
const SectionMethod& section_method_named(std::string_view name);
std::unique_ptr<Section> make_section(const SectionMethod& method, int count);

// The section is null if it has had no stock.
SectionResult result_of(Section* section);

class NamedSection {
 public:
  explicit NamedSection(SectionResult series);
  NamedSection(const NamedSection&) = delete;
  ~NamedSection();

  int64_t handle() const { return handle_; }
  static const SeriesByKey& named(int64_t handle);

 private:
  int64_t handle_ = 0;
  SectionResult series_;
};

}  // namespace mimsy::postgres
