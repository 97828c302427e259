/* A wall clock of its own for a node, which is known by its folder. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

/* Puts the library and the dial into the folder. A dial that is there keeps a fault's shift. */
bool clock_prepare(const char *folder, int64_t ahead_ms, struct error *error);

/* Takes `env`, and returns it with what makes a program use that clock. */
char **clock_add_environment(char **env, const char *folder);

/* Sets a fault's shift, and adds to `readings` those that were moved since it was last set. */
bool clock_move(const char *folder, int64_t shift_ms, int64_t *readings, struct error *error);

/* Sets how much time has passed for the processes of that group, Go programs included. */
bool clock_set_ahead(const char *folder, pid_t group, int64_t ahead_ms, struct error *error);

/* Fails with ERROR_UNSUPPORTED if that process, which must have started up, has the real clock. */
bool clock_require_reach(pid_t pid, struct error *error);
