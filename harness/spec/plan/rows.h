/* The table of a plan, and the rows that an operation writes.
 *
 * Row i of operation n has the write id n * 1000000 + i. Its payload follows from the seed and
 * that id, so a row read back names its writer and a wrong value shows. */
#pragma once

#include "spec/plan/plan.h"

/* The "table" of a driver call: its name, columns and partitioning. */
cJSON *rows_table(const struct plan *plan, const char *name);

/* Whether a job writes into that table by key, as a mirror does even if all its keys are new. Then
 * only a reader of changelogs can follow it. */
bool rows_are_replaced(const cJSON *table);

/* The name of one of the topics that feed a table. The caller frees it. */
char *rows_topic(const char *table, int topic);

/* A row that derives from no other. The caller frees it. */
char *rows_fresh_line(uint64_t seed, int64_t key, int64_t write_id);

/* How many bytes of the line the columns of the fixed table take. Extra ones
 * (model/evolving_columns.h) may follow.
 */
size_t rows_fixed_length(const char *line);

/* The keys that the operation reads, replaces or removes, as int64_t. None for an append. */
GArray *rows_keys(const struct plan_op *op);

/* The lines that the operation writes. One that reads first passes the lines that it `saw`, and
 * gets NULL unless they hold each of its keys exactly once. */
GPtrArray *rows_written(const struct plan *plan, const struct plan_op *op, const GPtrArray *saw);

/* Whether `line` is `other` with its last column, a time, rounded to a millisecond. */
bool rows_agree_to_the_millisecond(const char *line, const char *other);
