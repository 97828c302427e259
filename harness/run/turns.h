/* The turns of a lockstep case, each by the id of the operation that got it. A case with faults
 * stores them in the fact "turns", and one whose scenario has "turns" follows those. */
#pragma once

#include "history/history.h"

enum { TURNS_LIMIT = 20000 }; /* a longer case stores none */

struct turns;

/* `given` is the scenario's list, or NULL. */
struct turns *turns_new(const cJSON *given);
void turns_free(struct turns *turns);

void turns_note(struct turns *turns, int64_t operation);
void turns_store(const struct turns *turns, struct history *history);

/* Where an operation's turn with this number, from 0, stands among those given. One that had fewer
 * goes on from its last. -1 if it had none. */
int64_t turns_find(const struct turns *turns, int64_t operation, int64_t nth);
