/* Runs a stateful job again, with no fault, on the records that its sources hold. The tables that
 * it leaves are the reference for a sink with no "expect". For one with a wrong row, they tell
 * whether the faults are to blame, or the job's logic.
 *
 * Each run has topics and tables of its own, and takes the records in another order, with other
 * checkpoints. A job whose result depends on that shows it here. */
#pragma once

#include "run/stream/stream_load.h"

/* Call it after the sinks were audited. It does nothing for any other job, or one that stalled. */
bool reference_run_all(struct stream_load *load, struct error *error);
