/* Several cases in one run folder: each under cases/, listed in suite.json, and summed up in the
 * order of that list, whichever ends first. */
#pragma once

#include "reports/result/summary.h"
#include "run/worker/pool.h"
#include "run/worker/shard.h"

struct campaign {
    /* Given by the caller, and borrowed. */
    const char *folder;
    struct pool *pool;
    /* Hears of each case as it ends. May be NULL. */
    void (*on_end)(void *context, const struct case_entry *entry);
    void *context;
    const GPtrArray *accepted; /* findings, or NULL */
    struct shard shard;
    int retries; /* of a case whose fault missed. With any, a plan must last until its case has
                    ended. */

    struct listing *listing; /* the caller may add its search and its definition */
    GArray *states;          /* of its cases, by the same index */
    int64_t violations;      /* cases so far, but for caught controls and accepted findings */
    int64_t written_us;
};

void campaign_open(struct campaign *campaign, const char *name, uint64_t seed);
void campaign_close(struct campaign *campaign);

/* Stores what a report needs to merge shards and to tell what is missing. `whole` is all that
 * decides the cases of the unsharded run, and `patch` is from --set. */
void campaign_describe(struct campaign *campaign, const cJSON *whole, const char *writer,
                       const cJSON *patch);

/* Lists the case with this number, and returns its index.
 * Another shard's case runs under lessons/, and is reported only if it ends in an error. */
int campaign_list(struct campaign *campaign, int64_t number, const char *name, const char *stack);

/* Whether an earlier run has left a folder for the case with this number. */
bool campaign_has(const struct campaign *campaign, int64_t number);

/* Takes the result of a listed case that an earlier run finished, or in which it found a violation.
 * False if there is none. */
bool campaign_adopt(struct campaign *campaign, int index);

/* Takes what an earlier run left of a listed case, however that ended. */
void campaign_recall(struct campaign *campaign, int index);

/* Waits until a worker is free. */
void campaign_make_room(struct campaign *campaign);

/* Begins a listed case, once a worker is free. */
bool campaign_begin(struct campaign *campaign, int index, struct plan *plan, struct error *error);

/* Waits until that case has ended, if it has begun. */
void campaign_await(struct campaign *campaign, int index);

/* Waits until every case that has begun has ended. */
void campaign_drain(struct campaign *campaign);

/* Of a case that has ended, or NULL. It is borrowed. */
const struct result *campaign_result(const struct campaign *campaign, int index);

/* The path of a listed case's folder. The caller frees it. */
char *campaign_folder(const struct campaign *campaign, int index);

/* Drains, and writes suite.json and the reports. Returns the summary. */
struct summary *campaign_finish(struct campaign *campaign, struct error *error);
