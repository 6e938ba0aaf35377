// Starts the library. PostgreSQL loads it on first use, which for a fastarray table is the moment
// that the table is opened, so nothing needs preloading.
#include "mimsy/executor/database_of_call.h"
#include "mimsy/executor/streaming.h"
#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/future_columns.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/row_id.h"
#include "mimsy/interrupt.h"
#include "mimsy/pg/memory_limit.h"

extern "C" {

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init() {  // NOLINT(bugprone-reserved-identifier): PostgreSQL's name
  mimsy::check_interrupt = mimsy::postgres::check_for_interrupts;
  mimsy::fastarray::install_pending_hooks();
  mimsy::fastarray::install_row_id_hooks();
  mimsy::fastarray::install_future_column_hooks();
  mimsy::fastarray::install_planner_hook();
  mimsy::fastarray::install_maintenance_hook();
  mimsy::fastarray::install_refusal_hooks();
  mimsy::fastarray::install_alteration_hooks();
  mimsy::postgres::install_call_hooks();
  mimsy::postgres::define_market_setting();
  mimsy::postgres::define_datasets_setting();
  mimsy::postgres::define_memory_setting();
  MarkGUCPrefixReserved("mimsy");
  mimsy::postgres::install_streaming_hooks();
}
}

// An event trigger that is called only so that the hooks above are in place.
MIMSY_FUNCTION(load_library) { return 0; }
