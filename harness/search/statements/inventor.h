/* Makes up a table and statements for it. It follows the statements in their order, as if each
 * succeeded alone, so that a predicate or a merge can aim at rows that are there. */
#pragma once

#include "model/statement/state.h"
#include "search/draw.h"

struct inventor {
    struct draw *draw;
    bool kinds[OP_KINDS]; /* that the case may have; set them before the table is drawn */

    cJSON *declared;   /* the scenario's "table" */
    cJSON *table;      /* resolved */
    cJSON *palettes;   /* a column's name -> the few values that it takes */
    cJSON *options;    /* the variations of calls that this case tries, each with its "value" */
    const char *focus; /* the column that most predicates test, or NULL; interned */
    cJSON *ops;        /* so far */

    struct evaluator evaluator;
    struct table_state state; /* after them */
    GArray *past;             /* the struct table_state that a rollback counts back in */
    cJSON *in_use;            /* the partitioning and the sort order, resolved, by their keys */
};

/* Draws the table. What `given`, which may be NULL, says of it is kept. An input error if that is
 * no valid table. Close it after a failure too. */
bool inventor_open(struct inventor *inventor, const cJSON *given, struct error *error);
void inventor_close(struct inventor *inventor);

/* Draws a statement of that kind, and adds it to `ops`. NULL if none fits the table as it is. */
cJSON *inventor_add(struct inventor *inventor, enum op_kind kind, const char *actor);

/* The same for a statement that is given, which it takes. It must have the next id. */
cJSON *inventor_adopt(struct inventor *inventor, cJSON *drawn);

/* Draws one, for the caller to free, and adds nothing. It may be NULL. */
cJSON *inventor_draw(struct inventor *inventor, enum op_kind kind, const char *actor);

/* Adds a read of all rows, which waits for the statements so far. */
void inventor_add_scan(struct inventor *inventor, const char *actor);

/* Adds a delete of the first row that the table has. NULL if it has none, or cannot delete. */
cJSON *inventor_add_removal(struct inventor *inventor, const char *actor);

/* As inventor_add, for the last statement once more, so that two actors race for the same rows. */
cJSON *inventor_repeat(struct inventor *inventor, const char *actor);

/* Whether the driver has all of these capabilities. */
bool inventor_can(const struct inventor *inventor, const GPtrArray *needs);
bool inventor_can_do(const struct inventor *inventor, enum op_kind kind);
bool inventor_has(const struct inventor *inventor, const char *family, const char *name);

static inline bool inventor_chance(struct inventor *inventor, int percent)
{
    return random_chance(&inventor->draw->random, percent);
}

/* An element of a list or a member of an object; NULL if it has none. */
cJSON *inventor_pick(struct inventor *inventor, const cJSON *items);
const char *inventor_pick_name(struct inventor *inventor, const char *const *names);

/* A column that is neither `key` nor `write_id`, or NULL. */
const char *inventor_pick_column(struct inventor *inventor);

/* Its `kinds` as a list of names, for the caller to free; and back. */
cJSON *inventor_name_kinds(const struct inventor *inventor);
void inventor_take_kinds(struct inventor *inventor, const cJSON *names);

/* The id that the next statement gets. */
int64_t inventor_next_id(const struct inventor *inventor);
