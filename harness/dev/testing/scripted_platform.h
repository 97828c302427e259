/* The processes of a scripted case (scripted.h), which all live in the test's own. */
#pragma once

#include "dev/testing/scripted_lake.h"
#include "run/runner.h"

/* A driver that misbehaves. */
struct mishap {
    const char *node, *call;
    enum phase phase;
    int spared;        /* how many such calls succeed first */
    int times;         /* 0 for all the rest */
    const char *error; /* the type of its error; NULL if it never answers */
};

struct script {
    const char *scenario; /* JSON with ' for " */
    uint64_t seed;
    struct {
        const char *node;
        int64_t ms; /* that it takes before each request */
    } slow;
    int rejections; /* the store answers the load's first so many commits with 409 */
    struct mishap mishap;
    const char *lacks;  /* a capability that no driver has */
    const char *has;    /* a further one that all have */
    bool has_committer; /* the service "worker" sends the requests of all actors */
    bool has_lock;      /* a driver sends no commit while another's is under way */
    enum job_temper job;
    struct machine machine;
    GPtrArray *read_findings; /* for the runner */
};

struct note {
    int64_t at_us;
    char *text;
};

GArray *notes_new(void);

/* Stops the clock, which from now on moves with the turns of the loop alone. */
void scripted_platform_take_clock(void);

/* One may be open at a time. Borrows all three. Close it before the runner. */
const struct platform *scripted_platform_open(const struct script *script,
                                              const struct runner *runner, GArray *notes);
void scripted_platform_close(void);
