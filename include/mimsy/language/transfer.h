// A translation as bytes, for another process.
#pragma once

#include "mimsy/language/translator.h"

namespace mimsy::language {

// What is to be made of the rows of its SQL.
void write_form(packing::Bytes& out, const Translation& translation);
Translation read_form(packing::ByteReader& in);

// The form, and a shard's part of a plan. Anyone can send these bytes, so they hold no SQL: that is
// written again from the steps, which can only read prices, take loans and call operations.
void write_task(packing::Bytes& out, const Translation& form, const Plan& away);
Translation read_task(packing::ByteReader& in);

}  // namespace mimsy::language
