// Splits and dividends on their way between servers.
#include "mimsy/shards/packed_actions.h"

#include "mimsy/packing/messages.h"

namespace mimsy::shards {
namespace {

postgres::SourceShape shape_of_actions() {
  postgres::SourceShape shape{InvalidOid, 0, 0, {}};
  for (const char* name : kActionColumns) shape.properties.push_back({name, name, 0, {}});
  return shape;
}

}  // namespace

packing::Bytes pack_actions(const postgres::Actions& actions) {
  packing::Bytes out;
  if (std::ranges::all_of(actions, &Days::empty, &Series::days)) return out;
  for (const Series& column : actions) packing::append_packed(out, column);
  return out;
}

PackedActions::PackedActions() : Source(shape_of_actions()) {}

postgres::Actions PackedActions::actions_of(std::string_view symbol) {
  postgres::Actions actions;
  packing::ByteReader in(bytes_of(symbol));
  if (in.rest().empty()) return actions;
  for (Series& column : actions) column = packing::read_packed(in);
  return actions;
}

Days PackedActions::days_of(std::string_view symbol) {
  Days days;
  for (const Series& column : actions_of(symbol)) days = days | column.days;
  return days;
}

std::optional<fastarray::ColumnExcerpt> PackedActions::read(std::string_view symbol,
                                                            size_t property,
                                                            fastarray::Focus /*focus*/) {
  packing::ByteReader in(bytes_of(symbol));
  if (in.rest().empty()) return fastarray::ColumnExcerpt{};
  for (size_t i = 0; i < property; ++i) packing::read_packed(in);
  return fastarray::ColumnExcerpt{packing::read_packed(in), {}};
}

}  // namespace mimsy::shards
