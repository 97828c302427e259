#include "model/operation.h"

#include "model/evolving_columns.h"

#define KEY(only) .key_count = 1, .keys = {only}
#define KEYS(one, other) .key_count = 2, .keys = {one, other}
#define QUERY (WITH_WHERE | WITH_COLUMNS | WITH_AGGREGATES)
#define ONLY_STATEMENT(...) .is_statement_only = true, .statement = {__VA_ARGS__}

/* clang-format off */
const struct op_type op_types[OP_KINDS] = {
    [OP_APPEND] = {
        "append", OP_CLASS_WRITE, OPERANDS_ROWS, .appends = true,
        .sweep = {1, .stream_rank = 1, .on_empty_table = true,
                  .subject = {KEYS(4, 5)}, .rival = {KEY(6)}},
        .statement = {8, WITH_VALUES, WITH_REF | WITH_TRANSACTION, true}},
    [OP_UPDATE] = {
        "update", OP_CLASS_WRITE, OPERANDS_KEY, .test_rank = 1,
        .sweep = {6, .on_empty_table = true,
                  .subject = {KEY(0)}, .rival = {KEY(0)}, .rival_of_append = {KEY(4)}},
        .statement = {5, WITH_WHERE, WITH_SET | WITH_ADD, true}},
    [OP_DELETE] = {
        "delete", OP_CLASS_WRITE, OPERANDS_KEYS, .only_removes = true, .test_rank = 2,
        .sweep = {3, .on_empty_table = true,
                  .subject = {KEYS(0, 2)}, .rival = {KEYS(0, 4)}, .rival_of_append = {KEY(4)}},
        .statement = {6, WITH_WHERE, WITH_REF, true}},
    [OP_MERGE] = {
        "merge", OP_CLASS_WRITE, OPERANDS_KEYS, .test_rank = 3,
        .sweep = {5, .stream_rank = 2, .on_empty_table = true,
                  .subject = {KEYS(0, 4)}, .rival = {KEYS(0, 4)}, .rival_of_append = {KEY(4)}},
        .statement = {6, WITH_VALUES, WITH_ON | WITH_WHERE | WITH_CLAUSES, true}},
    [OP_OVERWRITE] = {
        "overwrite", OP_CLASS_WRITE, OPERANDS_RANGE, .test_rank = 4,
        .sweep = {2, .on_empty_table = true,
                  .subject = {KEYS(0, 4), .first = 0, .last = 4},
                  .rival = {KEY(0), .first = 0, .last = 4},
                  .rival_of_append = {KEY(4), .first = 4, .last = 4}},
        .statement = {4, WITH_WHERE | WITH_VALUES, WITH_REF, true}},
    /* Moves money between two rows. As a rival it would fail where the subject removed its keys. */
    [OP_TRANSFER] = {
        "transfer", OP_CLASS_WRITE, OPERANDS_TRANSFER, KEYS_ACCOUNTS,
        .reads_first = true, .is_basic = true,
        .sweep = {10, .is_no_rival = true, .subject = {KEYS(0, 2), .amount = 7}}},
    /* Adds its own id to the list in one row. */
    [OP_LIST_APPEND] = {
        "list-append", OP_CLASS_WRITE, OPERANDS_KEY, KEYS_LISTS,
        .reads_first = true, .is_basic = true},
    /* Appends Parquet files that were written elsewhere, without a copy. */
    [OP_IMPORT] = {
        "import", OP_CLASS_WRITE, OPERANDS_ROWS, .appends = true, .maps_names = true,
        .is_rare = true, .test_rank = 5, .sweep = {12, .subject = {KEYS(4, 5)}, .rival = {KEY(6)}},
        .statement = {2, WITH_VALUES, 0, true}},
    /* Appends to a branch, and then brings that commit into the table. */
    [OP_PUBLISH] = {
        "publish", OP_CLASS_WRITE, OPERANDS_ROWS, .appends = true, .is_rare = true, .test_rank = 6,
        .sweep = {13, .subject = {KEYS(4, 5)}, .rival = {KEY(6)}}},
    /* Replaces the table with one that holds only its rows. */
    [OP_REPLACE] = {
        "replace", OP_CLASS_WRITE, OPERANDS_KEYS, .rewinds = true, .removes_files = true,
        .test_rank = 12, .sweep = {14, .subject = {KEYS(0, 4)}, .rival = {KEY(6)}},
        .statement = {1, WITH_VALUES, 0, true}},
    /* Brings back the rows of an earlier version. */
    [OP_ROLLBACK] = {
        "rollback", OP_CLASS_WRITE, OPERANDS_VERSION, .reach = 3, .rewinds = true,
        .sweep = {15, .subject = {.back = 1}, .rival = {.back = 1}},
        .statement = {2, 0, 0, true}},
    /* Sends records to a source, which a job then brings into the table. */
    [OP_PRODUCE] = {
        "produce", OP_CLASS_WRITE, OPERANDS_ROWS, .is_basic = true, .is_stream_only = true},

    [OP_COMPACT] = {
        "compact", OP_CLASS_MAINTENANCE, .in_job = true, .test_rank = 7,
        .sweep = {4, .stream_rank = 3, .on_empty_table = true},
        .statement = {5, 0, WITH_WHERE | WITH_SORT_BY}},
    /* Removes files that no retained version names. */
    [OP_VACUUM] = {
        "vacuum", OP_CLASS_MAINTENANCE, .removes_files = true, .in_job = true, .test_rank = 11,
        .sweep = {8, .on_empty_table = true},
        .statement = {3, 0, WITH_OLDER_THAN}},
    /* Gives up every version but the newest. */
    [OP_EXPIRE] = {
        "expire", OP_CLASS_MAINTENANCE, .expires = true, .removes_files = true, .in_job = true,
        .test_rank = 10, .sweep = {7, .on_empty_table = true},
        .statement = {3, 0, WITH_OLDER_THAN | WITH_KEEP}},
    /* Names a version, which no expiry may then give up. */
    [OP_TAG] = {
        "tag", OP_CLASS_MAINTENANCE, .is_rare = true, .test_rank = 8, .sweep = {16},
        .statement = {2, WITH_REF, WITH_MAX_AGE, true}},

    [OP_ADD_COLUMN] = {
        "add-column", OP_CLASS_ALTERATION, .in_source = true, .hunt_rank = 3, .sweep = {17},
        .change = {"added", .new_type = "long", .leaves = EVOLVING_ADDED},
        .statement = {2, WITH_COLUMN | WITH_TYPE, 0, true}},
    [OP_RENAME_COLUMN] = {
        "rename-column", OP_CLASS_ALTERATION, .hunt_rank = 4, .sweep = {18},
        .change = {"label", .new_name = "title", .leaves = EVOLVING_RENAMED},
        .statement = {2, WITH_COLUMN | WITH_NAME, 0, true}},
    [OP_WIDEN_COLUMN] = {
        "widen-column", OP_CLASS_ALTERATION, .in_source = true, .hunt_rank = 5, .sweep = {19},
        .change = {"amount", .new_type = "long", .leaves = EVOLVING_WIDE},
        .statement = {2, WITH_COLUMN | WITH_TYPE}},
    [OP_DROP_COLUMN] = {
        "drop-column", OP_CLASS_ALTERATION, .hunt_rank = 1, .sweep = {20}, .change = {"tag"},
        .statement = {2, WITH_COLUMN, 0, true}},
    /* Adds a column with the name of the dropped one. */
    [OP_READD_COLUMN] = {
        "readd-column", OP_CLASS_ALTERATION, .needs = &op_types[OP_DROP_COLUMN], .hunt_rank = 2,
        .change = {"tag", .new_type = "string", .leaves = EVOLVING_NEW_TAG}},
    [OP_REPARTITION] = {
        "repartition", OP_CLASS_ALTERATION, .hunt_rank = 6, .sweep = {21},
        .statement = {2, WITH_PARTITION_BY}},

    [OP_READ] = {
        "read", OP_CLASS_READ, .is_basic = true, .sweep = {9, .on_empty_table = true},
        .statement = {10, 0, QUERY | WITH_REF}},
    [OP_TIME_TRAVEL] = {
        "time-travel", OP_CLASS_READ, OPERANDS_VERSION, .reach = 12, .is_basic = true,
        .test_rank = 9,
        .statement = {2, 0, QUERY}},
    /* Reads the change feed from where its actor left off, which stands in nobody's way. */
    [OP_CHANGES] = {
        "changes", OP_CLASS_READ, .sweep = {11, .is_no_rival = true}},

    [OP_OVERWRITE_PARTITIONS] = {
        "overwrite-partitions", OP_CLASS_WRITE, ONLY_STATEMENT(2, WITH_VALUES, 0, true)},
    /* Reads rows on its handle, changes them, and overwrites them there. */
    [OP_RECOMPUTE] = {
        "recompute", OP_CLASS_WRITE, .reads_first = true,
        ONLY_STATEMENT(3, WITH_WHERE, WITH_SET | WITH_ADD, true)},
    [OP_CREATE] = {"create", OP_CLASS_WRITE, ONLY_STATEMENT(1, 0, WITH_VALUES, true)},
    [OP_DROP] = {"drop", OP_CLASS_WRITE, .rewinds = true, ONLY_STATEMENT(1, 0, 0, true)},
    [OP_RENAME] = {"rename", OP_CLASS_MAINTENANCE, ONLY_STATEMENT(1)},
    [OP_SET_ORDER] = {"set-order", OP_CLASS_ALTERATION, ONLY_STATEMENT(1, WITH_SORT_BY)},
    [OP_BRANCH] = {
        "branch", OP_CLASS_MAINTENANCE, ONLY_STATEMENT(2, WITH_REF, WITH_MAX_AGE, true)},
    [OP_DROP_REF] = {"drop-ref", OP_CLASS_MAINTENANCE, ONLY_STATEMENT(1, WITH_REF, 0, true)},
    [OP_REWRITE_MANIFESTS] = {"rewrite-manifests", OP_CLASS_MAINTENANCE, ONLY_STATEMENT(2)},
    [OP_REWRITE_DELETES] = {"rewrite-deletes", OP_CLASS_MAINTENANCE, ONLY_STATEMENT(2)},
    /* One commit removes data files, and adds their paths again. */
    [OP_READD_FILES] = {"readd-files", OP_CLASS_MAINTENANCE, ONLY_STATEMENT(2)},
    /* Takes the table to the newest version of its format. */
    [OP_UPGRADE_FORMAT] = {"upgrade-format", OP_CLASS_MAINTENANCE, ONLY_STATEMENT(2)},
    [OP_CHECKPOINT] = {"checkpoint", OP_CLASS_MAINTENANCE, ONLY_STATEMENT(3)},
    [OP_CLEAN_LOG] = {
        "clean-log", OP_CLASS_MAINTENANCE, .removes_files = true, ONLY_STATEMENT(2)},
    /* The runner does it, while no other operation is under way. */
    [OP_PASS_TIME] = {"pass-time", OP_CLASS_MAINTENANCE, ONLY_STATEMENT(3, WITH_MS)},
    /* The user's own code, where its effect is none. With another effect it has that kind. */
    [OP_CALL] = {"call", OP_CLASS_MAINTENANCE, ONLY_STATEMENT(1)},

    /* In lockstep: the job takes one checkpoint, or runs one micro-batch, and commits it. */
    [OP_TRIGGER] = {"trigger", OP_CLASS_CONTROL, .is_basic = true, .is_stream_only = true},
};
/* clang-format on */

