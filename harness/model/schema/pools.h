/* The values of the columns that a stateful job joins, groups or ranks by.
 *
 * They go by numbers (values_numbered). A key has the number of its row. The other columns of a
 * pool take numbers that its keys have had or will soon have, so that most rows find a partner. */
#pragma once

#include "base/json.h"
#include "base/random.h"

struct pools *pools_new(const cJSON *tables, uint64_t seed);
void pools_free(struct pools *pools);

/* What one row is drawn with. */
struct pools_draw {
    struct pools *pools;
    const cJSON *source;
    struct random *random;
    int64_t key; /* its number */
};

/* The `choose` of values.h. Its context is a struct pools_draw. */
cJSON *pools_choose(void *context, const cJSON *type, const char *path);

/* A number below `count`: as often one of the first few, one of the last few, or any. */
int64_t pools_pick_earlier(struct random *random, int64_t count);
