/* Puts queries to one engine, one after another, and records the answers. */
#pragma once

#include "history/stream_history.h"
#include "run/reads.h"
#include "run/stream/ledger.h"

struct question {
    int64_t op;
    struct read_request read; /* one from the head may have a version: that which it must find */
    int retries;              /* after an error, each as a new operation */
};

struct query_client;

struct query_client *query_client_new(struct runner *runner, struct node *node,
                                      const struct ledger *ledger);
void query_client_free(struct query_client *query_client);

struct node *query_client_node(const struct query_client *query_client);

/* Adds it after those that wait. */
void query_client_add(struct query_client *query_client, struct question question);

void query_client_collect(struct query_client *query_client);

/* Begins the next question if its operation is not above `horizon`. */
void query_client_dispatch(struct query_client *query_client, int64_t horizon);

/* These are INT64_MAX where there is none. */
int64_t query_client_first_unbegun(const struct query_client *query_client);
int64_t query_client_first_unended(const struct query_client *query_client);

void query_client_drop_waiting(struct query_client *query_client);

/* Turns until every question has its answer. */
bool query_client_await(const struct query_client *query_client, struct error *error);
