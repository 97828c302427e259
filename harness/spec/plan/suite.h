/* Suite files, and the cases that one lists for a stack. docs/scenarios.md describes them. */
#pragma once

#include "base/document.h"

enum { SUITE_CASE_LIMIT = 9999 };

extern const struct document_kind suite_kind;

struct suite_case {
    char *place; /* in the suite's files, for errors */
    char *path;  /* of the scenario */
    char *stack; /* the path of the one that the suite names, or NULL */
    cJSON *expect;
    uint64_t seed_offset; /* from the run's seed */
    bool adapts;
};

struct suite {
    char *name;
    cJSON *document;
    GArray *cases; /* struct suite_case; those of nested suites too */
};

/* Whether the file at `path` lists cases. An unreadable file is not a suite. */
bool suite_is_one(const char *path);

/* Lists the cases for a stack whose stack_writer is `writer`. Clear it after a failure too. */
bool suite_open(struct suite *suite, const char *path, const char *writer, struct error *error);
void suite_clear(struct suite *suite);

typedef struct suite suite_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(suite_t, suite_clear)
