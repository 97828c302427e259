/* The states that a statement can leave when it commits. */
#pragma once

#include "model/statement/edits.h"

enum { TRANSITION_LIMIT = 1024 }; /* of one attempt */

struct transition {
    struct table_state after;
    GArray *edits;            /* the struct edit that it made; a removed row may have been gone */
    bool repeats_transaction; /* the parent has it already, so this one is wrong */
};

/* A list of struct transition, for the caller to free. It is empty if the statement cannot commit
 * there, and NULL if there is no telling what it does. */
GPtrArray *transitions_of(struct evaluator *evaluator, const struct attempt *attempt);
