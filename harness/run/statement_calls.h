/* The driver calls of a statement case (docs/statement-drivers.md). The caller frees what these
 * return. */
#pragma once

#include "run/reads.h"
#include "system/driver/driver.h"

/* Records the statement of an operation that has just been invoked, and resolves it. One that is
 * not in the plan has no operands, but for its number of `rows`. */
cJSON *statement_calls_invoke(const struct cluster *cluster, const struct plan_op *op);

/* Fits it to the columns that the reply to "begin" names. False if it needs one that is not there.
 */
bool statement_calls_fit(const struct cluster *cluster, cJSON *statement, const cJSON *names);

/* Gives a recompute its `values`, from the rows that it read. False if those make no sense. */
bool statement_calls_recompute(const struct cluster *cluster, cJSON *statement,
                               const GPtrArray *lines);

cJSON *statement_calls_query(const struct cluster *cluster, const cJSON *statement,
                             const struct read_request *request);

/* `target` is the version of a rollback, or NULL. */
cJSON *statement_calls_execute(const struct cluster *cluster, int64_t op, const cJSON *statement,
                               const char *target);
