// Sends a streamed answer to the client.
//
// Sending rows is a third of a whole-market query, yet most of mimsy()'s six columns repeat a value
// that has just been sent. Where a statement is only the stream, this stands in for PostgreSQL's
// own sender. It calls the same output functions, so the client gets the same bytes.
#pragma once

namespace mimsy::postgres {

void install_row_sender_hook();

}  // namespace mimsy::postgres
