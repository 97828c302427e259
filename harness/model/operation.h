/* The kinds of operation. Each is one row of op_types, which the format of scenarios, the planner,
 * the searches and the driver test all read. Files and histories name a kind, and never number it.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A new kind goes last, since a seed draws from a workload's writes in this order. */
enum op_kind {
    OP_APPEND,
    OP_UPDATE,
    OP_DELETE,
    OP_MERGE,
    OP_OVERWRITE,
    OP_TRANSFER,
    OP_LIST_APPEND,
    OP_IMPORT,
    OP_PUBLISH,
    OP_REPLACE,
    OP_ROLLBACK,
    OP_PRODUCE,
    OP_COMPACT,
    OP_VACUUM,
    OP_EXPIRE,
    OP_TAG,
    OP_ADD_COLUMN,
    OP_RENAME_COLUMN,
    OP_WIDEN_COLUMN,
    OP_DROP_COLUMN,
    OP_READD_COLUMN,
    OP_REPARTITION,
    OP_READ,
    OP_TIME_TRAVEL,
    OP_CHANGES,
    OP_OVERWRITE_PARTITIONS,
    OP_RECOMPUTE,
    OP_CREATE,
    OP_DROP,
    OP_RENAME,
    OP_SET_ORDER,
    OP_BRANCH,
    OP_DROP_REF,
    OP_REWRITE_MANIFESTS,
    OP_REWRITE_DELETES,
    OP_READD_FILES,
    OP_UPGRADE_FORMAT,
    OP_CHECKPOINT,
    OP_CLEAN_LOG,
    OP_PASS_TIME,
    OP_CALL,
    OP_TRIGGER,
    OP_KINDS,
};

enum op_class {
    OP_CLASS_WRITE = 1,   /* changes rows */
    OP_CLASS_MAINTENANCE, /* changes files or versions, and no rows */
    OP_CLASS_ALTERATION,  /* changes the schema or the partitioning */
    OP_CLASS_READ,
    OP_CLASS_CONTROL, /* tells a stream's job what to do */
};

/* What a plan must say about an operation, and so what the planner draws for it. */
enum op_operands {
    OPERANDS_NONE,
    OPERANDS_ROWS,     /* a number of new rows, or else their keys */
    OPERANDS_KEY,      /* exactly one */
    OPERANDS_KEYS,     /* at least one */
    OPERANDS_RANGE,    /* a first and a last key, and some keys between them */
    OPERANDS_TRANSFER, /* two keys and an amount */
    OPERANDS_VERSION,  /* how many versions to go back */
};

/* The operands of a statement, as bits. model/statement/statement.h has their names. */
enum statement_operand {
    WITH_OPTIONS = 1 << 0,
    WITH_VALUES = 1 << 1,
    WITH_WHERE = 1 << 2,
    WITH_SET = 1 << 3,
    WITH_ADD = 1 << 4,
    WITH_ON = 1 << 5,
    WITH_CLAUSES = 1 << 6,
    WITH_REF = 1 << 7,
    WITH_TRANSACTION = 1 << 8,
    WITH_COLUMN = 1 << 9,
    WITH_TYPE = 1 << 10,
    WITH_NAME = 1 << 11,
    WITH_PARTITION_BY = 1 << 12,
    WITH_SORT_BY = 1 << 13,
    WITH_MAX_AGE = 1 << 14,
    WITH_OLDER_THAN = 1 << 15,
    WITH_KEEP = 1 << 16,
    WITH_MS = 1 << 17,
    WITH_COLUMNS = 1 << 18,
    WITH_AGGREGATES = 1 << 19,
    WITH_CALL = 1 << 20,
};

/* What a kind is in a statement case. All zero if it cannot be in one. */
struct op_statement {
    int weight;            /* how often a search draws it */
    unsigned needs, takes; /* the operands that it must have, and the further ones that it may */
    bool changes_state;    /* the rows, the columns or the refs, so an acknowledgement binds it */
};

/* With workload.keys = K, space n has the keys n * K to (n + 1) * K - 1. */
enum key_space { KEYS_PLAIN, KEYS_ACCOUNTS, KEYS_LISTS, KEY_SPACES };

/* What an alteration does to one of the columns of evolving_columns.h. */
struct column_change {
    const char *column;
    const char *new_name, *new_type; /* with neither, the column is dropped */
    int leaves;                      /* the enum evolving_column that shows it to have happened */
};

/* The operands that an operation has in a cell of a sweep. */
struct op_example {
    guint key_count;
    int64_t keys[2];
    int64_t rows, first, last, amount, back;
};

