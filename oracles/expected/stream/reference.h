/* What a stateful job's sink should hold after the drain: by its "expect" on the records that the
 * sources hold, and by the runs of the same job with no fault.
 *
 * A bag maps a row, without its unchecked columns, to the number of its copies. */
#pragma once

#include "history/stream_record.h"

struct reference {
    cJSON *tables;        /* resolved; NULL if the plan's make no sense */
    const cJSON *sink;    /* one of them */
    GHashTable *expected; /* a bag; NULL without an "expect" */
    GPtrArray *runs;      /* the bag of each run that came to its end */
    char *trouble;        /* why "expect" or a run gave none, or NULL */
    struct rounding *rounding;
};

/* How one bag differs from another. The rows are the first in the order of text, and borrowed. */
struct bag_difference {
    int64_t missing, repeated, unknown; /* copies: too few, too many, and of rows that it lacks */
    const char *first_missing, *first_repeated, *first_unknown;
};

struct reference *reference_find(const struct stream_record *stream);
void reference_free(struct reference *reference);

GHashTable *reference_bag_of(const struct reference *reference, const struct stream_record *stream,
                             const struct query *scan);

/* A row as a bag has it, and the key of such a row; NULL with no key. The caller frees them. */
char *reference_compared(const struct reference *reference, const char *line);
char *reference_key(const struct reference *reference, const char *compared);

struct bag_difference bag_compare(GHashTable *wanted, GHashTable *found);

static inline bool bags_differ(struct bag_difference difference)
{
    return difference.missing + difference.repeated + difference.unknown > 0;
}

/* The first run that differs from that bag, or NULL. */
GHashTable *reference_find_dissent(const struct reference *reference, GHashTable *bag);
