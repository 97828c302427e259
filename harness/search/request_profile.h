/* What a clean run teaches about an operation: who sends its requests, and which. */
#pragma once

#include "base/json.h"
#include "model/operation.h"
#include "model/role.h"
#include "spec/stack/stack_file.h"

#define SEARCH_FIRST_WRITER "writer-1"
#define SEARCH_SECOND_WRITER STACK_RIVAL

enum { SEARCH_STATEMENT_TABLE = -1 };

/* The sender's `nth` request of a step. */
struct position {
    char *step;
    int nth;
    int nth_accepted; /* among those that the server accepted, or 0 if it did not accept this */
    bool is_tcp;      /* it has no status, header or body to tamper with */
    cJSON *request;   /* as server_reply_fits takes it */
};

struct request_profile {
    /* Given by the caller. */
    enum op_kind kind; /* in a stream: append or merge */
    int table;         /* 0 for a filled one and 1 for an empty one; in a stream, the sink */
    const cJSON *call; /* one of the stack's own operations, whose effect has that kind; or NULL */
    /* A statement has the table SEARCH_STATEMENT_TABLE, and these (statements/stages.h). */
    cJSON *stages; /* a rival's name -> the scenario */
    int64_t id;    /* that it has in them */

    enum role sender;          /* a writer, or the committer where an engine's server sends them */
    GArray *positions;         /* in the order in which they were sent; NULL until it is learnt */
    cJSON *capabilities;       /* that a case may use, whichever writer gets which operation */
    bool is_tagged;            /* the log names the operation of its commit, and of the rival's */
    cJSON *own_capabilities;   /* of the table driver, or of the job driver */
    cJSON *rival_capabilities; /* of the stack's rival; the same if it has none */

    char *failure; /* the error of its clean run, or NULL */

    /* Set by the search. */
    bool is_never_subject, is_never_rival;
};

/* Learns from the case in `folder`: about one operation, or with `op` 0 about a stream's whole
 * job. False if it failed, or sent nothing on a stack that has steps. Clear the request profile
 * either way. */
bool request_profile_learn(struct request_profile *profile, const char *folder, int64_t op);
void request_profile_clear(void *profile);

/* An array that clears them. */
GArray *request_profiles_new(void);

/* That of its call, or else of its kind. */
const char *request_profile_name(const struct request_profile *profile);

/* The target of a fault that is to meet its requests of that step. It is `writers` where those send
 * them themselves. */
const char *request_profile_target(const struct request_profile *profile, const char *step,
                                   const char *writers);

/* The first position of that step, or NULL. */
const struct position *request_profile_find_step(const struct request_profile *profile,
                                                 const char *step);

bool request_profile_is_commit(const struct position *position);

/* Whether that request fault can be done to such a request. With no `position`, it may be. */
bool request_profile_allows(const struct position *position, const char *fault);
