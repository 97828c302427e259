#include "base/each.h"
#include "model/evolving_columns.h"
#include "model/row.h"
#include "run/calls.h"
#include "spec/plan/rows.h"

#include <string.h>

static void invoke(struct actor *actor)
{
    g_autoptr(GArray) keys = rows_keys(&actor->op);
    history_invoke(actor->node->cluster->history, actor->op.id, actor->node->name, actor->op.kind,
                   actor->phase, keys);
}

static bool take_handle(struct actor *actor, const struct reply *reply, bool *fits,
                        struct error *error)
{
    if (actor->node->cluster->plan->evolves &&
        !(actor->evolving_columns = cJSON_Duplicate(json_get(reply->header, "columns"), true)))
        return node_blame(actor->node, "load the table", "its reply has no columns", error);
    *fits = !op_alters(actor->op.kind) ||
            evolving_columns_allow(evolving_columns_of(actor->evolving_columns), actor->op.kind);
    return true;
}

static cJSON *new_read(const struct actor *actor, const struct read_request *request)
{
    return reads_new_call(actor->node->cluster, request);
}

static void record_read(const struct actor *actor, const struct reply *reply, enum read_scope scope,
                        const char *version)
{
    POINTERS_EACH (char, line, reply->lines)
        line[reads_take_columns(actor->node, actor->op.id, line, strlen(line))] = '\0';
    history_read(actor->node->cluster->history, actor->op.id, actor->node->name, scope, version,
                 reply->lines);
}

static const char *derive_rows(struct actor *actor, const GPtrArray *lines)
{
    actor->lines = rows_written(actor->node->cluster->plan, &actor->op, lines);
    return actor->lines ? NULL : "it did not see one row a key";
}

/* The history has the rows' fixed columns, and which extra ones they go out with. */
static void record_write(struct actor *actor)
{
    struct column_log *column_log = actor->node->cluster->column_log;
    if (!column_log)
        return;
    column_log_write(column_log, actor->op.id, actor->evolving_columns);
    for (guint i = 0; i < actor->lines->len; i++)
        actor->lines->pdata[i] =
            evolving_columns_fill(actor->lines->pdata[i], actor->op.id * ROW_IDS_PER_OPERATION + i,
                                  actor->evolving_columns);
}

static cJSON *new_write(const struct actor *actor)
{
    const struct cluster *cluster = actor->node->cluster;
    const struct plan_op *op = &actor->op;
    cJSON *call = cluster_new_write(cluster, op_maintains(op->kind) ? "maintain" : "write",
                                    actor->evolving_columns);
    json_set_long(call, "operation", op->id);
    json_set_text(call, "kind", op_name(op_for_driver(op->kind)));
    if (op->keep)
        json_set_int(call, "keep", op->keep);
    if (op->before_ms)
        json_set_long(call, "before_ms", op->before_ms);
    evolving_columns_describe(call, op->kind);
    if (op_types[op->kind].only_removes)
        reads_set_keys(call, op->keys);
    if (op_types[op->kind].operands == OPERANDS_RANGE) {
        json_set_long(call, "first", op->first);
        json_set_long(call, "last", op->last);
    }
    if (op->kind == OP_REPARTITION) {
        json_set_text(call, "column", "part");
        json_set_bool(call, "partitioned", !cluster->plan->scenario.workload.partitioned);
    }
    json_set_any_text(call, "version", actor->target);
    if (actor->habits.skip_validation)
        json_set_bool(call, "unvalidated", true);
    return call;
}

static bool adds_rows(const struct actor *actor)
{
    return actor->lines->len > 0 && actor->op.kind != OP_UPDATE;
}

const struct calls keyed_calls = {invoke,      take_handle,  new_read,  record_read,
                                  derive_rows, record_write, new_write, adds_rows};
