/* The kinds of operation and their outcomes: the words that plans, histories and oracles share. */
#pragma once

#include <stdbool.h>

enum op_kind {
    OP_APPEND,
    OP_UPDATE,
    OP_DELETE,
    OP_MERGE,
    OP_OVERWRITE,
    OP_TRANSFER,
    OP_LIST_APPEND,
    OP_PRODUCE, /* records to a source, which a job then brings into the table */
    OP_COMPACT,
    OP_VACUUM, /* removes files that no retained version names */
    OP_EXPIRE, /* gives up every version but the newest */
    OP_READ,
    OP_TIME_TRAVEL,
    OP_CHANGES, /* reads the change feed, from where its actor left off */
    OP_KINDS,
};

enum outcome {
    OUTCOME_OK,
    OUTCOME_FAIL,    /* it did not happen, and never will */
    OUTCOME_UNKNOWN, /* it may apply once, whole, at any later time, or never */
};

extern const char *const op_kind_names[];
extern const char *const outcome_names[];

static inline bool op_changes_rows(enum op_kind kind)
{
    return kind <= OP_PRODUCE;
}

/* The harness reads these operations' keys first, and computes the new rows from what it saw. */
static inline bool op_reads_first(enum op_kind kind)
{
    return kind == OP_TRANSFER || kind == OP_LIST_APPEND;
}

static inline bool op_maintains(enum op_kind kind)
{
    return kind >= OP_COMPACT && kind <= OP_EXPIRE;
}

static inline bool op_only_reads(enum op_kind kind)
{
    return kind >= OP_READ;
}
