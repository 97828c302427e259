/* Workers that run cases side by side. A case is stored, installed, run and judged in its folder.
 */
#pragma once

#include "run/worker/prover.h"
#include "run/worker/worker.h"

enum { POOL_JOB_LIMIT = 64 };

struct pool;

/* Tries what this machine allows, and from then on catches interrupts. There are `jobs` workers, or
 * as many as fit into the free memory at `memory_mb` each, if that is not 0. A lone one prints its
 * progress unless it `is_quiet`. */
struct pool *pool_open(int jobs, int64_t memory_mb, bool is_quiet, enum proving proving,
                       struct error *error);
void pool_close(struct pool *pool); /* accepts NULL; no case may be under way */

/* Tells which plans will be begun, which spares restarts. Borrows them. */
void pool_expect(struct pool *pool, const GPtrArray *plans);

/* Each later case's history gets these names and values. Borrows them; NULL is none. */
void pool_label(struct pool *pool, const cJSON *labels);

/* From now on, engines that wait read only the first table that shows a finding. */
void pool_spare_engines(struct pool *pool);

/* For a pool of one worker that proves nothing, before its only case. Borrows `doors`. */
void pool_open_doors(struct pool *pool, const struct doors *doors);

/* After that case: its stack serves the doors until the pool is closed. False if none started. */
bool pool_keep(struct pool *pool);

int pool_size(const struct pool *pool);
int pool_count_busy(const struct pool *pool);

/* Needs a free worker. Adds the `loaded` versions to the plan. */
void pool_begin(struct pool *pool, struct plan *plan, const char *folder, int ticket);

/* Waits for one of the cases to end, with the trials that prove its causes, and sets its `ticket`.
 * Its result, which is in its folder too, or NULL if it could not be stored or judged. */
struct result *pool_await(struct pool *pool, int *ticket, struct error *error);

/* Gives a case that ended with `result` its trials after all, and returns its new result. No other
 * case may be under way, and every later one is proved too. */
struct result *pool_prove(struct pool *pool, const char *folder, const struct result *result,
                          struct error *error);

/* Stops the stack of the case that pool_await just returned, which leaves its folder free to move.
 */
void pool_retire_last(struct pool *pool);

/* Installs and starts the plan's stack in a worker of its own, and waits for `conduct`. */
bool pool_conduct(struct plan *plan, const char *folder, worker_conduct *conduct,
                  struct error *error);
