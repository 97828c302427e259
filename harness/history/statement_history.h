/* What a statement case adds to its history. */
#pragma once

#include "history/history.h"

/* The operation as a scenario would spell it. Call it after history_invoke. */
void statement_history_invoke(struct history *history, int64_t op, const cJSON *spelled);

/* That it is about to be sent, with these exact `values`, which may be NULL. */
void statement_history_send(struct history *history, int64_t op, const cJSON *values);

/* The reply to the read that history_begin_read has just begun. `names` may be NULL. */
void statement_history_answer(struct history *history, const cJSON *names, const GPtrArray *lines);

/* The inspector has just found that version to be the newest with files of its own, in a call that
 * began at that time of the history. */
void statement_history_mark(struct history *history, int64_t begin_us, const char *version);
