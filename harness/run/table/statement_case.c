#include "run/table/statement_case.h"

#include "base/each.h"
#include "base/names.h"
#include "model/statement/needs.h"
#include "model/statement/statement.h"
#include "run/table/audit.h"
#include "run/table/recovery.h"
#include "system/cluster/passing.h"

static bool require_all(const struct node *node, const GPtrArray *needs, struct error *error)
{
    POINTERS_EACH (char, capability, needs) {
        if (!node_require(node, capability, error))
            return false;
    }
    return true;
}

static bool check_actor(const struct node *node, struct error *error)
{
    const struct plan *plan = node->cluster->plan;
    g_autoptr(GPtrArray) needs = names_new();
    history_versions(node->cluster->history, json_get(node->hello, "versions"));
    node_record_capabilities(node);
    needs_of_table(plan->table, needs);
    ARRAY_EACH (struct plan_op, op, plan->ops) {
        if (!g_str_equal(op->actor, node->name))
            continue;
        g_autoptr(cJSON) statement = statement_resolve(plan->table, op->json, error);
        needs_of_statement(plan->table, statement, needs);
        if (op_reads_first(op->kind) && node_can(node, "no-handles"))
            names_add(needs, op_name(op->kind));
    }
    return node_require_role(node, DRIVER_TABLE, error) && require_all(node, needs, error);
}

static bool check_capabilities(const struct table_load *table_load, struct error *error)
{
    const struct plan *plan = table_load->runner->cluster.plan;
    const char *obstacle =
        operations_include(plan->ops, OP_PASS_TIME) ? passing_obstacle(plan->stack) : NULL;
    if (obstacle)
        return error_set(error, ERROR_UNSUPPORTED, "%s", obstacle);
    POINTERS_EACH (struct actor, actor, table_load->actors) {
        if (!check_actor(actor->node, error))
            return false;
    }
    return true;
}

/* A library may refuse a shape for reasons that no capability can spell out. */
static bool check_creatable(const struct actor *creator, struct error *error)
{
    return creator->refusal != REFUSAL_UNSUPPORTED ||
           error_set(error, ERROR_UNSUPPORTED, "the table cannot be created: %s", creator->error);
}

static bool create_table(struct table_load *table_load, struct actor *first, struct error *error)
{
    return table_load_perform_extra(table_load, first, (struct plan_op){.kind = OP_CREATE},
                                    error) &&
           check_creatable(first, error) &&
           (!first->error || node_blame(first->node, "create the table", first->error, error));
}

static bool set_up(void *context, struct error *error)
{
    struct table_load *table_load = context;
    struct cluster *cluster = &table_load->runner->cluster;
    struct actor *first = table_load->actors->pdata[0];
    struct node *inspector = cluster_client(cluster, ROLE_INSPECTOR);
    table_load->recorder.inspector = node_can(inspector, "record") ? inspector : NULL;
    if (node_can(first->node, "no-handles"))
        table_load->recorder.known_versions = table_load->known_versions;
    return check_capabilities(table_load, error) &&
           (g_array_index(cluster->plan->ops, struct plan_op, 0).kind == OP_CREATE ||
            create_table(table_load, first, error));
}

/* The load may have left no table. */
static bool recover(void *context, bool *is_wedged, struct error *error)
{
    struct table_load *table_load = context;
    struct actor *auditor = table_load->auditor;
    const GArray *ops = table_load->runner->cluster.plan->ops;
    if (!runner_await_nodes(table_load->runner, error))
        return false;
    if ((operations_include(ops, OP_CREATE) || operations_include(ops, OP_DROP)) &&
        (!table_load_perform_extra(table_load, auditor, (struct plan_op){.kind = OP_READ}, error) ||
         (auditor->refusal == REFUSAL_NO_TABLE &&
          !(recovery_insist(table_load, (struct plan_op){.kind = OP_CREATE}, error) &&
            check_creatable(auditor, error)))))
        return false;
    return recovery_write_and_read(context, is_wedged, error);
}

/* Besides the versions, it reads each ref, and asks one query that is no scan. */
static bool audit(void *context, struct audit *audit, struct error *error)
{
    struct table_load *table_load = context;
    g_autoptr(cJSON) queries =
        json_literal("[{'where': ['>', 'write_id', 0], 'columns': ['key']}]");
    ARRAY_EACH (struct plan_op, op, table_load->runner->cluster.plan->ops) {
        const char *ref = json_text(op->json, "ref");
        if (ref && !json_find(queries, "ref", ref))
            json_set_text(json_push_object(queries), "ref", ref);
    }
    JSON_EACH (query, audit->is_wedged ? NULL : queries) {
        if (!audit_read(table_load, (struct plan_op){.kind = OP_READ, .json = query}, error))
            return false;
    }
    return audit_table(context, audit, error);
}

const struct case_kind statement_case_kind = {
    .open = table_load_open,
    .close = table_load_close,
    .collect = table_load_collect,
    .dispatch = table_load_dispatch,
    .set_up = set_up,
    .begin_load = table_load_begin,
    .has_loaded = table_load_has_ended,
    .end_load = table_load_end,
    .recover = recover,
    .audit_versions = audit,
};
