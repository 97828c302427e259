/* A worker: a sandbox with one stack in it, which runs cases one at a time. It keeps its services
 * warm for as long as the cases fit them and end cleanly. */
#pragma once

#include "plan/plan.h"
#include "sandbox/sandbox.h"
#include "site/machine.h"

struct worker {
    const struct machine *machine; /* given by the caller; the rest starts as zero */
    const struct plan *first;      /* that it was started for, or NULL if it is not running */
    struct sandboxed child;
    int fd;
};

/* Runs the case whose plan.json and history are in `folder`, an absolute path. `plan` must outlive
 * the worker. */
bool worker_run(struct worker *worker, const struct plan *plan, const char *folder,
                struct error *error);

/* Ends it, with all that it started, if it is running. */
void worker_stop(struct worker *worker);
