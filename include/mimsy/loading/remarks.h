// Gathers a load's notices, and sends one for each topic however many stocks it applies to.
#pragma once

#include <map>
#include <string>

namespace mimsy::postgres {

class Remarks {
 public:
  // Only a topic's first text is shown, followed by a count of the others and by the advice.
  void add(std::string_view topic, std::string text, std::string_view advice = {});
  void send();

 private:
  struct Remark {
    std::string text;
    std::string advice;
    size_t others = 0;
  };
  std::map<std::string, Remark, std::less<>> remarks_;
};

}  // namespace mimsy::postgres
