// The one way to open a table for queries.
#include "mimsy/sources/opening.h"

#include "mimsy/fastarray/access_method.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/pg/relation.h"
#include "mimsy/pg/snapshots.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

bool is_packed_symbol(Oid type) { return type == TEXTOID || type == VARCHAROID; }

bool is_unlogged_on_standby(const FormData_pg_class& table) {
  return table.relpersistence == RELPERSISTENCE_UNLOGGED && RecoveryInProgress();
}

// Whether the table's runs can be read directly, with nothing for the executor to add or hide.
bool is_packed(const SourceShape& shape, Access access) {
  const std::optional<FormData_pg_class> table = class_of(shape.table);
  if (!table || !fastarray::is_fastarray(shape.table) || !table->relispopulated ||
      is_unlogged_on_standby(*table)) {
    return false;
  }
  if (access.is_of_actions) return true;
  const auto needs_executor = [&](const FormData_pg_attribute& column) {
    const bool is_virtual =
        column.attgenerated != 0 && column.attgenerated != ATTRIBUTE_GENERATED_STORED;
    return is_virtual || (column.attnum == shape.symbol && !is_packed_symbol(column.atttypid));
  };
  return std::ranges::none_of(columns_of(shape.table), needs_executor) &&
         !has_row_security(shape.table) &&
         call([&] { return find_inheritance_children(shape.table, NoLock); }) == NIL;
}

bool may_run_sql(Oid table, Access access) {
  const Oid owner = owner_of(table);
  return access.is_trusted || call([&] { return is_member_of_role_nosuper(GetUserId(), owner); });
}

Error untrusted(Oid table) {
  return Error(sqlstate::kDenied, "source {} serves only its owner", qualified_name(table))
      .with_hint("To share it, attach it as a role that may create objects in this database.");
}

// So that a query waits only for the tables that it needs, and holds no lock on the others.
class LazySource final : public Source {
 public:
  LazySource(SourceShape shape, size_t most_lookups, Access access, const FormData_pg_class& table)
      : Source(std::move(shape), most_lookups),
        access_(access),
        has_symbols_(access.is_of_actions || !is_unlogged_on_standby(table)) {}

  void lock() override {
    if (has_symbols_) opened().lock();
  }
  Days days_of(std::string_view symbol) override {
    return has_symbols_ ? opened().days_of(symbol) : Days();
  }
  std::optional<PartialSeries> read(std::string_view symbol, size_t property,
                                    Focus focus) override {
    return opened().read(symbol, property, focus);
  }
  std::shared_ptr<SeriesReader> prefetch(std::span<const std::string> symbols) override {
    return opened_ ? opened_->prefetch(symbols) : nullptr;
  }
  std::optional<uint64_t> version() override {
    return has_symbols_ ? opened().version() : std::nullopt;
  }
  std::optional<SourceQueries> queries() override {
    return opened_ ? opened_->queries() : std::nullopt;
  }
  void expect(size_t property) override {
    opened_ ? opened_->expect(property) : expected_.push_back(property);
  }

 private:
  std::vector<std::string> list_symbols() override {
    return has_symbols_ ? opened().symbols() : std::vector<std::string>();
  }
  std::optional<std::vector<std::string>> look_up(std::string_view name) override {
    return has_symbols_ ? opened().spellings(name) : std::vector<std::string>();
  }

  Source& opened() {
    if (opened_) return *opened_;
    lock_table(shape());
    const OpenRelation table(shape().table, NoLock);
    if (is_packed(shape(), access_)) {
      if (!access_.is_of_actions) check_privileges(table, shape());
      opened_ = make_packed_source(table, shape());
    } else if (may_run_sql(shape().table, access_)) {
      opened_ = make_queried_source(table, shape());
    } else {
      throw untrusted(shape().table);
    }
    for (const size_t property : expected_) opened_->expect(property);
    return *opened_;
  }

