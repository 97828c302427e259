/* Ctrl-C and its relatives, noted so that a run can stop its stack and still write its reports. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* From now on SIGINT, SIGTERM and SIGHUP are noted instead of ending the process. */
void interrupt_catch(void);

int interrupt_signal(void); /* the signal that was caught, or 0 */

/* False, with an ERROR_INTERRUPTED, once a signal was caught. */
bool interrupt_check(struct error *error);

/* Waits for `child`, and sends it SIGTERM if we are interrupted. Returns its wait status. */
int interrupt_wait(pid_t child);
