#include "spec/plan/rules.h"

#include "base/each.h"
#include "base/names.h"
#include "model/planned_fault.h"
#include "spec/plan/partitions.h"
#include "spec/plan/statements.h"

#include <inttypes.h>

bool rules_check_workload(const struct plan *plan, struct error *error)
{
    const struct workload_type *type = plan->scenario.workload.type;
    const struct scenario_application *habits = &plan->scenario.application;
    if (plan->table &&
        (plan->stream || plan->ops->len == 0 || habits->read_files || habits->skip_validation))
        return error_input(error,
                           "a scenario with \"table\" needs \"operations\", and cannot have "
                           "\"stream\", application.read_files or application.skip_validation");
    if (plan->table && plan->scenario.workload.partitioned)
        return error_input(error, "workload.partitioned: a scenario with \"table\" is partitioned "
                                  "by table.partition_by");
    if (plan->scenario.workload.sibling && (plan->table || plan->stream))
        return error_input(error, "workload.sibling: a scenario with \"table\" or \"stream\" "
                                  "cannot have it");
    if (!plan->stream)
        return type->in_table ||
               error_input(error, "workload.name: only a scenario with \"stream\" can be \"%s\"",
                           type->name);
    if (type->in_stream)
        return true;
    g_autoptr(GString) valid = g_string_new(NULL);
    for (const char *const *name = workload_type_names(); *name; name++) {
        if (workload_type_find(*name)->in_stream)
            g_string_append_printf(valid, "%s%s", valid->len ? ", " : "", *name);
    }
    return error_input(error,
                       "workload.name: a scenario with \"stream\" cannot be \"%s\" (valid: %s)",
                       type->name, valid->str);
}

static bool check_op(const struct plan *plan, guint index, struct error *error)
{
    const struct plan_op *op = &g_array_index(plan->ops, struct plan_op, index);
    if (index > 0 && op->id <= op[-1].id)
        return error_input(error, "id: it must be above that of the operation before, %" PRId64,
                           op[-1].id);
    if (op->kind != OP_TRIGGER && actors_find(plan->actors, op->actor) < 0) {
        g_autoptr(GPtrArray) names = actors_names(plan->actors, ROLE_NONE);
        return names_refuse(names_of(names), "actor", op->actor, error);
    }
    if (!plan->stream && op_types[op->kind].is_stream_only)
        return error_input(error, "kind: only a scenario with \"stream\" can have \"%s\"",
                           op_name(op->kind));
    if (plan->scenario.workload.sibling && (op_rewinds(op->kind) || op_alters(op->kind)))
        return error_input(error, "kind: a scenario with workload.sibling cannot have \"%s\"",
                           op_name(op->kind));
    if (plan->table)
        return true;
    return statements_refuse_operands(op, error) &&
           (!plan->stream || partitions_check_op(plan, op, error)) && operations_check(op, error);
}

/* What in the plan would bring an old schema back, or meet one that it does not know; or NULL. */
static char *find_clash_with_alterations(const struct plan *plan)
{
    ARRAY_EACH (struct plan_op, op, plan->ops) {
        if (op_rewinds(op->kind))
            return g_strdup_printf("the operation \"%s\"", op_name(op->kind));
    }
    if (plan->scenario.stream.follower)
        return g_strdup("stream.follower");
    if (plan->scenario.application.read_files)
        return g_strdup("application.read_files");
    JSON_EACH (fault, json_get(plan->json, "faults")) {
        if (planned_fault_starts_job_anew(fault) && !plan->scenario.stream.alters_source)
            return g_strdup_printf("the fault \"%s\", which starts the job anew",
                                   json_text(fault, "name"));
    }
    return NULL;
}

bool rules_check_operations(const struct plan *plan, struct error *error)
{
    ARRAY_EACH (struct plan_op, op, plan->ops) {
        if (!check_op(plan, op_at, error))
            return error_prefix(error, "operation %" PRId64, op->id);
    }
    g_autofree char *clash = plan->evolves ? find_clash_with_alterations(plan) : NULL;
    return !clash ||
           error_input(error, "workload.alterations cannot be combined with %s. Remove one of them",
                       clash);
}
