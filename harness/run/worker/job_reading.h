/* Has Flink's planner read a SQL job, in a sandbox from which none of its addresses can be reached.
 */
#pragma once

#include "base/json.h"

/* What fixtures/drivers/java/flink-init calls the outcome: "refusals", or else "notes", the new
 * "sql", its "tables" and so on. */
cJSON *job_reading_run(const char *sql, struct error *error);
