// Turns the rows of mimsy.source, and saved series, into sources for the current user.
#include "mimsy/postgres/attachments.h"

#include <map>

#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/names.h"
#include "mimsy/postgres/privileges.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

enum SourceColumn { kRelation, kPrecedence, kShared, kSymbolNumber, kDateNumber };

struct Attachment {
  Oid table;
  bool shared;
  AttrNumber symbol;
  AttrNumber date;
};

SourceShape::Property property_for(std::string name, AttrNumber column) {
  const auto fits_word = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || !is_ascii(c);
  };
  std::string word = std::ranges::all_of(name, fits_word) ? name : snake_case(name);
  return {std::move(name), std::move(word), column};
}

// Notes in `denial` a column that the user may not read, and gives nothing if it is of the key.
std::optional<SourceShape> describe(Relation table, AttrNumber symbol, AttrNumber date,
                                    std::optional<Error>& denial) {
  SourceShape shape{table->rd_id, table->rd_rel->relowner, symbol, date, {}};
  for (AttrNumber column = 1; column <= RelationGetNumberOfAttributes(table); ++column) {
    const FormData_pg_attribute* attribute = TupleDescAttr(RelationGetDescr(table), column - 1);
    const bool is_key = column == symbol || column == date;
    if (attribute->attisdropped || (!is_key && !is_number_type(attribute->atttypid))) continue;
    if (!may_read(table, column)) {
      if (!denial) denial = denial_for(table);
      if (is_key) return {};
    } else if (!is_key) {
      shape.properties.push_back(property_for(column_name(table, column), column));
    }
  }
  return shape;
}

// SQL on a table can run its owner's functions with the reader's rights.
Error unshared(Relation table) {
  return Error(sqlstate::kDenied, "source {} serves only its owner", qualified_name(table->rd_id))
      .with_hint("To share it, attach it as a role that may create objects in this database.");
}

}  // namespace

Attached open_attached() {
  std::multimap<int64, Attachment> by_precedence;
  scan_catalog_table("source", kDateNumber + 1, [&](const Datum* values) {
    by_precedence.emplace(
        DatumGetInt64(values[kPrecedence]),
        Attachment{DatumGetObjectId(values[kRelation]), DatumGetBool(values[kShared]),
                   DatumGetInt16(values[kSymbolNumber]), DatumGetInt16(values[kDateNumber])});
  });
  Attached attached;
  for (const auto& [precedence, attachment] : by_precedence) {
    const auto table = OpenRelation::if_exists(attachment.table, AccessShareLock);
    if (table == nullptr || RELATION_IS_OTHER_TEMP(table)) continue;
    std::optional<SourceShape> shape =
        describe(table, attachment.symbol, attachment.date, attached.denial);
    if (!shape) continue;
    if (is_packed(table, shape->symbol, shape->date)) {
      attached.sources.push_back(make_packed_source(table, std::move(*shape)));
    } else if (attachment.shared || shape->owner == GetUserId()) {
      attached.sources.push_back(make_queried_source(table, std::move(*shape)));
    } else if (!attached.denial) {
      attached.denial = unshared(table);
    }
  }
  return attached;
}

std::unique_ptr<Source> open_saved_series(Oid id, const std::string& property) {
  const OpenRelation table(id, AccessShareLock);
  if (!may_read_any_column(table)) throw denial_for(table);
  const fastarray::Layout layout(RelationGetDescr(table));
  std::optional<Error> denial;
  std::optional<SourceShape> shape = describe(table, layout.symbol, layout.date, denial);
  if (denial) throw std::move(*denial);
  shape->properties.resize(std::min<size_t>(shape->properties.size(), 1));
  for (SourceShape::Property& only : shape->properties) only = property_for(property, only.column);
  return is_packed(table, layout.symbol, layout.date)
             ? make_packed_source(table, std::move(*shape))
             : make_queried_source(table, std::move(*shape));
}

}  // namespace mimsy::postgres
