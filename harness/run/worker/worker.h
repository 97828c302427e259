/* A worker: a sandbox with one stack in it, which runs cases one at a time. It keeps its services
 * and drivers warm for as long as the cases fit them and end cleanly. */
#pragma once

#include "spec/plan/plan.h"
#include "system/cluster/machine.h"
#include "system/sandbox/sandbox.h"

struct doors;
struct runner;

/* Does something else than a case with the stack, and leaves the outcome in `folder`. */
typedef bool worker_conduct(struct runner *runner, const char *folder, struct error *error);

struct worker {
    /* Given by the caller; the rest starts as zero. */
    const struct machine *machine;
    bool is_quiet;             /* it prints no progress */
    worker_conduct *conduct;   /* or NULL */
    const GPtrArray *coming;   /* plans of later cases, or NULL */
    const struct doors *doors; /* with them it runs one case, and then awaits worker_keep */
    bool spares_engines; /* those that wait read a table only for a finding that is new here */

    char *layout;     /* the stack and the actors that it was last started for */
    cJSON *equipment; /* all that the cases of that layout have needed */
    bool is_running;
    struct sandboxed child;
    int fd;      /* readable once its case has ended */
    int news_fd; /* a file in memory, for class_archive_store */
};

/* Begins the case whose plan.json and history are in `folder`, an absolute path. */
bool worker_begin(struct worker *worker, const struct plan *plan, const char *folder,
                  struct error *error);

/* Says how that case ended. Call it once `fd` is readable, or after an interrupt. */
bool worker_end(struct worker *worker, struct error *error);

/* Has it serve its doors until it is stopped. False if it does not run. */
bool worker_keep(struct worker *worker);

/* Its next case gets a stack that has just started. */
void worker_stop(struct worker *worker);

/* Ends it, with all that it started. */
void worker_close(struct worker *worker);
