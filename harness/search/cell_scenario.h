/* The scenario for one cell of a sweep. On a table it is five operations in lockstep:
 *
 *   0, 1  fill the table with two files, unless it is to be empty
 *   2     the subject, with the fault
 *   3     the rival, on the subject's keys, while the subject is held
 *   4, 5  an append by the subject's client, and a read */
#pragma once

#include "search/cells.h"
#include "search/search.h"

enum { CELL_FAILOVER_MS = 60000, CELL_BATCHES_TO_COMPACT = 160 };

/* The ids of its operations. With no rival, `rival` is the last one before the successor. A
 * statement's cell is one of its stages (statements/stages.h), and so has others. */
struct cell_ids {
    int64_t subject, rival, successor;
};

struct cell_ids cell_scenario_ids(const struct cell *cell);

cJSON *cell_scenario_make(const struct search *search, const struct cell *cell);

/* Has a stream's job do that kind of operation. */
void cell_scenario_stage_stream(struct scenario *scenario, enum op_kind subject);

/* "append, apply-then-503 at commit 1, against delete". The caller frees it. */
char *cell_scenario_name(const struct search *search, const struct cell *cell);
