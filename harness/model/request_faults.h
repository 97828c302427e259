/* The faults of the family `request`. Each is one row of the table in request_faults.c, and one
 * function beside it that says what becomes of a message. The function does no I/O: the runner
 * carries out the fate that it returns (run/faults/request.c). Scenarios, plans, searches and
 * reports take all that they know of a fault from its row. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A catalog server's write to its database. It sends that on behalf of the client whose commit
 * waits for the answer. */
#define STEP_DATABASE_COMMIT "database-commit"

enum request_trait {
    TRAIT_ON_REPLY = 1 << 0,    /* the server applies the request first; only accepted ones count */
    TRAIT_HTTP = 1 << 1,        /* it needs a status, a header, a body, or a whole request */
    TRAIT_UNFAIR = 1 << 2,      /* no sound server or network does this */
    TRAIT_NEEDS_RIVAL = 1 << 3, /* it does nothing but wait for one */
    TRAIT_SPANS = 1 << 4,       /* it concerns more than one request, and so takes no rival */
    TRAIT_FAILS_OVER = 1 << 5,  /* it waits for a job to move to another node */
    TRAIT_KILLS = 1 << 6,       /* it ends the sender's process */
    TRAIT_FINAL = 1 << 7,       /* a client does not try again after it */
    TRAIT_REPEATS = 1 << 8,     /* the proxy must keep a copy of the request */
    TRAIT_HEADER = 1 << 9,      /* it needs the option `header` */
    TRAIT_GATHERS = 1 << 10,    /* it waits for other senders, and takes the option `together` */
    TRAIT_OUTLIVES = 1 << 11,   /* it waits for a successor, and takes `after` and `after_nth` */
    TRAIT_WORDED = 1 << 12, /* it answers with the stack's reply that the option `reply` names */
    TRAIT_DELAYS = 1 << 13, /* the message arrives late, and whole */

    TRAITS_NEED_COMPANY = TRAIT_NEEDS_RIVAL | TRAIT_GATHERS, /* a lone sender never takes a hit */
};

/* What a scenario says of one fault. docs/scenarios.md describes each. */
struct request_options {
    const char *step;
    int64_t nth, every, times;
    int64_t operation; /* 0 for any */
    int64_t hold_ms;
    const char *header;
    int64_t together;
    const char *after;
    int64_t after_nth;
};

/* A request, or its reply, that waits in the proxy. */
struct message {
    int64_t id; /* of the request */
    const char *sender;
    const char *step;
    const char *const *headers; /* the request's, in lower case */
    bool is_reply;
    bool is_rejection; /* a reply that says no */
    bool is_chosen;    /* by `step`, `nth`, `every` and `times`, as it arrived */
    bool sender_runs;
    int64_t held_us;
    bool is_overdue; /* it has been held for `hold_ms`, or the fault has healed */
};

enum moment {
    MOMENT_ARRIVAL, /* the message has come to the fault */
    MOMENT_REVIEW,  /* the fault holds it, and is asked again */
    MOMENT_DONE,    /* some request is over; the message has only its id */
    MOMENT_CLOSING, /* the fault is due to heal, and does unless it says FATE_WAIT; no message */
};

/* What a fault's function is asked about. */
struct occasion {
    const struct request_fault *fault;
    const struct request_options *options;
    enum moment moment;
    struct message message;
    void *memory;
};

/* What becomes of the message and of its sender. All zero leaves both alone. */
struct fate {
    enum fate_kind {
        FATE_PASS,   /* it goes on, changed as below */
        FATE_ANSWER, /* the client gets `status` instead, or the fault's reply if it has one */
        FATE_CLOSE,
        FATE_RESET,
        FATE_HANG,   /* it is held for `hold_ms`, and then reset */
        FATE_REPEAT, /* the server gets the request again, before the reply goes on */
        FATE_HOLD,   /* it waits for what other clients do; only with `memory_bytes` */
        FATE_WAIT,   /* the same, but it waits for the fault itself, and keeps its turn */
    } kind;
    bool is_hit;
    int status;
    enum { SENDER_SPARED, SENDER_KILLED, SENDER_PAUSED, SENDER_RESUMED } sender;
    const char *strip_header;
    bool is_cut; /* so little goes on that it cannot be taken for whole */
    bool trickles;
    bool answers_second;  /* of a repeat: the client gets the reply to the copy */
    bool awaits_reply;    /* the reply to this request comes to the fault too */
    bool outlives_sender; /* it stays in the proxy if its sender leaves */
};

struct request_fault {
    const char *name;
    /* Without `memory_bytes`, this is asked only about the messages that the options choose, and
     * its fate is carried out once the `rival`, if there is one, has landed. */
    struct fate (*decide)(const struct occasion *occasion);
    unsigned traits;
    int status; /* for a function that several rows share */
    /* With these, which begin as zero, it is asked about every message of its steps, at every
     * moment. */
    size_t memory_bytes;
};

/* A sweep tries them in this order. */
extern const char *const request_fault_names[];

/* NULL, and false, for the name of another family's fault. */
const struct request_fault *request_fault_find(const char *name);
bool request_fault_has(const char *name, unsigned any_of_traits);

#define EFFECT_APPLIED "applied-but-failed"

/* What it does to a request, in the word of a cause. Many faults share one. */
const char *request_fault_effect(const char *name);
