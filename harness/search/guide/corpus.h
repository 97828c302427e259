/* All that a guided hunt has learnt, and its folder. docs/formats.md describes the files. */
#pragma once

#include "base/json.h"
#include "search/guide/novelty.h"
#include "search/search.h"

struct corpus {
    struct novelty *novelty;
    GHashTable *patterns; /* the texts that cases have shown (patterns.h) */
    cJSON *repeats;       /* each known cause -> how often it has shown again */
    /* What made a case show new patterns, each with the `energy` for that many mutants. */
    cJSON *faults;   /* request faults, by `name`, `step` and `reply` */
    cJSON *openings; /* statement cases, up to that statement (statements/opening.h) */
};

/* Takes in what the search's folder has from hunts of the same stack and options. It makes a folder
 * that is missing. Close it after a failure too. */
bool corpus_open(struct corpus *corpus, const struct search *search, struct error *error);
void corpus_close(struct corpus *corpus);

/* Does nothing for a search with no such folder. */
bool corpus_store(const struct corpus *corpus, const struct search *search, struct error *error);

/* Takes `entry`, for `faults` or `openings`. A full list loses its weakest. */
void corpus_keep(cJSON *list, cJSON *entry, int64_t energy);

/* A copy of the entry with the most energy, which pays one for it; NULL if the list is empty. */
cJSON *corpus_spend(cJSON *list);
