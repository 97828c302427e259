#include "spec/plan/declared.h"

#include "base/each.h"
#include "base/names.h"
#include "base/random.h"
#include "model/schema/schema.h"
#include "model/schema/trial.h"
#include "spec/plan/partitions.h"
#include "spec/plan/size.h"
#include "spec/plan/unsupported.h"

static bool put_audited_first(cJSON *sinks, const cJSON *plan, uint64_t seed, struct error *error)
{
    const char *named = json_text(json_get(json_get(plan, "scenario"), "stream"), "audited");
    g_autoptr(GPtrArray) names = names_new();
    JSON_EACH (sink, sinks)
        names_add(names, json_text(sink, "name"));
    struct random choice = random_open(seed, json_text(plan, "name"), 2);
    int index = named ? names_find(names_of(names), named) : (int)random_below(&choice, names->len);
    if (index < 0)
        return names_refuse(names_of(names), "sink", named, error) ||
               error_prefix(error, "stream.audited");
    cJSON_InsertItemInArray(sinks, 0, cJSON_DetachItemFromArray(sinks, index));
    return true;
}

static void add_maintenance(cJSON *scenario, const cJSON *tables)
{
    cJSON *actors = json_get(scenario, "actors");
    if (!json_get(tables, "maintenance") || json_int(actors, "maintainers") > 0 ||
        json_is(scenario, "schedule", "lockstep"))
        return;
    json_set_int(actors, "maintainers", 1);
    json_set_copy(json_get(scenario, "workload"), "maintenance", json_get(tables, "maintenance"));
}

/* A task with no partition to read would hold back every watermark until the drain. */
static void fit_stateful(cJSON *scenario)
{
    cJSON *stream = json_get(scenario, "stream");
    int64_t least = MIN(json_int(stream, "parallelism"), SCENARIO_PARTITION_LIMIT);
    json_set_int(stream, "partitions", MAX(json_int(stream, "partitions"), least));
}

bool declared_adopt(cJSON *plan, uint64_t seed, struct error *error)
{
    cJSON *scenario = json_get(plan, "scenario");
    cJSON *stream = json_get(scenario, "stream");
    cJSON *own = json_get(scenario, "tables");
    if (!stream)
        return !own || error_input(error, "tables: only a scenario with \"stream\" can have them");
    if (own && !trial_complete(own, error))
        return error_prefix(error, "tables");
    json_set_copy(plan, "tables", own ? own : json_get(json_get(plan, "stack"), "tables"));
    if (!json_get(plan, "tables"))
        return true;
    json_set_int(stream, "partitions", json_int(stream, "topics") * json_int(stream, "partitions"));
    g_autoptr(cJSON) fixed = json_literal(
        "{'stream': {'topics': 1, 'jobs': 1, 'preload': 0, 'file_format': 'parquet'},"
        " 'workload': {'partitioned': false%s}}",
        json_is(json_get(scenario, "workload"), "name", "upsert") ? ", 'name': 'append'" : "");
    json_merge(scenario, fixed);
    if (!json_get(scenario, "operations"))
        add_maintenance(scenario, json_get(plan, "tables"));
    if (schema_is_stateful(json_get(plan, "tables")))
        fit_stateful(scenario);
    return put_audited_first(json_get(json_get(plan, "tables"), "sinks"), plan, seed, error);
}

struct tracer *declared_open_tracer(const struct plan *plan, struct error *error)
{
    return tracer_open(&(struct tracer_setting){plan->tables, plan->seed, partitions_count(plan),
                                                plan->scenario.workload.keys},
                       error);
}

struct generator *declared_open_generator(const struct plan *plan)
{
    int64_t batches[OPERATION_PARTITION_LIMIT] = {0};
    ARRAY_EACH (struct plan_op, op, plan->ops)
        batches[op->kind == OP_PRODUCE ? op->partition : 0] += op->kind == OP_PRODUCE;
    return generator_open(
        &(struct generator_setting){plan->tables, plan->seed, partitions_count(plan), batches});
}

/* The first thing that the scenario asks for and that declared tables cannot have, or NULL. */
static const char *find_gap(const struct plan *plan)
{
    if (plan->stream->follower)
        return "follower";
    if (plan->stream->layers)
        return "layers";
    if (plan->stream->buckets)
        return "buckets";
    if (plan->stream->upkeep)
        return "upkeep";
    if (plan->scenario.workload.alterations)
        return "alterations";
    return plan->mirrors ? plan->scenario.workload.type->name : NULL;
}

bool declared_read(struct plan *plan, struct error *error)
{
    const cJSON *declared = json_get(plan->json, "tables");
    if (!declared)
        return true;
    if (!size_check_traced(&plan->scenario.workload, error))
        return error_prefix(error, "tables");
    if (find_gap(plan))
        plan_mark_unsupported(plan, "declared tables with", find_gap(plan));
    plan->tables = schema_resolve(declared, error);
    plan->is_stateful = schema_is_stateful(declared);
    return (plan->tables && trial_check(plan->tables, error)) || error_prefix(error, "tables");
}
