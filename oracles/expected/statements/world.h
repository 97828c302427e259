/* The log of a statement case seldom has one reading. A commit may not name its author, a write may
 * have acted on any version since its handle, and engines may differ on a row. A *world* is one way
 * in which the commits so far can have come about. Each world has one for the commit before it, so
 * it is a whole history of the table.
 *
 * What a world cannot explain is *charged* to it. A sound stack has a world with no charge, so only
 * the cheapest worlds need to be followed, and their charges are the anomalies. */
#pragma once

#include "history/statement_record.h"
#include "model/statement/transition.h"
#include "oracles/expected/inquiry.h"

/* A charge that names its cause is preferred to one that only says which rows are wrong. */
enum { COST_OF_SKEW = 1, COST_OF_CAUSE = 50, COST_OF_DIFFERENCE = 100 };

struct charge {
    struct anomaly anomaly; /* with its explanation */
    const struct charge *earlier;
};

struct settled_op {
    const struct operation *op;
    const struct settled_op *earlier;
};

struct world {
    const struct world *parent; /* NULL before the table's creation */
    int depth;                  /* how many parents it has */
    int position;               /* in the log; in a gap, that of the commit before the gap */
    bool is_in_gap;
    bool was_read; /* as a whole */
    struct table_state state;

    const struct operation *author; /* NULL if nobody's statement changed anything */
    const struct world *base;       /* that it acted on */
    const GArray *edits;            /* struct edit; may be NULL */

    const struct settled_op *settled; /* those that can make no further commit */
    const struct charge *charges;
    int cost;
};

/* What the worlds of one record share. They belong to the evaluator. */
struct worlds {
    struct inquiry *inquiry;
    const struct record *record;
    struct evaluator evaluator;
    GPtrArray *transitions; /* lists, which hold the worlds' edits */
    GStringChunk *texts;
    GPtrArray *presumed; /* operations that are suspects at every commit, and at no cost */
    int64_t attempts;    /* how many statements have been evaluated */
    bool is_undecided;   /* some statement has no known effect, or too many */
};

void worlds_open(struct worlds *worlds, struct inquiry *inquiry);
void worlds_close(struct worlds *worlds);

static inline const cJSON *worlds_statement(const struct worlds *worlds, const struct operation *op)
{
    return record_statement(worlds->record, op)->resolved;
}

/* The next world, in which nothing has changed yet. With no `parent`, the first. */
struct world *world_new(struct worlds *worlds, const struct world *parent, int position);
struct world *world_copy(struct worlds *worlds, const struct world *world);

void world_charge(struct worlds *worlds, struct world *world, int cost, struct anomaly anomaly,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);

void world_settle(struct worlds *worlds, struct world *world, const struct operation *op);
bool world_has_settled(const struct world *world, const struct operation *op);

/* Its ancestor at that position of the log, or NULL. */
const struct world *world_at(const struct world *world, int position);

/* The oldest of its ancestors that an operation can have met, and the newest that can have existed
 * at some time. */
const struct world *world_oldest_for(const struct worlds *worlds, const struct world *world,
                                     const struct operation *op);
const struct world *world_newest_at(const struct world *world, int64_t time_us);

/* "version 3", for an explanation. It lasts as long as the worlds. */
const char *world_name(struct worlds *worlds, const struct world *world);

/* Leaves only the cheapest in the list. */
void worlds_prune(GPtrArray *list);
