/* One case from outside its sandbox: install, store the plan, run the worker, seal the history. */
#pragma once

#include "plan/plan.h"
#include "site/machine.h"

/* Fills `folder` with plan.json, history.sqlite, logs/ and, after a violation, table/. A failure of
 * the install or of the stack is how the case ended, and is in its history. False means that there
 * is no history. */
bool case_run(struct plan *plan, const struct machine *machine, const char *folder,
              struct error *error);
