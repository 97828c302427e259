#include "spec/plan/plan.h"

#include "base/each.h"
#include "base/names.h"
#include "model/schema/schema.h"
#include "spec/plan/adaptation.h"
#include "spec/plan/declared.h"
#include "spec/plan/faults.h"
#include "spec/plan/migration.h"
#include "spec/plan/own_calls.h"
#include "spec/plan/partitions.h"
#include "spec/plan/pipeline.h"
#include "spec/plan/rules.h"
#include "spec/plan/scenario.h"
#include "spec/plan/size.h"
#include "spec/plan/statements.h"
#include "spec/plan/varied.h"
#include "spec/plan/workload.h"
#include "spec/stack/own_files.h"
#include "spec/stack/stack.h"

#include <inttypes.h>
#include <string.h>

enum { PLAN_LIMIT_BYTES = 256 << 20 };

static int64_t bytes_of_all_plans; /* that this process holds */

/* Those of a stack file, and the list that loading it adds. */
static GArray *list_stack_members(void)
{
    GArray *members = g_array_new(TRUE, TRUE, sizeof(struct shape));
    for (const struct shape *member = stack_shape.members; member->type != SHAPE_END; member++)
        g_array_append_vals(members, member, 1);
    return g_array_append_vals(members, &own_files_shape, 1);
}

static bool check_shape(cJSON *json, struct error *error)
{
    g_autoptr(GArray) stack_members = list_stack_members();
    const struct shape members[] = {
        {"format", SHAPE_INT, .required = true, .min = 1, .max = PLAN_FORMAT},
        {"name", SHAPE_TEXT, .required = true},
        {"seed", SHAPE_TEXT, .required = true},
        {"stack_name", SHAPE_TEXT, .required = true},
        {"scenario", SHAPE_OBJECT, .required = true, .members = scenario_shape.members},
        {"stack", SHAPE_OBJECT, .required = true, .members = (struct shape *)stack_members->data},
        {"unsupported", SHAPE_TEXT},
        {"left_out", SHAPE_TEXTS},
        {"jobs", SHAPE_LIST,
         .members = SHAPE_OF(.type = SHAPE_OBJECT, .members = SHAPE_MEMBERS({"sink", SHAPE_TEXT}))},
        {"table_type", SHAPE_TEXT},
        {"tables", SHAPE_OBJECT, .members = schema_members},
        {"faults", SHAPE_LIST, .required = true, .members = &scenario_fault_shape},
        {"operations", SHAPE_LIST, .required = true, .members = &operations_shape},
        {"loaded", SHAPE_ANY},
        {0},
    };
    return shape_check_stored(json, "plan format", PLAN_FORMAT, members, error);
}

static void read_fault(struct plan *plan, const cJSON *json)
{
    struct plan_fault fault = plan_fault_parse(json, plan->stack->json);
    fault.id = (int)plan->faults->len;
    ARRAY_EACH (struct plan_op, op, plan->ops)
        fault.waits |= op->id == fault.from && op->waits;
    g_array_append_val(plan->faults, fault);
}

/* The user's templates were checked when they were recorded, and may be gone by now. */
static bool check_stack(const cJSON *stack, struct error *error)
{
    if (!json_get(stack, "own_files"))
        return stack_check(stack, error);
    g_autoptr(cJSON) copy = cJSON_Duplicate(stack, true);
    own_files_stand_in_for_templates(copy);
    return own_files_check(stack, error) && stack_check(copy, error);
}

/* Takes `json`. */
static struct plan *plan_new(cJSON *json)
{
    struct plan *plan = g_new0(struct plan, 1);
    plan->json = json;
    plan->ops = operations_new();
    plan->jobs = g_array_new(FALSE, FALSE, sizeof(struct plan_job));
    plan->faults = g_array_new(FALSE, FALSE, sizeof(struct plan_fault));
    g_array_set_clear_func(plan->faults, plan_fault_clear);
    return plan;
}

/* All that a plan is made from: its name, its stack and its scenario. */
static void read_request(struct plan *plan)
{
    plan->name = json_text(plan->json, "name");
    plan->stack_name = json_text(plan->json, "stack_name");
    plan->stack = stack_parse(json_get(plan->json, "stack"));
    scenario_read(&plan->scenario, json_get(plan->json, "scenario"));
    plan->stream = plan->scenario.has_stream ? &plan->scenario.stream : NULL;
    plan->upserts = plan->stream && plan->scenario.workload.type->upserts;
    plan->mirrors = plan->stream && plan->scenario.workload.type->mirrors;
    plan->is_lockstep = plan->scenario.is_lockstep;
    plan->actors = actors_list(&plan->scenario, plan->stack);
}

