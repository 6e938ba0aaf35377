// Gathers a load's notices by topic.
#include "mimsy/loading/remarks.h"

#include <fmt/format.h>

#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {

void Remarks::add(std::string_view topic, std::string text, std::string_view advice) {
  if (const auto found = remarks_.find(topic); found != remarks_.end()) {
    ++found->second.others;
  } else {
    remarks_.emplace(topic, Remark{std::move(text), std::string(advice)});
  }
}

void Remarks::send() {
  for (const auto& [topic, remark] : std::exchange(remarks_, {})) {
    notice(
        fmt::format("{}{}{}{}", remark.text,
                    remark.others == 0 ? "" : fmt::format(" (and {} more like it)", remark.others),
                    remark.advice.empty() ? "" : "; ", remark.advice));
  }
}

}  // namespace mimsy::postgres
