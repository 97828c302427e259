/* The layout of history.sqlite. docs/formats.md describes it. */
#pragma once

#include <stdbool.h>

enum {
    HISTORY_FORMAT = 2,                  /* PRAGMA user_version */
    HISTORY_APPLICATION_ID = 0x4c4b514b, /* "LKQK" */
};

extern const char history_schema[];
extern const char history_stream_schema[];     /* what a stream case has besides */
extern const char history_feed_schema[];       /* and a case that has begun to read a change feed */
extern const char history_lineage_schema[];    /* and one whose table has row ids */
extern const char history_layers_schema[];     /* and one that has layers */
extern const char history_declared_schema[];   /* and one with declared tables */
extern const char history_statements_schema[]; /* and a statement case */

enum query_shape { QUERY_SCAN, QUERY_FILTER, QUERY_COUNT, QUERY_EXTREMES };

extern const char *const query_shape_names[];

/* What a read was asked for. */
enum read_scope {
    READ_HEAD,    /* the newest version, whole */
    READ_VERSION, /* a named version, whole */
    READ_KEYS,    /* the rows that its operation selects, on a handle that was just refreshed */
};

extern const char *const read_scope_names[];

enum phase {
    PHASE_SETUP,
    PHASE_LOAD,
    PHASE_RECOVERY, /* by a fresh process, off the fault path, after all faults have healed */
    PHASE_AUDIT,    /* by the same process: the retained versions */
    PHASE_PROBE,    /* by the same process: each kind of write once more; not in the log */
};

extern const char *const phase_names[];

/* Its calls are *attempts*: they show whether the table works again. */
static inline bool phase_tests_liveness(enum phase phase)
{
    return phase == PHASE_RECOVERY || phase == PHASE_PROBE;
}

static inline bool phase_follows_healing(enum phase phase)
{
    return phase_tests_liveness(phase) || phase == PHASE_AUDIT;
}

/* Tables about maintenance and schema changes. A history may lack them all. */
extern const char history_upkeep_schema[];
