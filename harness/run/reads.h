/* How any client reads a table, whether it is an actor, an engine or the auditor. What is done with
 * the rows differs: a table case stores them, and a stream compares them with what it has sent. */
#pragma once

#include "run/runner.h"

/* The first read after a fault may meet a connection that the fault broke. */
enum { READS_AUDIT_ATTEMPTS = 2 };

enum read_origin {
    FROM_HEAD,
    FROM_VERSION,
    FROM_HANDLE, /* the version that the driver's last "begin" loaded */
    FROM_FILES,  /* all data files, whatever the table's log says */
};

extern const char *const reads_origin_names[];

/* All zero is a scan of the head of the case's table. Everything is borrowed. */
struct read_request {
    enum read_origin from;
    const char *version;
    struct key_list keys; /* of the rows to read from a handle */
    enum query_shape shape;
    int64_t first, last; /* the write ids of a filter */
    int sink;            /* which of the declared tables */
    bool of_copy;        /* it goes to the follower's copy of the table */
    bool of_sibling;     /* or to the table that each write commits to as well */
};

/* The "keys" of a call that reads or deletes by key. */
void reads_set_keys(cJSON *call, struct key_list keys);

/* The driver call, for the caller to free. */
cJSON *reads_new_call(const struct cluster *cluster, const struct read_request *request);

/* Sends it to a free node. The rows go to `sink`, or into the reply if that is all zero. */
void reads_send(struct node *node, const struct read_request *request, int64_t timeout_ms,
                struct driver_sink sink);

/* One read outside any operation, as soon as the node is free. NULL if the case cannot go on. */
struct reply *reads_await(struct runner *runner, struct node *node,
                          const struct read_request *request, struct error *error);

/* Where the schema changes, records the extra columns of a row that operation `op` has read.
 * Returns the length of the row without them. */
size_t reads_take_columns(const struct node *node, int64_t op, const char *line, size_t length);
