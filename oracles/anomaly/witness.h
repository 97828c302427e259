/* The few operations, rows, requests and faults that show one anomaly. It outlives its record. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct story_line {
    int64_t at_us; /* NEVER_US for the end of what never ended */
    const char *actor, *text;
};

/* Each text may be NULL. */
struct witness_request {
    const char *client, *step, *method, *target, *status, *ending;
    int64_t end_us;
};

struct fault_name {
    const char *family, *name;
};

struct witness {
    GArray *operations; /* their ids, that of the one to blame first */
    int64_t write_id;   /* of the row that is wrong, or ROW_NULL */
    bool has_copies;    /* its number of them is what is wrong */
    int64_t expected_copies, actual_copies;
    GPtrArray *written, *seen; /* rows as lines; NULL if they were not looked for */
    GPtrArray *versions;       /* of a stream: those that the story follows the row through */
    GArray *requests;
    GArray *faults; /* struct fault_name, each once */
    GArray *story;  /* in the order of time */
    GPtrArray *texts;
};

struct witness *witness_new(void);
void witness_free(struct witness *witness); /* accepts NULL */

bool fault_names_equal(struct fault_name a, struct fault_name b);
bool witness_blames(const struct witness *witness, struct fault_name fault);
