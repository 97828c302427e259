/* One case from outside its sandbox: install, store the plan, run the worker, seal the history. */
#pragma once

#include "worker/worker.h"

/* Fills `folder` with plan.json, history.sqlite, logs/ and, after a violation, table/. A failure of
 * the install or of the stack is how the case ended, and is in its history. False means that there
 * is no history. */
bool case_run(struct plan *plan, struct worker *worker, const char *folder, struct error *error);