/* The keys 0 to 3 are in the table, and 4 to 6 are new. A rival acts on the subject's keys and on
 * no others, since a needless conflict would stop the subject before it can go wrong. */
struct op_sweep {
    int rank;        /* subjects are tried from rank 1 on; 0 for never */
    int stream_rank; /* the same, for what a stream's job does */
    bool on_empty_table;
    bool is_no_rival;
    struct op_example subject, rival;
    struct op_example rival_of_append; /* once the append's rows are there; no keys if as `rival` */
};

struct op_type {
    const char *name;
    enum op_class class;

    enum op_operands operands;
    enum key_space key_space;
    int reach; /* the most versions that a drawn one goes back */
    struct column_change change;
    const struct op_type *needs; /* the kind that must come before it, or NULL */

    bool appends;       /* it adds rows, and looks at none */
    bool only_removes;  /* it writes no rows for its keys */
    bool reads_first;   /* the harness reads its keys, computes the new rows and merges them */
    bool rewinds;       /* it acts on every row, and drops rows on purpose */
    bool maps_names;    /* its files have no column ids, so readers find their columns by name */
    bool expires;       /* it gives up old versions for certain */
    bool removes_files; /* of older versions, in some formats or at some age */

    bool is_basic;          /* no stack leaves it out of its "operations" */
    bool is_stream_only;    /* a table case cannot have it */
    bool is_statement_only; /* only a statement case can */
    bool in_job;            /* a job can do it by itself, as stream.upkeep */
    bool in_source;         /* a stream's source can be altered like this */

    struct op_statement statement;
    struct op_sweep sweep;
    bool is_rare;  /* a hunt adds it to few of its cases */
    int hunt_rank; /* of an alteration: a hunt applies them from rank 1 on */
    int test_rank; /* driver-test tries it, from rank 1 on; 0 for never */
};

extern const struct op_type op_types[OP_KINDS];

enum outcome {
    OUTCOME_OK,
    OUTCOME_FAIL,    /* it did not happen, and never will */
    OUTCOME_UNKNOWN, /* it may apply once, whole, at any later time, or never */
};

extern const char *const outcome_names[];

/* The kind with that name, or -1. `name` may be NULL. */
int op_find(const char *name);

/* A kind's place in some list, from 1 on; 0 to leave it out. */
typedef int op_rank(const struct op_type *type);

/* The enum op_kind of that list, for the caller to free. Equal ranks keep the table's order. */
GArray *op_list(op_rank *rank);

/* Adds it unless it is there. Makes the array if that is NULL. */
void op_add(GArray **kinds, enum op_kind kind);

bool op_is_listed(const GArray *kinds, enum op_kind kind); /* `kinds` may be NULL */

/* The names that files may use: any kind; and those of workload.writes, workload.maintenance,
 * workload.alterations, stream.upkeep and statements. Each list ends in NULL. */
const char *const *op_names(void);
const char *const *op_write_names(void);
const char *const *op_maintenance_names(void);
const char *const *op_alteration_names(void);
const char *const *op_upkeep_names(void);
const char *const *op_statement_names(void);

static inline const char *op_name(enum op_kind kind)
{
    return op_types[kind].name;
}

static inline enum op_kind op_kind_of(const struct op_type *type)
{
    return (enum op_kind)(type - op_types);
}

static inline bool op_changes_rows(enum op_kind kind)
{
    return op_types[kind].class == OP_CLASS_WRITE;
}

static inline bool op_alters(enum op_kind kind)
{
    return op_types[kind].class == OP_CLASS_ALTERATION;
}

/* A driver is told of these by the call "maintain". */
static inline bool op_maintains(enum op_kind kind)
{
    return op_types[kind].class == OP_CLASS_MAINTENANCE || op_alters(kind);
}

/* Maintenance that deletes files, such as a vacuum. */
static inline bool op_cleans_up(enum op_kind kind)
{
    return op_maintains(kind) && op_types[kind].removes_files;
}

static inline bool op_only_reads(enum op_kind kind)
{
    return op_types[kind].class == OP_CLASS_READ;
}

static inline bool op_appends(enum op_kind kind)
{
    return op_types[kind].appends;
}

static inline bool op_reads_first(enum op_kind kind)
{
    return op_types[kind].reads_first;
}

static inline bool op_rewinds(enum op_kind kind)
{
    return op_types[kind].rewinds;
}

/* What a driver is told to do. Its name is the capability that the driver must have. */
static inline enum op_kind op_for_driver(enum op_kind kind)
{
    if (kind == OP_RECOMPUTE)
        return OP_OVERWRITE;
    return op_reads_first(kind) ? OP_MERGE : kind;
}
