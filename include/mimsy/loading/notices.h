// What a load has to tell: one notice for each topic, and the stocks that it has left out.
#pragma once

#include <map>
#include <string>

#include "mimsy/pg/relation.h"
#include "mimsy/series/days.h"

namespace mimsy::postgres {

class LoadNotices {
 public:
  // Only a topic's first text is shown, followed by a count of the others and by the advice.
  void add(std::string_view topic, std::string text, std::string_view advice = {});
  void send();

 private:
  struct Notice {
    std::string text;
    std::string advice;
    size_t others = 0;
  };
  std::map<std::string, Notice, std::less<>> notices_;
};

// Call this for each stock of a load. `stored` must include the stock's last stored day.
void note_append(Relation table, const Days& stored, const Days& loaded);

// At the end of a load, names the stocks that were up to date before it and got no new day.
void report_absentees();

}  // namespace mimsy::postgres
