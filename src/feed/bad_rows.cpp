// Counts a file's bad rows, and describes the first few.
#include "mimsy/feed/bad_rows.h"

#include <fmt/format.h>

#include <span>

#include "mimsy/feed/options.h"

namespace mimsy::feed {
namespace {

constexpr size_t kMostReports = 20;

}  // namespace

void BadRows::add(size_t line, std::string_view cause, size_t rows) {
  count_ += rows;
  if (reports_.size() < kMostReports) {
    reports_.push_back(fmt::format("{}: {}", place_in(file_, line), cause));
  } else {
    unreported_ += rows;
  }
}

void BadRows::take_from(BadRows& other) {
  count_ += std::exchange(other.count_, 0);
  unreported_ += std::exchange(other.unreported_, 0);
  for (std::string& report : std::exchange(other.reports_, {})) {
    if (reports_.size() < kMostReports) {
      reports_.push_back(std::move(report));
    } else {
      ++unreported_;
    }
  }
}

void BadRows::refuse_any() const {
  if (count_ == 0) return;
  Error error(sqlstate::kBadFile, "{}", reports_.front());
  if (reports_.size() > 1) {
    error.detail = fmt::format("{} rows are bad. The next are:\n{}", count_,
                               fmt::join(std::span(reports_).subspan(1), "\n"));
  }
  throw std::move(error).with_hint(
      "Nothing was loaded. To load the other rows, set --skip-bad (in SQL, skip_bad).");
}

std::vector<std::string> BadRows::notes() const {
  std::vector<std::string> notes;
  for (const std::string& report : reports_) notes.push_back("skipped " + report);
  if (unreported_ != 0) notes.push_back(fmt::format("skipped {} more bad rows", unreported_));
  return notes;
}

}  // namespace mimsy::feed
