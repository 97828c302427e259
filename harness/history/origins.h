/* Where a stream's records lie in the source, and which checkpoint each commit is of. Only stories
 * use this, and a history may lack any of it. */
#pragma once

#include "history/history.h"
#include "history/record.h"

/* Where a record is. The texts belong to the record of the history. */
struct source_place {
    int64_t offset;          /* or ROW_NULL */
    const char *transaction; /* or NULL */
};

/* What the source calls a lane. */
struct source_partition {
    const char *topic; /* NULL if it is not known */
    int64_t number;
};

void origins_record_partition(struct history *history, int lane, struct source_partition partition);

/* `count` records from the write id `first` on follow each other from that place. */
void origins_record_place(struct history *history, int64_t first, int64_t count,
                          struct source_place place);

struct source_partition origins_partition(const struct record *record, int lane);

/* Each struct source_place that holds the record, in the source's order. The caller frees the
 * array. */
GArray *origins_places(const struct record *record, int64_t write_id);

/* What history_commit kept for that position, or NULL. It is valid until the next call. */
const char *origins_checkpoint(struct sql *sql, int64_t position);
