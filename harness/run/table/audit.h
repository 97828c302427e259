/* The audit of a table case, by processes that are off the fault path. */
#pragma once

#include "run/course.h"
#include "run/table/table_load.h"

/* The `audit_versions` of a table case: the auditor reads them, or a sample of them. */
bool audit_table(void *context, struct audit *audit, struct error *error);

/* One of its reads, which gets a second try. */
bool audit_read(struct table_load *table_load, struct plan_op op, struct error *error);
