// The words of the grammar.
#include "mimsy/language/keywords.h"

#include "mimsy/text.h"

namespace mimsy::language {

std::vector<std::string_view> keywords() {
  return split(
      "above across after ago all among and as at bar bars before below bottom by create cross "
      "crosses current date day days define delisted does down drop each else event exactly first "
      "for from graph greater held if in is its known last later latest least less missing month "
      "monthly months more most next not of on once or over percent portfolio previous quarter "
      "quarterly quarters raw repeated replacing save select show since stock stocks store "
      "summarize than the then to top until up view watch week weekday weekly weeks when where "
      "with within year yearly years",
      " ");
}

}  // namespace mimsy::language
