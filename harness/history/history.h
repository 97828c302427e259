/* Writes history.sqlite. All arguments are borrowed.
 *
 * Records are held in a transaction until history_flush, which also reports any failure since the
 * history was opened. What was flushed survives a kill -9 of the writer. */
#pragma once

#include "base/json.h"
#include "history/layout.h"
#include "model/operation.h"

struct history;

/* A new file that holds the plan. It appears whole or not at all. */
bool history_create(const char *path, const cJSON *plan, struct error *error);

/* Adds the date and the user's `labels`, which may be NULL, to a history that is not open. */
bool history_stamp(const char *path, const cJSON *labels, struct error *error);

/* Opens it for the case to run. Times count from now. */
struct history *history_open(const char *path, struct error *error);
bool history_flush(struct history *history, struct error *error);
void history_close(struct history *history); /* accepts NULL; flush first */

/* Records how the case ended (ERROR_NONE: it ran to its end) and folds the write-ahead log into
 * the file, which can then be copied alone. */
bool history_seal(const char *path, const struct error *ending, struct error *error);

/* Flushes, and opens what there is so far. The caller closes it. */
struct record *history_record(struct history *history, struct error *error);
struct record *history_record_of(struct history *history, int sink, struct error *error);

/* For the other writers in history/: the connection inside a transaction, and the time as the
 * history counts it.
 */
struct sql *history_writing(struct history *history);
int64_t history_now_us(const struct history *history);

void history_fact(struct history *history, const char *name, const char *value);
void history_versions(struct history *history, const cJSON *versions);
void history_event(struct history *history, const char *node, const char *what);

/* Records that an operation begins, with the `keys` (int64_t) that it reads or replaces. */
void history_invoke(struct history *history, int64_t op, const char *actor, enum op_kind kind,
                    enum phase phase, const GArray *keys);

/* Records the version of the handle that the write will use, and its rows. Flush before sending
 * it, so that a crash cannot leave a write in the lake that the history never mentions. */
void history_write(struct history *history, int64_t op, const char *handle, const GPtrArray *lines);

/* The version that a rollback goes back to. */
void history_target(struct history *history, int64_t op, const char *version);

/* The operation reads the sibling table, and is judged as if it read the table. */
void history_sibling_read(struct history *history, int64_t op);

/* `lines` must pass row_parse. They are stored as a change from the actor's previous read. */
void history_read(struct history *history, int64_t op, const char *actor, enum read_scope scope,
                  const char *version, const GPtrArray *lines);

/* The same for a caller that knows the change: first the read, then each line that it has more
 * copies of than the previous one, or fewer. Do not mix it with history_read for one actor. */
void history_begin_read(struct history *history, int64_t op, const char *actor,
                        enum read_scope scope, const char *version);
void history_read_change(struct history *history, const char *line, int64_t copies);

/* What a change feed gave `after` that version, or with NULL after the table's creation. Each line
 * is + or - and a row. The operation's own version says how far it got. */
void history_feed(struct history *history, int64_t op, const char *after, const GPtrArray *lines);

/* The errors of an operation that was not sent, because it made no sense on its handle. */
#define HISTORY_UNFIT "the table's columns do not allow it"
#define HISTORY_NO_TARGET "there is no other version to go back to"

struct op_ending {
    enum outcome outcome;
    const char *version; /* that the driver reported or a time travel asked for, or NULL */
    const char *error;
    bool unexplained; /* an error that is no definite refusal, with no fault to blame */
};

void history_complete(struct history *history, int64_t op, const struct op_ending *ending);

/* One entry of the inspector's log, as the driver protocol spells it. */
void history_commit(struct history *history, int64_t position, const cJSON *entry);

/* A finished request, as the proxy reports it. */
void history_request(struct history *history, const cJSON *request);

void history_fault_skipped(struct history *history, int fault, const char *reason);
void history_fault_began(struct history *history, int fault);
void history_fault_hits(struct history *history, int fault, int64_t hits);
void history_fault_ended(struct history *history, int fault);

/* A hit that one node took: a signal, or an action on its request (else `step` is NULL). */
void history_hit(struct history *history, int fault, const char *node, const char *step,
                 int64_t request);
