/* What a statement case adds to its history. */
#pragma once

#include "history/history.h"

/* The operation as a scenario would spell it. Call it after history_invoke. */
void statement_history_invoke(struct history *history, int64_t op, const cJSON *spelled);

/* That it is about to be sent, with these exact `values`, which may be NULL. */
void statement_history_send(struct history *history, int64_t op, const cJSON *values);

/* The reply to the read that history_begin_read has just begun. `names` may be NULL. */
void statement_history_answer(struct history *history, const cJSON *names, const GPtrArray *lines);
