// Turns resolved expressions into steps.
#pragma once

#include "mimsy/engine/plan.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

using engine::NoValue;
using engine::Ref;
using engine::Term;

inline bool is_series(const Term& term) { return std::holds_alternative<Ref>(term); }

// NaN for NoValue.
double constant_of(const Term& term);

class ExpressionPlanner {
 public:
  ExpressionPlanner(const Query& query, engine::Steps& steps, std::vector<std::string>& notices)
      : query_(query),
        steps_(steps),
        notices_(notices),
        context_{query.for_each, &query.universe} {}

  // A Ref, a double or NoValue. "The last known" is carried onto `days`, or else the calendar. So
  // is a figure, but with no `days` it keeps its own.
  Term plan(const Node& node, std::optional<Ref> days = {});
  // `need` completes "... needs a series, not a constant".
  Ref plan_series(const Node& node, std::string_view need, std::optional<Ref> days = {});
  // Each is carried onto the days of the other.
  std::pair<Term, Term> plan_pair(const Node& left, const Node& right,
                                  std::optional<Ref> days = {});
  // A series with the days that the node would have if it did not look ahead.
  Ref plan_present(const Node& node);
  Term plan(const Lookup& lookup);

  // These four are in figure_planner.cpp.
  // A series with the last day in each period that any of the figures in these nodes has.
  Ref figure_days(std::span<const Node* const> nodes);
  // The series on the last of its days in each period.
  Ref period_lasts(Ref series, Span by);
  // The series on dates that all stocks share, so that their figures can be compared.
  Ref at_period_ends(Ref series, Span by);
  Ref spread(Ref figures, Ref days, Span by);

  // The period in days of `series`, if it is a whole number of its bars.
  Period in_bars(Period period, Span bars);

  Ref call(std::string_view function, std::vector<Term> arguments) {
    return steps_.call(function, std::move(arguments));
  }
  Ref add(engine::Step::Form form) { return steps_.add(std::move(form)); }
  // The series on the days on which the current stock is one of `stocks`.
  Ref while_member(const Universe& stocks, Ref series);
  Term calculate(Arithmetic op, const Term& left, const Term& right);
  Ref shift(Ref series, Period distance);
  // The end of a range of days, which while the present is planned is no later than today.
  Period end_of(const TestPeriod& period) const {
    return context_.in_present && !is_backward(period.to) ? 0 : period.to;
  }
  // True on the days of any of them.
  Ref union_of(std::span<const Ref> series);
  void notice(std::string message);

  // The days for what has none of its own, such as a date condition. Until they are set, they are
  // the current stock's, or else those of the first series in the query. `node` is what needs them.
  Ref calendar(const Node& node);
  void set_calendar(Ref days) { context_.calendar = days; }

 private:
  struct Context {
    bool has_stock;
    const Universe* stocks;  // those of a cross-section that names none
    std::optional<Ref> calendar = std::nullopt;
    bool in_present = false;
  };
  struct Place {
    const Node& node;
    std::optional<Ref> days;

    size_t position() const { return node.position; }
  };

  Term plan(const Read& read, const Place& place);
  Term plan(const PortfolioRead& read, const Place& place);
  Term plan(const Bands& bands, const Place& place);
  Term plan(const Offset& offset, const Place& place);
  Term plan(const Calculation& calculation, const Place& place);
  Term plan(const Function& function, const Place& place);
  Term plan(const Bars& bars, const Place& place);
  Term plan(const LastKnown& last, const Place& place);
  Term plan(const Choice& choice, const Place& place);
  Term plan(const DaysFrom& days, const Place& place);
  Term plan(const SinceEvent& since, const Place& place);

  Term plan(const Aggregate& aggregate, const Place& place);
  Term plan(const CrossSection& section, const Place& place);
  std::vector<Term> plan_operands(const Aggregate& aggregate);
  Ref call_aggregate(std::string_view prefix, const Aggregate& aggregate,
                     std::vector<Term> arguments);
  // The series of a cross-section for each stock, or with `only_days`, one with their days. It and
  // the next are in section_planner.cpp.
  Ref plan_across(const CrossSection& section, const Node& node, bool only_days);
  std::vector<Ref> plan_entrants(const CrossSection& section, const Node& node,
                                 std::optional<Ref> days);
  // In recurrence_planner.cpp.
  Term plan(const Recursive& recursive, const Place& place);
  Ref plan_counted(const Node& operand, std::optional<Ref> days = {});

  // A figure that is an Aggregate or a CrossSection: its values, and the days on which it shows.
  Ref plan_figure(const Node& node, bool only_days);
  void add_figure_days(const Node& node, std::vector<Ref>& days);
  Ref plan_row_aggregate(const Aggregate& aggregate, Ref series);

  const Query& query_;
  engine::Steps& steps_;
  std::vector<std::string>& notices_;
  Context context_;
  // A figure is asked for more than once, which would cost exponential time where figures nest.
  std::map<std::tuple<const Node*, bool, bool, const Universe*>, Ref> figures_;
};

// The names of the operations that do these.
std::string_view operation_for(Arithmetic op);
std::string_view operation_for(Comparison op);

engine::StockSet stock_set(const Universe& universe);

}  // namespace mimsy::language
