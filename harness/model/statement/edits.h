/* What a statement does to single rows. Where engines may differ it has a choice, so its edits are
 * a list of choices, each a list of the struct edit of which one is made. */
#pragma once

#include "model/statement/state.h"

/* A statement, with the versions that it met. */
struct attempt {
    const cJSON *statement;           /* resolved, and as it was sent */
    int64_t op;                       /* its number */
    const struct table_state *naming; /* whose columns its names mean */
    const struct table_state *base;   /* whose rows it acted on */
    const struct table_state *parent; /* that it was committed on */
    const struct table_state *target; /* of a rollback */
};

/* Either row may be NULL. */
struct edit {
    const struct stored_row *removed, *added;
    bool derives; /* what it writes depends on what the removed row held */
};

/* The choices of a write on `rows`, for the caller to free. NULL if nobody can say what it should
 * do, as after an overflow. */
GPtrArray *edits_of(struct evaluator *evaluator, const struct attempt *attempt,
                    const GPtrArray *rows);

/* The columns that the "set" and "add" of `owner` give a named row, for the caller to free. NULL
 * after an overflow. */
cJSON *edits_assign(struct reference *reference, const cJSON *owner, const cJSON *row);
