// The tables that queries read: those attached, and saved series.
#pragma once

#include "mimsy/language/resolver.h"
#include "mimsy/postgres/attachments.h"
#include "mimsy/postgres/objects.h"
#include "mimsy/postgres/restater.h"
#include "mimsy/text.h"

namespace mimsy::postgres {

enum class Shares { kToday, kAsStored };

class Sources {
 public:
  Sources(const Objects& objects, Attached attached)
      : objects_(objects), attached_(std::move(attached)) {}

  bool empty() const { return attached_.sources.empty(); }

  // The stored spelling of a name that may differ from it in case.
  std::optional<std::string> find_symbol(std::string_view name) const;
  std::optional<std::string> find_property(std::string_view name) const;

  // Of the attached tables, in byte order.
  std::vector<std::string> stocks() const;
  std::vector<std::string> columns() const;
  // The dates on which a stock has a row.
  Days days_of(std::string_view symbol) const;

  std::vector<std::string> saved_names(std::string_view body) const;
  // Those that reading these properties may need.
  std::vector<Source*> having_any(const std::set<std::string>& properties) const;
  Source* first_sharded() const;
  std::vector<Oid> tables_for(const language::Uses& uses) const;
  // Advice that lets a table be scanned once for all that a query needs.
  void expect(const language::Uses& uses) const;
  // As Source::make_public(), for all that are open.
  bool make_public() const;
  bool all_belong_to(Oid role) const;
  void explain_absence(bool misspelt) const;

  // Both names must be spelt as stored. Nothing if no table has the two together.
  std::optional<fastarray::ColumnExcerpt> read(std::string_view symbol, std::string_view property,
                                               fastarray::Focus focus, Shares shares) const;

  // Those that have happened.
  Splits splits(std::string_view symbol) const;
  Series dividends(std::string_view symbol, Shares shares = Shares::kToday) const;
  // All but those on the source's own shards.
  Actions actions_at_home(Source& source, std::string_view symbol) const;
  // Whether a price is restated for the symbol, or with none, for any.
  bool is_restated(std::optional<std::string_view> symbol, std::string_view property) const;

 private:
  // The first that has the symbol, if any actions are on record.
  Source* source_for_actions(std::string_view symbol) const;
  const Object* find_saved(std::string_view name, std::string_view body) const;
  // Opened only when a query names it, so that queries do not hold locks on all of them.
  Source& open_saved(const Object& saved) const;

  const Objects& objects_;
  Attached attached_;
  mutable Restater restater_{attached_.actions};
  mutable Restater restater_at_home_{
      std::span(attached_.actions).first(attached_.actions.size() - attached_.actions_on_shards)};
  mutable std::map<Oid, std::unique_ptr<Source>> saved_;
};

}  // namespace mimsy::postgres