static bool read_parts(struct plan *plan, struct error *error)
{
    cJSON *json = plan->json;
    if (!check_shape(json, error))
        return false;
    read_request(plan);
    operations_read(plan->ops, json_get(json, "operations"));
    if (plan->scenario.table && !(plan->table = statements_read_table(json, error)))
        return false;
    ARRAY_EACH (struct plan_op, op, plan->ops)
        plan->evolves |= op_alters(op->kind) && !plan->table;
    plan->table_type = json_text(json, "table_type");
    JSON_EACH (job, json_get(json, "jobs"))
        g_array_append_vals(plan->jobs, &(struct plan_job){json_text(job, "sink")}, 1);
    if (plan->stack->unavailable)
        json_set_text(json, "unsupported", plan->stack->unavailable);
    if (!size_check_case(plan, error) || !rules_check_workload(plan, error) ||
        (plan->stream && !pipeline_check(plan, error)))
        return false;
    if (!g_ascii_string_to_unsigned(json_text(json, "seed"), 10, 0, UINT64_MAX, &plan->seed, NULL))
        return error_input(error, "seed: expected a whole number");
    if (!check_stack(plan->stack->json, error))
        return error_prefix(error, "stack");
    if (plan->stream && !declared_read(plan, error))
        return false;
    if (!rules_check_operations(plan, error))
        return false;
    /* The second check puts the keys that resolving added where a stored plan has them. */
    if (!plan_resolve_faults(plan, error) || !check_shape(json, error))
        return false;
    plan->unsupported = json_text(json, "unsupported");
    JSON_EACH (fault, json_get(json, "faults"))
        read_fault(plan, fault);
    return true;
}

/* Takes `json`. A new plan and a stored one pass the same checks. */
static struct plan *plan_from_json(cJSON *json, struct error *error)
{
    struct plan *plan = plan_new(json);
    plan->bytes = size_in_memory_bytes(json);
    bytes_of_all_plans += plan->bytes;
    if (size_check_plans(bytes_of_all_plans, error) && read_parts(plan, error))
        return plan;
    plan_free(plan);
    return NULL;
}

static bool apply_settings(cJSON *stack, const cJSON *scenario, struct error *error)
{
    cJSON *settings = json_get(stack, "settings");
    bool has_changed = false;
    g_autoptr(GPtrArray) known = names_new();
    json_add_keys(settings, known);
    JSON_EACH (setting, json_get(scenario, "settings")) {
        if (!json_get(settings, setting->string)) {
            names_refuse(names_of(known), "stack setting", setting->string, error);
            return error_prefix(error, "settings.%s", setting->string);
        }
        /* Settings go into configuration files and statements, whose syntax they must not reach. */
        if (strpbrk(setting->valuestring, "\r\n'\"\\"))
            return error_input(error,
                               "settings.%s: a setting may hold no line break, quote or backslash",
                               setting->string);
        has_changed |= !json_is(settings, setting->string, setting->valuestring);
        json_set_copy(settings, setting->string, setting);
    }
    /* A setting may name other files. */
    return !has_changed || (stack_check(stack, error) && own_files_record(stack, error)) ||
           error_prefix(error, "stack");
}

static bool check_placed(const struct plan *plan, struct error *error)
{
    const GArray *alterations = plan->scenario.workload.alterations;
    for (guint i = 0; alterations && i < alterations->len; i++) {
        enum op_kind kind = g_array_index(alterations, enum op_kind, i);
        if (!operations_include(plan->ops, kind))
            return error_input(error,
                               "workload.alterations: there is no room for \"%s\" among the "
                               "maintainer's operations. Raise %s",
                               op_name(kind),
                               plan->scenario.actors.maintainers > 0 ? "workload.operations"
                                                                     : "actors.maintainers to 1");
    }
    return true;
}

static bool generate_operations(struct plan *draft, bool adapts, struct error *error)
{
    if (draft->scenario.table)
        return error_input(error, "a scenario with \"table\" must spell out its \"operations\"");
    if (!rules_check_workload(draft, error))
        return false;
    (draft->stream ? partitions_generate : workload_generate)(draft);
    if (!size_check_case(draft, error) || !check_placed(draft, error))
        return false;
    if (adapts && !draft->stream)
        adaptation_apply(draft);
    json_set(draft->json, "operations",
             operations_to_json((const struct plan_op *)draft->ops->data, draft->ops->len));
    return true;
}

/* Adds what the seed decides, but for the faults, to the JSON of a new plan. */
static bool add_choices(cJSON *json, const struct plan_request *request, struct error *error)
{
    g_autoptr(plan_t) draft = plan_new(json);
    draft->seed = request->seed;
    read_request(draft);
    bool is_spelled_out = json_get(json_get(json, "scenario"), "operations") != NULL;
    bool ok = (!draft->stream || pipeline_add_jobs(draft, error)) &&
              (is_spelled_out || generate_operations(draft, request->adapts, error));
    draft->json = NULL; /* it stays the caller's */
    return ok;
}

