/* The course of a table case: set up, load with faults until all have healed and all operations
 * have ended, prove recovery, audit. */
#pragma once

#include "runner/runner.h"

bool phases_run(struct runner *runner, struct error *error);