const char *const outcome_names[] = {"ok", "fail", "unknown", NULL};

int op_find(const char *name)
{
    for (int kind = 0; kind < OP_KINDS; kind++) {
        if (g_strcmp0(op_name(kind), name) == 0)
            return kind;
    }
    return -1;
}

GArray *op_list(op_rank *rank)
{
    GArray *kinds = g_array_new(FALSE, FALSE, sizeof(enum op_kind));
    for (enum op_kind kind = 0; kind < OP_KINDS; kind++) {
        int own = rank(&op_types[kind]);
        guint place = kinds->len;
        while (place > 0 && rank(&op_types[g_array_index(kinds, enum op_kind, place - 1)]) > own)
            place--;
        if (own > 0)
            g_array_insert_val(kinds, place, kind);
    }
    return kinds;
}

bool op_is_listed(const GArray *kinds, enum op_kind kind)
{
    for (guint i = 0; kinds && i < kinds->len; i++) {
        if (g_array_index(kinds, enum op_kind, i) == kind)
            return true;
    }
    return false;
}

void op_add(GArray **kinds, enum op_kind kind)
{
    if (!*kinds)
        *kinds = g_array_new(FALSE, FALSE, sizeof kind);
    if (!op_is_listed(*kinds, kind))
        g_array_append_val(*kinds, kind);
}