/* Those that a scenario spells out take the place of the workload's. */
static void adopt_operations(cJSON *json)
{
    cJSON *scenario = json_get(json, "scenario");
    cJSON *ops = cJSON_DetachItemFromObjectCaseSensitive(scenario, "operations");
    if (!ops)
        return;
    json_set(json, "operations", ops);
    JSON_EACH (op, ops)
        json_set_int(json_get(scenario, "workload"), "operations", MAX(json_int(op, "id"), 1));
}

static bool expand_calls(const cJSON *json, struct error *error)
{
    JSON_EACH (op, json_get(json, "operations")) {
        if (!own_calls_expand(op, json_get(json, "stack"), error))
            return error_prefix(error, "operation %" PRId64, json_int(op, "id"));
    }
    return true;
}

cJSON *plan_to_scenario(const struct plan *plan)
{
    cJSON *scenario = cJSON_Duplicate(json_get(plan->json, "scenario"), true);
    json_set_copy(scenario, "operations", json_get(plan->json, "operations"));
    JSON_EACH (op, json_get(scenario, "operations"))
        own_calls_fold(op, plan->stack->json);
    json_set_copy(scenario, "faults", json_get(plan->json, "faults"));
    if (plan->is_lockstep)
        json_set_int(scenario, "schedule_seed", plan_schedule_seed(plan));
    if (plan->jobs->len == 1)
        json_set_copy(json_get(scenario, "stream"), "sink",
                      json_get(json_first(json_get(plan->json, "jobs")), "sink"));
    if (plan->stream)
        json_set_copy(json_get(scenario, "stream"), "table_type",
                      json_get(plan->json, "table_type"));
    json_set_copy(json_get(scenario, "stream"), "audited",
                  json_get(json_first(json_get(plan->tables, "sinks")), "name"));
    return scenario;
}

int64_t plan_schedule_seed(const struct plan *plan)
{
    return plan->scenario.schedule_seed != SCENARIO_NOT_GIVEN
               ? plan->scenario.schedule_seed
               : (int64_t)(plan->seed & SCENARIO_SCHEDULE_SEED_LIMIT);
}

struct plan *plan_make(const struct plan_request *request, struct error *error)
{
    g_autoptr(cJSON) scenario = cJSON_Duplicate(request->scenario, true);
    if (!shape_check(scenario, &scenario_shape, SHAPE_COMPLETE, error))
        return NULL;
    g_autoptr(cJSON) json = cJSON_CreateObject();
    g_autofree char *seed = g_strdup_printf("%" PRIu64, request->seed);
    json_set_int(json, "format", PLAN_FORMAT);
    json_set_text(json, "name", request->name);
    json_set_text(json, "seed", seed);
    json_set_text(json, "stack_name", request->stack_name);
    json_set_copy(json, "scenario", scenario);
    json_set_copy(json, "stack", request->stack);
    cJSON_DeleteItemFromObjectCaseSensitive(json_get(json, "scenario"), "stack");
    json_set_copy(json, "faults", json_get(scenario, "faults"));
    if (!declared_adopt(json, request->seed, error) || !add_choices(json, request, error))
        return NULL;
    adopt_operations(json);
    if (!expand_calls(json, error) || !apply_settings(json_get(json, "stack"), scenario, error))
        return NULL;
    varied_adopt_settings(json);
    struct plan *plan = plan_from_json(g_steal_pointer(&json), error);
    if (plan)
        varied_check_options(plan);
    return plan;
}

struct plan *plan_read(const char *path, struct error *error)
{
    cJSON *json = json_read(path, PLAN_LIMIT_BYTES, error);
    if (!json)
        return NULL;
    g_autoptr(cJSON) stored_stack = NULL;
    if (json_int(json, "format") == 1) {
        stored_stack = cJSON_Duplicate(json_get(json, "stack"), true);
        migration_update_stack(json_get(json, "stack"));
        json_set_int(json, "format", PLAN_FORMAT);
    }
    struct plan *plan = plan_from_json(json, error);
    if (plan)
        plan->stored_stack = g_steal_pointer(&stored_stack);
    else
        error_prefix(error, "%s", path);
    return plan;
}

struct plan *plan_copy(const struct plan *plan, struct error *error)
{
    return plan_from_json(cJSON_Duplicate(plan->json, true), error);
}

void plan_free(struct plan *plan)
{
    if (!plan)
        return;
    bytes_of_all_plans -= plan->bytes;
    cJSON_Delete(plan->json);
    cJSON_Delete(plan->tables);
    cJSON_Delete(plan->table);
    cJSON_Delete(plan->stored_stack);
    stack_free(plan->stack);
    scenario_clear(&plan->scenario);
    g_clear_pointer(&plan->actors, g_array_unref);
    g_array_unref(plan->jobs);
    g_array_unref(plan->ops);
    g_array_unref(plan->faults);
    g_free(plan);
}
