/* A wall clock that runs ahead, for a Go program. Go asks no C library for the time. As it starts,
 * it looks up clock_gettime in the vDSO, the small library that the kernel gives each process.
 *
 * So we hold our child between its exec and its first instruction, put a function into the unused
 * end of its own copy of the vDSO, and point that symbol there. The function calls the real one and
 * adds a number, which we can change later. `e_flags` of that vDSO's header, else 0, tells where it
 * is. Nothing traces the process after that, and an exec undoes it all. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

/* Why this machine does not allow it, or NULL. The first call tries it on a child. */
const char *vdso_obstacle(void);

/* Whether the file is a Go program. */
bool vdso_is_needed(const char *program);

/* The child calls this before its exec, and its parent must then call vdso_install. */
bool vdso_hold_at_exec(struct error *error);

/* Waits for that exec, and lets the child go on. A child that ends first is left to be reaped. */
bool vdso_install(pid_t pid, int64_t ahead_ms, struct error *error);

/* Fails with ERROR_UNSUPPORTED if the process does not have the function. */
bool vdso_set_ahead(pid_t pid, int64_t ahead_ms, struct error *error);
