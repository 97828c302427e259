/* What a read of a statement case may give in one world. */
#pragma once

#include "oracles/expected/statements/world.h"
#include "oracles/expected/windows.h"

/* How an answer differs from the nearest right one. The lists are of lines. */
struct answer_difference {
    GPtrArray *missing, *extra;
    const cJSON *columns; /* by which the rows were named */
    bool has_other_columns;
};

void answer_difference_clear(struct answer_difference *difference);

typedef struct answer_difference answer_difference_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(answer_difference_t, answer_difference_clear)

/* Of two sorted lists, where `doubtful` ones, which may be NULL, can be there or not. */
struct answer_difference queries_compare(const GPtrArray *expected, const GPtrArray *doubtful,
                                         const GPtrArray *seen);

/* Whether it asks for every row and column of the table itself. */
bool queries_is_scan(const struct worlds *worlds, const struct read *read);

/* Whether the read can have shown `world`, which is `last` or one of its ancestors. Unless it can,
 * fills `difference`, if that is not NULL. */
enum fit queries_fit(struct worlds *worlds, const struct read *read, const struct world *world,
                     const struct world *last, struct answer_difference *difference);