  Access access_;
  // A standby cannot read an unlogged table. That is an error only in a query that needs its
  // columns.
  bool has_symbols_;
  std::vector<size_t> expected_;
  std::unique_ptr<Source> opened_;
};

// Gives false if the user may not read the key.
bool leave_out_hidden_columns(SourceShape& shape, std::optional<Error>& denial) {
  const auto is_hidden = [&](AttrNumber column) {
    if (may_read(shape.table, column)) return false;
    if (!denial) denial = denial_for(shape.table);
    return true;
  };
  if (is_hidden(shape.symbol) || is_hidden(shape.date)) return false;
  std::erase_if(shape.properties, [&](const auto& property) { return is_hidden(property.column); });
  return true;
}

}  // namespace

void lock_table(const SourceShape& shape) {
  call([&] { LockRelationOid(shape.table, AccessShareLock); });
  require_current(shape.table);
  const SourceShape now = shape_of(shape.table, shape.symbol, shape.date);
  const auto still_exists = [&](const SourceShape::Property& property) {
    return std::ranges::count(now.properties, property.column, &SourceShape::Property::column) != 0;
  };
  if (!class_of(shape.table) || !std::ranges::all_of(shape.properties, still_exists)) {
    throw StaleSnapshot("a source, or a column of it,");
  }
}

void check_privileges(Relation table, const SourceShape& shape) {
  call([&] {
    const auto bit = [](AttrNumber column) { return column - FirstLowInvalidHeapAttributeNumber; };
    Bitmapset* columns = bms_add_member(bms_make_singleton(bit(shape.symbol)), bit(shape.date));
    for (const auto& property : shape.properties)
      columns = bms_add_member(columns, bit(property.column));
    compat::check_read_privileges(table, columns);
  });
}

SourceShape::Property property_for(std::string name, AttrNumber column) {
  const auto fits_word = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || !is_ascii(c);
  };
  std::string word = std::ranges::all_of(name, fits_word) ? name : snake_case(name);
  const Scaling scaling = usual_scaling(word);
  return {std::move(name), std::move(word), column, scaling};
}

SourceShape shape_of(Oid table, AttrNumber symbol, AttrNumber date) {
  SourceShape shape{table, symbol, date, {}};
  for (const FormData_pg_attribute& column : columns_of(table)) {
    if (shape.symbol == InvalidAttrNumber && is_packed_symbol(column.atttypid)) {
      shape.symbol = column.attnum;
    } else if (shape.date == InvalidAttrNumber && column.atttypid == DATEOID) {
      shape.date = column.attnum;
    } else if (column.attnum != symbol && column.attnum != date &&
               is_number_type(column.atttypid)) {
      shape.properties.push_back(property_for(NameStr(column.attname), column.attnum));
    }
  }
  return shape;
}

OpenedSource open_source(SourceShape shape, Access access) {
  OpenedSource opened{};
  const std::optional<FormData_pg_class> table = class_of(shape.table);
  if (!table) {
    require_current(shape.table);
    return opened;
  }
  if (call([&] { return isOtherTempNamespace(table->relnamespace); })) return opened;
  if (shape.symbol == InvalidAttrNumber || shape.date == InvalidAttrNumber) {
    throw Error(sqlstate::kWrongObject, "{} no longer has a text column and a date column",
                qualified_name(shape.table));
  }
  if (!access.is_of_actions) {
    if (!leave_out_hidden_columns(shape, opened.denial)) return opened;
    if (!may_run_sql(shape.table, access) && !is_packed(shape, access)) {
      if (!opened.denial) opened.denial = untrusted(shape.table);
      return opened;
    }
    shape.may_hide_rows = may_hide_rows(shape.table);
  }
  // Listing a table that is read with SQL takes a scan, and such a source weighs that for itself.
  const bool has_list = fastarray::is_fastarray(shape.table) && !shape.may_hide_rows;
  opened.source =
      std::make_shared<LazySource>(std::move(shape), has_list ? 128 : SIZE_MAX, access, *table);
  return opened;
}

}  // namespace mimsy::postgres
