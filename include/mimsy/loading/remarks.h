// What a load has to tell, with one notice for each kind of thing however many stocks have it.
#pragma once

#include <map>
#include <string>

namespace mimsy::postgres {

class Remarks {
 public:
  // Only the first text of a topic is shown. The advice follows it.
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
