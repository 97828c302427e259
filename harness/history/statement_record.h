/* The statements and the answers of a stored statement case. They belong to its record. */
#pragma once

#include "history/record.h"

struct recorded_statement {
    cJSON *spelled;  /* as a scenario would */
    cJSON *resolved; /* with the `values` that it was sent with */
    bool was_sent;
    bool commits_in_steps; /* by one of its options */
};

struct recorded_answer {
    GPtrArray *names; /* of the table's columns, sorted; NULL if the driver gave none */
    GPtrArray
        *lines; /* sorted, and exact (model/statement/value.h) as far as they fit their types */
};

/* When a commit happened, as far as the inspector saw while it recorded the log. */
struct commit_time {
    int64_t after_us, by_us;
};

struct statement_record {
    cJSON *table;         /* resolved */
    cJSON *definitions;   /* owns those of the commits */
    GArray *statements;   /* by the index of the operation */
    GArray *commit_times; /* by position */
    GArray *answers;      /* by the index of the read */
};

/* For record_open: sets record->statements if the plan has a table, and the digests of the reads.
 */
bool statement_record_load(struct record *record, struct error *error);
void statement_record_free(struct statement_record *statements); /* accepts NULL */

static inline const struct recorded_statement *record_statement(const struct record *record,
                                                                const struct operation *op)
{
    return &g_array_index(record->statements->statements, struct recorded_statement, op->index);
}

static inline const struct recorded_answer *record_answer(const struct record *record,
                                                          const struct read *read)
{
    return &g_array_index(record->statements->answers, struct recorded_answer, read->id - 1);
}
