// Cross-sections as SQL has them.
#include "mimsy/executor/named_section.h"

#include "mimsy/pg/boundary.h"
#include "mimsy/pg/spill.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

std::map<int64_t, const SeriesByKey*>& all_sections() {
  static std::map<int64_t, const SeriesByKey*> sections;
  return sections;
}

}  // namespace

const SectionMethod& section_method_named(std::string_view name) {
  if (const SectionMethod* method = find_section_method(name)) return *method;
  throw Error(sqlstate::kBadArgument, "there is no cross-section \"{}\"", abbreviate(name));
}

std::unique_ptr<Section> make_section(const SectionMethod& method, int count) {
  if (method.gives == SectionMethod::Gives::kChoice && count < 1) {
    throw Error(sqlstate::kBadArgument, "count must be positive");
  }
  return method.make(count, {make_spill});
}

SectionResult result_of(Section* section) {
  const auto result = std::make_shared<SeriesByKey>(
      section != nullptr ? section->finish() : SeriesByKey(0, make_spill));
  result->settle();
  return result;
}

NamedSection::NamedSection(SectionResult series) : series_(std::move(series)) {
  // Another role's query may be open in this session.
  if (!pg_strong_random(&handle_, sizeof(handle_))) throw std::runtime_error("no random numbers");
  all_sections().emplace(handle_, series_.get());
}

NamedSection::~NamedSection() { all_sections().erase(handle_); }

const SeriesByKey& NamedSection::named(int64_t handle) {
  const auto found = all_sections().find(handle);
  if (found != all_sections().end()) return *found->second;
  throw Error(sqlstate::kWrongState, "a cross-section has outlived its query");
}

}  // namespace mimsy::postgres
