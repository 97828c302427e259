#include "spec/plan/declared.h"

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

bool declared_adopt(cJSON *plan, uint64_t seed, struct error *error)
{
    cJSON *scenario = json_get(plan, "scenario");
    cJSON *stream = json_get(scenario, "stream");
    const cJSON *own = json_get(scenario, "tables");
    if (!stream)
        return !own || error_input(error, "tables: only a scenario with \"stream\" can have them");
    json_set_copy(plan, "tables", own ? own : json_get(json_get(plan, "stack"), "tables"));
    if (!json_get(plan, "tables"))
        return true;
    json_set_int(stream, "partitions", json_int(stream, "topics") * json_int(stream, "partitions"));
    g_autoptr(cJSON) fixed = json_literal(
        "{'stream': {'topics': 1, 'jobs': 1, 'preload': 0, 'file_format': 'parquet'},"
        " 'workload': {'partitioned': false%s}}",
        json_is(json_get(scenario, "workload"), "name", "upsert") ? ", 'name': 'append'" : "");
    json_merge(scenario, fixed);
    return put_audited_first(json_get(json_get(plan, "tables"), "sinks"), plan, seed, error);
}

static struct tracer_setting setting_of(const struct plan *plan)
{
    return (struct tracer_setting){plan->tables, plan->seed, partitions_count(plan),
                                   plan->scenario.workload.keys};
}

struct tracer *declared_open_tracer(const struct plan *plan, struct error *error)
{
    struct tracer_setting setting = setting_of(plan);
    return tracer_open(&setting, error);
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
    if (plan->scenario.actors.maintainers > 0)
        return "maintainers";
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
    struct tracer_setting setting = setting_of(plan);
    return (plan->tables && trial_run(&setting, error)) || error_prefix(error, "tables");
}
