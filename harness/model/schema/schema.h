/* The tables that a user declares (docs/own-tables.md): sources, and the sinks that their job
 * fills from those. Resolved, the sources are always a list, each table has all its columns with
 * parsed types (types.h), and "stateful" is set. */
#pragma once

#include "base/shape.h"

extern const struct shape schema_members[];

/* Takes a declaration that fits that shape. An input error names the place that is wrong. */
cJSON *schema_resolve(const cJSON *declared, struct error *error);

/* Whether a sink's row may come from many records. Such tables have a generator (generator.h), and
 * all others a tracer (tracer.h). It takes a declaration that is not resolved, or NULL. */
bool schema_is_stateful(const cJSON *tables);

/* Whether its records update and delete rows by their key. */
bool schema_has_changes(const cJSON *source);

/* The sinks as the "table" of driver calls, each named `prefix` and then its own name. */
cJSON *schema_for_drivers(const cJSON *resolved, const char *prefix);
