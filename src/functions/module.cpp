// Starts the library. PostgreSQL loads it on first use, which for a fastarray table is the moment
// that the table is opened, so nothing needs preloading.
#include "mimsy/executor/scan_node.h"
#include "mimsy/executor/statement.h"
#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/future_columns.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/row_id.h"
#include "mimsy/interrupt.h"
#include "mimsy/pg/progress.h"
#include "mimsy/pg/spill.h"

extern "C" {

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init() {  // NOLINT(bugprone-reserved-identifier): PostgreSQL's name
  mimsy::check_interrupt = mimsy::postgres::check_for_interrupts;
  mimsy::fastarray::install_pending_hooks();
  mimsy::fastarray::install_row_id_hooks();
  mimsy::fastarray::install_future_column_hooks();
  mimsy::fastarray::install_planner_hook();
  mimsy::fastarray::install_aggregate_hook();
  mimsy::fastarray::install_maintenance_hook();
  mimsy::fastarray::install_refusal_hooks();
  mimsy::fastarray::install_alteration_hooks();
  mimsy::postgres::install_statement_hooks();
  mimsy::postgres::define_market_setting();
  mimsy::postgres::define_datasets_setting();
  mimsy::postgres::define_memory_setting();
  mimsy::postgres::define_progress_setting();
  MarkGUCPrefixReserved("mimsy");
  mimsy::postgres::install_scan_hooks();
}
}

// An event trigger that is called only so that the hooks above are in place.
MIMSY_FUNCTION(load_library) { return 0; }

namespace {

Datum refuse_until_updated() {
  throw mimsy::Error(mimsy::sqlstate::kWrongState,
                     "this function is from an earlier release of Mimsy")
      .with_hint("Run ALTER EXTENSION mimsy UPDATE.");
}

}  // namespace

// A database of release 0.1.0 has functions with these names until it is updated, and pg_upgrade
// refuses a library that lacks them.
MIMSY_FUNCTION(lent) { return refuse_until_updated(); }
MIMSY_FUNCTION(lent_label) { return refuse_until_updated(); }
MIMSY_FUNCTION(lent_stocks) { return refuse_until_updated(); }
MIMSY_FUNCTION(statement) { return refuse_until_updated(); }
