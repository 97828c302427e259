/* What the table should hold at each position of its log: the life of every row version. */
#pragma once

#include "history/record.h"

#include <limits.h>

#define STILL_LIVE INT_MAX

/* Visible from position `born` up to, but not at, `died`. Each copy of a row has a life. */
struct life {
    struct trace row;
    int born, died;
    const struct operation *killer; /* NULL while live, or if it went with no operation */
    struct life *older;             /* the previous life of the same key */
};

struct model {
    GPtrArray *lives;
    GHashTable *newest;   /* by key */
    struct digest digest; /* of the live rows */
};

struct model *model_new(void);
void model_free(struct model *model);

void model_add(struct model *model, const struct trace *row, int position);
void model_remove(struct model *model, struct life *life, int position,
                  const struct operation *killer);

/* The newest life of `key`; follow `older` for the rest. */
struct life *model_lives_of(const struct model *model, int64_t key);

/* The newest life of that write id under `key`, or NULL. */
struct life *model_find(const struct model *model, int64_t key, int64_t write_id);

/* The lives at `position`: all of them, or those of `keys` (int64_t). The caller frees the array.
 */
GPtrArray *model_rows_at(const struct model *model, int position, const GArray *keys);

static inline bool life_spans(const struct life *life, int position)
{
    return life->born <= position && position < life->died;
}
