// Starts the library. PostgreSQL loads it on first use, which for a fastarray table is the moment
// that the table is opened, so nothing needs preloading.
#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/row_id.h"
#include "mimsy/interrupt.h"
#include "mimsy/postgres/database.h"
#include "mimsy/postgres/streaming.h"

extern "C" {

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init() {  // NOLINT(bugprone-reserved-identifier): PostgreSQL's name
  mimsy::check_interrupt = mimsy::postgres::check_for_interrupts;
  mimsy::fastarray::install_pending_hooks();
  mimsy::fastarray::install_row_id_hooks();
  mimsy::fastarray::install_planner_hook();
  mimsy::fastarray::install_maintenance_hook();
  mimsy::fastarray::install_refusal_hooks();
  mimsy::postgres::install_database_hooks();
  mimsy::postgres::define_market_setting();
  mimsy::postgres::install_streaming_hooks();
}
}