struct name_lists {
    const char *all[OP_KINDS + 1];
    const char *writes[OP_KINDS + 1];
    const char *maintenance[OP_KINDS + 1];
    const char *alterations[OP_KINDS + 1];
    const char *upkeep[OP_KINDS + 1];
    const char *statements[OP_KINDS + 1];
};

static void add_name(const char **list, const struct op_type *type, bool belongs)
{
    if (belongs)
        list[g_strv_length((char **)list)] = type->name;
}

static void *fill_name_lists(void *pointer)
{
    struct name_lists *lists = pointer;
    for (const struct op_type *type = op_types; type < op_types + OP_KINDS; type++) {
        add_name(lists->all, type, true);
        add_name(lists->statements, type, type->statement.weight > 0);
        if (type->is_statement_only)
            continue;
        add_name(lists->writes, type, type->class == OP_CLASS_WRITE && !type->is_stream_only);
        add_name(lists->maintenance, type, type->class == OP_CLASS_MAINTENANCE);
        add_name(lists->alterations, type, type->class == OP_CLASS_ALTERATION);
        add_name(lists->upkeep, type, type->in_job);
    }
    return lists;
}

static const struct name_lists *name_lists(void)
{
    static struct name_lists lists;
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, fill_name_lists, &lists);
}

const char *const *op_names(void)
{
    return name_lists()->all;
}

const char *const *op_write_names(void)
{
    return name_lists()->writes;
}

const char *const *op_maintenance_names(void)
{
    return name_lists()->maintenance;
}

const char *const *op_alteration_names(void)
{
    return name_lists()->alterations;
}

const char *const *op_upkeep_names(void)
{
    return name_lists()->upkeep;
}

const char *const *op_statement_names(void)
{
    return name_lists()->statements;
}
