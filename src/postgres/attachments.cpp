// Turns the rows of mimsy.source, and saved series, into sources for the current user.
#include "mimsy/postgres/attachments.h"

#include <map>

#include "mimsy/fastarray/access_method.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/names.h"
#include "mimsy/postgres/privileges.h"
#include "mimsy/shards/shards.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

enum SourceColumn {
  kTable,
  kPrecedence,
  kActionsOf,
  kShared,
  kSymbolNumber,
  kDateNumber,
  kPerShareNumbers
};

SourceShape::Property property_for(std::string name, AttrNumber column) {
  const auto fits_word = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || !is_ascii(c);
  };
  std::string word = std::ranges::all_of(name, fits_word) ? name : snake_case(name);
  const Scaling scaling = usual_scaling(word);
  return {std::move(name), std::move(word), column, scaling};
}

SourceShape whole_shape(Relation table, AttrNumber symbol, AttrNumber date) {
  SourceShape shape{table->rd_id, table->rd_rel->relowner, symbol, date, {}};
  for (AttrNumber column = 1; column <= RelationGetNumberOfAttributes(table); ++column) {
    const FormData_pg_attribute* attribute = TupleDescAttr(RelationGetDescr(table), column - 1);
    if (!attribute->attisdropped && column != symbol && column != date &&
        is_number_type(attribute->atttypid)) {
      shape.properties.push_back(property_for(column_name(table, column), column));
    }
  }
  return shape;
}

// Notes in `denial` a column that the user may not read, and gives nothing if it is of the key.
std::optional<SourceShape> describe(Relation table, AttrNumber symbol, AttrNumber date,
                                    std::optional<Error>& denial) {
  const auto is_hidden = [&](AttrNumber column) {
    if (may_read(table, column)) return false;
    if (!denial) denial = denial_for(table);
    return true;
  };
  if (is_hidden(symbol) || is_hidden(date)) return {};
  SourceShape shape = whole_shape(table, symbol, date);
  std::erase_if(shape.properties, [&](const auto& property) { return is_hidden(property.column); });
  return shape;
}

// It is read whatever the user's rights on it, or else prices would silently go unrestated.
void add_actions(Relation table, const Attachment& attachment, Attached& attached) {
  if (fastarray::is_fastarray(table)) {
    const fastarray::Layout layout(RelationGetDescr(table));
    SourceShape shape = whole_shape(table, layout.symbol, layout.date);
    attached.actions.push_back(
        {make_packed_source(table, std::move(shape)), attachment.actions_of, attachment.shared});
  } else if (attachment.shared) {
    SourceShape shape = whole_shape(table, attachment.symbol, attachment.date);
    attached.actions.push_back(
        {make_queried_source(table, std::move(shape)), attachment.actions_of, true});
  }
}

// SQL on a table can run its owner's functions with the reader's rights.
Error unshared(Relation table) {
  return Error(sqlstate::kDenied, "source {} serves only its owner", qualified_name(table->rd_id))
      .with_hint("To share it, attach it as a role that may create objects in this database.");
}

void add_source(Relation table, const Attachment& attachment, Attached& attached,
                std::vector<ActionSource>& actions_on_shards) {
  std::optional<SourceShape> shape =
      describe(table, attachment.symbol, attachment.date, attached.denial);
  if (!shape) return;
  for (SourceShape::Property& property : shape->properties) {
    if (std::ranges::count(attachment.per_share, property.column) != 0)
      property.scaling.ensure_measure();
  }
  if (is_packed(table, shape->symbol, shape->date)) {
    return attached.sources.push_back(make_packed_source(table, std::move(*shape)));
  }
  if (!attachment.shared && shape->owner != GetUserId()) {
    if (!attached.denial) attached.denial = unshared(table);
    return;
  }
  if (std::optional<shards::Link> link = shards::Link::to(table, *shape)) {
    const auto stocks = std::make_shared<shards::Shards>(std::move(*link), *shape);
    actions_on_shards.push_back(
        {shards::make_action_source(stocks), table->rd_id, attachment.shared});
    // A policy can be applied only here, to rows.
    if (!has_row_security(table))
      return attached.sources.push_back(shards::make_price_source(stocks));
  }
  attached.sources.push_back(make_queried_source(table, std::move(*shape)));
}

void for_each_attached(const std::function<void(Relation, const Attachment&)>& visit) {
  for (const Attachment& attachment : list_attachments()) {
    const auto table = OpenRelation::if_exists(attachment.table, AccessShareLock);
    if (table != nullptr && !RELATION_IS_OTHER_TEMP(table)) visit(table, attachment);
  }
}

}  // namespace

std::vector<Attachment> list_attachments() {
  std::multimap<int64, Attachment> by_precedence;
  scan_catalog_table("source", kPerShareNumbers + 1, [&](const Datum* values) {
    ArrayType* array = DatumGetArrayTypeP(values[kPerShareNumbers]);
    const auto* numbers = reinterpret_cast<const int16*>(ARR_DATA_PTR(array));
    const int count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
    by_precedence.emplace(DatumGetInt64(values[kPrecedence]),
                          Attachment{DatumGetObjectId(values[kTable]),
                                     DatumGetObjectId(values[kActionsOf]),
                                     DatumGetBool(values[kShared]),
                                     DatumGetInt16(values[kSymbolNumber]),
                                     DatumGetInt16(values[kDateNumber]),
                                     {numbers, numbers + count}});
  });
  std::vector<Attachment> attachments;
  for (auto& [precedence, attachment] : by_precedence) attachments.push_back(std::move(attachment));
  return attachments;
}

bool may_restate(bool shared, Oid actions_owner, Oid prices_owner) {
  return shared || actions_owner == prices_owner ||
         call([&] { return has_privs_of_role(actions_owner, prices_owner); });
}

Attached open_attached() {
  Attached attached;
  std::vector<ActionSource> on_shards;
  for_each_attached([&](Relation table, const Attachment& attachment) {
    if (attachment.actions_of != InvalidOid) return add_actions(table, attachment, attached);
    add_source(table, attachment, attached, on_shards);
  });
  attached.actions_on_shards = on_shards.size();
  std::ranges::move(on_shards, std::back_inserter(attached.actions));
  return attached;
}

Attached with_actions(std::unique_ptr<Source> source, std::unique_ptr<Source> lent) {
  Attached attached;
  if (lent) attached.actions.push_back({std::move(lent), source->shape().table, true});
  attached.sources.push_back(std::move(source));
  for_each_attached([&](Relation table, const Attachment& attachment) {
    if (attachment.actions_of != InvalidOid) add_actions(table, attachment, attached);
  });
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
