/* Watches the table through the auditor, off the fault path, for the batches that are on their way.
 * It polls the head's version, and reads only the new ids of a new one. Declared tables take turns,
 * and are read whole; a batch has shown once all have it. A partition keeps its order, so a batch
 * that shows also settles those before it.
 *
 * No row of a stateful job shows its batch. Such a job tells how far it has committed, and the
 * polls only learn the versions. */
#pragma once

#include "run/stream/ledger.h"
#include "run/stream/offsets.h"
#include "system/cluster/cluster.h"

struct watch {
    struct node *node;
    const struct ledger *ledger;
    int partitions;
    GQueue *awaited;         /* for each partition, its batches that have not shown */
    GArray *views;           /* one for each table */
    guint turn;              /* the index of the one that is looked at */
    struct offsets *offsets; /* NULL unless the job is stateful */
    int64_t *committed;      /* for each partition, the newest batch that such a job has told of */
    int64_t *settled_us;     /* for each partition, when the newest batch that has shown was sent */
    enum { WATCH_IDLE, WATCH_POLLING, WATCH_READING } stage;
    int64_t rests_until_us;
    guint looks;         /* in lockstep: the polls that it has yet to begin */
    int64_t newest;      /* the highest operation that has shown */
    int64_t progress_us; /* when one last did */
    char *complaint;     /* about the last call, or NULL */
    char *stray;         /* a row of a declared table that was not expected, in words; or NULL */
};

struct watch *watch_new(struct cluster *cluster, const struct ledger *ledger);
void watch_free(struct watch *watch);

/* Once the batch shows, it counts as an operation that `writer` has landed. */
void watch_expect(struct watch *watch, const struct batch_plan *batch, struct node *writer);

/* Stops waiting for a batch that the source may not have. */
void watch_forget(struct watch *watch, const struct batch_plan *batch);

/* Takes jobs_committed. */
void watch_note_committed(struct watch *watch, const cJSON *committed);

/* Takes a reply if there is one, and then calls again if it `may_call`. */
void watch_step(struct watch *watch, bool may_call);

/* In lockstep it polls only when it is told to, once for each table. */
void watch_look(struct watch *watch);
bool watch_is_looking(const struct watch *watch);

/* The lowest operation that is still awaited, or INT64_MAX. */
int64_t watch_first_awaited(const struct watch *watch);

/* The jobs have committed, or given up, every file that they began before this time. */
int64_t watch_settled_us(const struct watch *watch);
