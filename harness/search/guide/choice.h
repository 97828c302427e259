/* A draw among candidates, of which the one with the rarest features (novelty.h) is taken. */
#pragma once

#include "base/json.h"
#include "search/guide/corpus.h"

enum { STEERING_TABLE = -1 }; /* stands for the id of the statement that made the table */

/* What steers the draws of one case of a guided hunt. */
struct steering {
    struct corpus *corpus;
    GHashTable *statements; /* gets the features of each, by its id */
    bool mutates;           /* a statement case is to begin with an opening of the corpus */
    cJSON *opening;         /* gets that of a statement case */
};

struct choice {
    struct steering *steering; /* NULL in an unguided draw, which takes its first candidate */
    int left;                  /* candidates that are still to be drawn */
    cJSON *best;
    GArray *features; /* of the best */
    double novelty;
    bool is_of_samples; /* so refusals do not count: another of the same sort may well work */
    int64_t size;       /* of the first candidate, or -1 */
};

struct choice choice_open(struct steering *steering, int candidates);

/* Whether to draw another candidate. Call it once before each. */
bool choice_wants_more(struct choice *choice);

/* Whether a candidate of this size may be offered: only if the first had it too. Novelty alone
 * would always take the largest, whose parts hide each other's bugs. */
bool choice_keeps_size(struct choice *choice, int64_t size);

/* Takes `candidate` and its `features`, which may be NULL, and are in an unguided draw. */
void choice_offer(struct choice *choice, cJSON *candidate, GArray *features);

/* Whether the best so far has a feature that no case has had. */
bool choice_has_untried(const struct choice *choice);

/* The best, for the caller to free, or NULL if none was offered. Its features count as tried. They
 * are kept under `statement`, unless that id is 0. */
cJSON *choice_close(struct choice *choice, int64_t statement);

/* The same for a choice among samples, of which none counts as tried. */
cJSON *choice_leave(struct choice *choice);
