#include "run/table/probes.h"

#include "base/each.h"
#include "run/table/recovery.h"

struct probe {
    const struct plan_op *model; /* the last of its kind that did not succeed, or else the last */
    bool model_failed;
    bool failed_last;
    bool has_worked;
    int64_t quickest_ms; /* of those that worked */
};

/* A schema change cannot be made twice, and a rollback needs a version that is not the head. */
static bool is_repeatable(enum op_kind kind)
{
    return !op_only_reads(kind) && !op_alters(kind) && kind != OP_ROLLBACK && kind != OP_APPEND;
}

/* These may remove files that a finding is confirmed from. */
static bool is_destructive(enum op_kind kind)
{
    return op_types[kind].removes_files;
}

/* By the kind that a driver is told. */
static void find_probes(const struct plan *plan, const struct record *record, struct probe *probes)
{
    ARRAY_EACH (struct plan_op, planned, plan->ops) {
        const struct operation *op = record_operation(record, planned->id);
        struct probe *probe = &probes[op_for_driver(planned->kind)];
        /* The auditor probes, with the stack's own driver. */
        if (!op || !is_repeatable(op->kind) ||
            stack_of_client(plan->stack, op->actor) != plan->stack)
            continue;
        probe->failed_last = op->outcome != OUTCOME_OK;
        if (!probe->failed_last) {
            int64_t took_ms = (op->end_us - op->begin_us) / 1000;
            probe->quickest_ms = probe->has_worked ? MIN(probe->quickest_ms, took_ms) : took_ms;
            probe->has_worked = true;
        }
        if (probe->failed_last || !probe->model_failed)
            probe->model = planned;
        probe->model_failed |= probe->failed_last;
    }
}

static bool drop_needless(const struct runner *runner, const struct record *record,
                          struct probe *probes, struct error *error)
{
    bool destroys = false;
    for (int kind = 0; kind < OP_KINDS; kind++) {
        if (!faults_have_hit(runner->faults) && !probes[kind].failed_last)
            probes[kind].model = NULL;
        destroys |= probes[kind].model && is_destructive(kind);
    }
    g_autoptr(GPtrArray) findings = destroys ? runner->judge(record, error) : NULL;
    if (destroys && !findings)
        return false;
    bool is_violation = findings && findings->len > 0;
    for (int kind = 0; is_violation && kind < OP_KINDS; kind++) {
        if (is_destructive(kind))
            probes[kind].model = NULL;
    }
    return true;
}

/* Key -> the number of its rows at the last read of the head, for the keys that a plan can name. */
static GHashTable *count_rows(const struct record *record)
{
    GHashTable *counts = g_hash_table_new(NULL, NULL);
    const struct read *last = NULL;
    POINTERS_EACH (struct read, read, record->reads)
        last = read->scope == READ_HEAD ? read : last;
    g_autoptr(GArray) rows = record_rows_of(record, last);
    ARRAY_EACH (struct sighting, seen, rows) {
        void *key = GINT_TO_POINTER(seen->row.key);
        if (seen->row.key >= 0 && seen->row.key <= INT32_MAX)
            g_hash_table_insert(
                counts, key,
                GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + seen->copies));
    }
    return counts;
}

static int rows_of(GHashTable *counts, int key)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(counts, GINT_TO_POINTER(key)));
}

/* An update or a delete that finds no row shows nothing, so it gets the lowest key that has one. */
static void aim_at_a_row(struct key_list keys, GHashTable *counts)
{
    for (guint i = 0; i < keys.count; i++) {
        if (rows_of(counts, (int)keys.items[i]) > 0)
            return;
    }
    GHashTableIter each;
    int lowest = INT32_MAX;
    void *key = NULL;
    for (g_hash_table_iter_init(&each, counts); g_hash_table_iter_next(&each, &key, NULL);)
        lowest = MIN(lowest, GPOINTER_TO_INT(key));
    keys.items[0] = lowest;
}

/* A merge may refuse a key that a legal race has left with several rows. */
static void avoid_crowded_keys(struct key_list keys, GHashTable *counts)
{
    int unused = INT32_MAX;
    for (guint i = 0; i < keys.count; i++) {
        if (rows_of(counts, (int)keys.items[i]) > 1)
            keys.items[i] = unused--;
    }
}

/* A call that has always been slower than the bound has not failed to recover by being so again. */
static bool try_probe(struct table_load *table_load, const struct probe *probe, GHashTable *counts,
                      struct error *error)
{
    const struct plan_op *model = probe->model;
    enum op_kind kind = op_for_driver(model->kind);
    struct plan_op op = op_appends(kind) ? (struct plan_op){.rows = 1} : *model;
    g_autofree int64_t *keys = g_memdup2(op.keys.items, op.keys.count * sizeof *keys);
    op.kind = kind;
    op.keys.items = keys;
    if (kind == OP_UPDATE || kind == OP_DELETE)
        aim_at_a_row(op.keys, counts);
    if (kind == OP_MERGE)
        avoid_crowded_keys(op.keys, counts);
    return recovery_insist_for(table_load, op, RECOVERY_SLOWER_BY * probe->quickest_ms, error) &&
           (table_load->auditor->outcome != OUTCOME_OK ||
            recovery_insist(table_load, (struct plan_op){.kind = OP_READ}, error));
}

bool probes_run(void *context, struct error *error)
{
    struct table_load *table_load = context;
    struct runner *runner = table_load->runner;
    if (!table_load->has_recovered)
        return true;
    g_autoptr(record_t) record = history_record(runner->cluster.history, error);
    if (!record)
        return false;
    struct probe probes[OP_KINDS] = {0};
    find_probes(runner->cluster.plan, record, probes);
    if (!drop_needless(runner, record, probes, error))
        return false;
    g_autoptr(GHashTable) counts = NULL;
    /* A kind that fails for good takes all its time, so the first such ends the probes. Those that
     * had worked come first, since only they can fail to recover. */
    for (int had_worked = 1; had_worked >= 0; had_worked--) {
        for (int kind = 0; kind < OP_KINDS; kind++) {
            if (!probes[kind].model || probes[kind].has_worked != had_worked)
                continue;
            if (!counts) {
                runner_enter(runner, PHASE_PROBE);
                counts = count_rows(record);
            }
            if (!try_probe(table_load, &probes[kind], counts, error))
                return false;
            if (table_load->auditor->outcome != OUTCOME_OK)
                return true;
        }
    }
    return true;
}
