/* Runs a case on a fake clock, with no process and no socket but pairs. The runner, the faults, the
 * history and the driver protocol are the real ones. The drivers and the proxy are scripted, and
 * serve the table of scripted_lake.h.
 *
 * The stack has the services "store", "broker" and "worker", and for a stream the engine "sql".
 * An actor's "begin" and "read" each make one request of the step "load", its "write" and
 * "maintain" one of "commit", and its "produce" one of "produce". For a "trigger", the worker
 * makes one of "commit". A turn of the loop is 10 ms. */
#pragma once

#include "dev/testing/scripted_platform.h"
#include "oracles/judge.h"

struct scripted {
    struct error error; /* ERROR_NONE if the case ran to its end */
    bool is_warm;
    struct record *record;
    struct judgement *judgement;
    GArray *notes; /* struct note */
};

struct scripted *scripted_run(const struct script *script);
void scripted_free(struct scripted *scripted);

typedef struct scripted scripted_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(scripted_t, scripted_free)

#define SCRIPTED(...) scripted_run(&(struct script){__VA_ARGS__})

/* What happened after the set-up is noted as "writer-1 commit: applied" or "store: killed". This
 * joins the notes that match `pattern` with "; ". If that has a group, it takes only that part. */
char *scripted_notes(const struct scripted *scripted, const char *pattern);

/* From the first note that matches `from` to the next one that matches `to`; -1 if there is none.
 */
int64_t scripted_ms_between(const struct scripted *scripted, const char *from, const char *to);

/* Asks the history. Columns are joined with " ", and rows with "; ". `query` must be a constant. */
char *scripted_query(const struct scripted *scripted, const char *query);
int64_t scripted_number(const struct scripted *scripted, const char *query);

/* The verdict, followed by the kinds of anomaly or else by the reasons. */
char *scripted_verdict(const struct scripted *scripted);

/* Compares a text that the caller would have to free. */
#define ASSERT_MADE(made, expected)      \
    do {                                 \
        g_autofree char *found = (made); \
        ASSERT_TEXT(found, expected);    \
    } while (0)

#define ASSERT_NOTES(scripted, pattern, text) ASSERT_MADE(scripted_notes(scripted, pattern), text)
#define ASSERT_QUERY(scripted, query, text) ASSERT_MADE(scripted_query(scripted, query), text)
#define ASSERT_VERDICT(scripted, text) ASSERT_MADE(scripted_verdict(scripted), text)

/* A wait ends with the first turn after its time, and an order takes a turn to arrive. */
#define ASSERT_ABOUT_MS(actual, expected) scripted_compare_ms(actual, expected, __FILE__, __LINE__)
void scripted_compare_ms(int64_t actual_ms, int64_t expected_ms, const char *file, int line);
