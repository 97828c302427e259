/* The load of a stream case: its writers, readers and maintainer, and the watch on its table. */
#pragma once

#include "run/stream/feed.h"
#include "run/stream/query_client.h"
#include "run/stream/upkeep.h"
#include "run/stream/warehouse.h"

struct stream_load {
    struct runner *runner;
    struct cluster *cluster;
    struct ledger *ledger;
    struct watch *watch;
    struct feed *feed;
    struct upkeep *upkeep;
    struct warehouse *warehouse;
    struct stepper *stepper;  /* NULL unless it is in lockstep */
    GPtrArray *query_clients; /* the auditor's, then one for each reader */
    bool drained;             /* all that was sent has reached the table */
    bool is_stopping; /* the jobs are told to stop, so nothing more is sent or watched for */
};

/* These are members of struct case_kind (run/course.h). Their context is a struct stream_load. */
void *stream_load_open(struct runner *runner);
void stream_load_close(void *context);
bool stream_load_collect(void *context, struct frontier *frontier, struct error *error);
bool stream_load_dispatch(void *context, struct error *error);
void stream_load_begin(void *context);
bool stream_load_has_ended(const void *context);
void stream_load_end(void *context);

struct frontier stream_load_frontier(const struct stream_load *load);

/* Whether a job has failed for good, or nothing has moved for `recovery_ms` after `since_us`. */
bool stream_load_has_stalled(const struct stream_load *load, int64_t since_us);

/* Turns until every query client has its answers. */
bool stream_load_await_answers(struct stream_load *load, struct error *error);
