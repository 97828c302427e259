/* A stored history, opened read-only and loaded for judging. Payloads stay in the file.
 * Everything belongs to the record. */
#pragma once

#include "base/json.h"
#include "history/layout.h"
#include "history/trace.h"
#include "model/operation.h"
#include "model/property.h"
#include "model/role.h"
#include "model/row.h"

#define NEVER_US INT64_MAX

/* A view of keys that lie `step` numbers apart, so that those of rows need no copy. */
struct keys {
    const int64_t *first;
    guint len, step;
};

#define KEYS_EACH(key, keys)                \
    for (const int64_t *key = (keys).first; \
         key && key < (keys).first + (size_t)(keys).len * (keys).step; key += (keys).step)

struct operation {
    int64_t id;
    const char *actor;
    enum op_kind kind : 8;
    enum phase phase : 8;
    enum outcome outcome : 8;
    enum role role : 6; /* its actor's */
    bool unexplained : 1;
    bool of_sibling : 1; /* it read the sibling table */
    bool has_keys_of_rows : 1;
    int index;                    /* in the record's list */
    int64_t begin_us, end_us;     /* one that never ended is unknown, and ends at NEVER_US */
    const char *handle, *version; /* each may be NULL */
    const GArray *other_keys;     /* see operation_keys */
    GArray rows;                  /* a read-only view: struct trace, by rising write id */
};

/* The engine that a stream's reader asks, or NULL if the operation is no reader's. */
const char *operation_engine(const struct operation *op);

/* The keys that it reads or replaces. */
struct keys operation_keys(const struct operation *op);

struct read {
    int64_t id;
    const struct operation *op;
    enum read_scope scope;
    const char *version; /* NULL if the engine does not tell */
    int64_t end_us;
    struct digest digest;
    const struct read *previous; /* by the same actor, or NULL */
};

struct commit {
    const char *version, *parent;
    int64_t op; /* from its metadata; ROW_NULL if untagged */
    bool retained, empty;
    bool reachable;       /* time travel can go there, if it is retained */
    bool rewrites;        /* it claims to change files, and no rows */
    int last_position;    /* at which its version was the head; a rollback can bring it back */
    const char *restores; /* the version whose name it brought back to the head, or NULL */
    /* Only in a statement case. */
    const char *shows;       /* an earlier version with the very same files, or NULL */
    bool is_absent;          /* the table was dropped */
    const cJSON *definition; /* as a scenario's "table", or NULL */
};

struct recorded_fault {
    const cJSON *planned;
    int64_t begin_us, end_us; /* NEVER_US if it did not */
    int64_t hits;
    const char *skipped; /* why it could not be injected, or NULL */
};

/* A row with the number of its copies in a read, or with the first read that saw it. */
struct sighting {
    struct trace row;
    int64_t copies;
    const struct read *read;
};

struct record {
    struct sql *sql; /* for questions that the members below do not answer */
    char *path;
    int sink;      /* which of the declared tables it is about: see sink_logs.h */
    int sink_logs; /* how many of them have a record */
    int64_t format;
    cJSON *plan;
    cJSON *facts;
    GArray *operations; /* by rising id */
    GPtrArray *reads;   /* in the order in which they ended */
    GArray *commits;    /* the table's log; empty if the case ended before its audit */
    struct statement_record *statements; /* NULL unless it is a statement case */
    GArray *faults;                      /* in the plan's order */
    bool has_feed;                       /* some operation reads the change feed */
    bool has_upkeep;                     /* it has the tables of history_upkeep_schema */
    GArray *rows;                        /* of all operations, by rising write id */
    GPtrArray *copies;     /* the arrays behind the views that are no part of `rows` */
    GHashTable *targets;   /* by operation */
    GHashTable *positions; /* each kept text -> 1 + the position of that version, or 0 */
    GHashTable *parts;
    GStringChunk *strings;
};

/* Whether `rival` is a write that was acknowledged while `op` ran. */
static inline bool record_overtakes(const struct operation *rival, const struct operation *op)
{
    return rival->outcome == OUTCOME_OK && !op_only_reads(rival->kind) &&
           rival->end_us > op->begin_us && rival->end_us < op->end_us;
}

/* A file that is no history, is damaged or has a newer format is an input error. */
struct record *record_open(const char *path, struct error *error);
struct record *record_open_case(const char *folder, struct error *error);
struct record *record_open_sink(const char *path, int sink, struct error *error);
void record_close(struct record *record); /* accepts NULL */

typedef struct record record_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(record_t, record_close)

const struct operation *record_operation(const struct record *record, int64_t id);

/* Empty if it has none. */
const char *record_error(const struct record *record, const struct operation *op);

/* Why its driver said that it cannot do this at all. NULL if it gave any other answer. */
const char *record_refusal(const struct record *record, const struct operation *op);

/* The last attempt of that kind (see phase_tests_liveness), unless it succeeded; else NULL. */
const struct operation *record_lasting_failure(const struct record *record, enum op_kind kind);

/* The version that a rollback goes back to; else NULL. */
const char *record_target(const struct record *record, const struct operation *op);

/* The row that was sent under that write id, one of `rows`; or NULL. */
const struct trace *record_row(const struct record *record, int64_t write_id);

/* The operation that sent that write id, or NULL. Sets `row`, unless that is NULL. */
const struct operation *record_writer(const struct record *record, int64_t write_id,
                                      const struct trace **row);

/* The index in the log of `version`, or -1. It may be NULL. */
int record_position(const struct record *record, const char *version);

bool record_is_lockstep(const struct record *record);
bool record_is_exact(const struct record *record); /* in lockstep, and nothing went by the clock */

/* Whether the stack promises that. A stream goes by its first job's sink and its table's type. */
bool record_claims(const struct record *record, enum claim claim);

/* The index of the commit that has `version` as a half-way snapshot, or -1. */
int record_part_position(const struct record *record, const char *version);

/* These return arrays of struct sighting, sorted by write id, for the caller to free. */
GArray *record_rows_of(const struct record *record, const struct read *read);
GArray *record_rows_ever_seen(const struct record *record);

/* The same for what a read of the change feed added, with negative copies for what it took away. */
GArray *record_feed_of(const struct record *record, const struct operation *op);

/* The same, unsorted, for how a read differs from its actor's previous one. */
GArray *record_changes_of(const struct record *record, const struct read *read);

/* For loaders: a column's text, which the record then owns; a time that may be null; an input error
 * that names a table. */
const char *record_keep(const struct record *record, sqlite3_stmt *query, int column);
int64_t record_time(sqlite3_stmt *query, int column);
bool record_damaged(struct error *error, const char *table);

/* For record_open: gives the operations their rows and keys. */
bool record_load_rows(struct record *record, struct error *error);
