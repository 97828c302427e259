#include "plan/lanes.h"

#include "base/names.h"
#include "base/row.h"
#include "base/stream.h"
#include "plan/rows.h"

#include <inttypes.h>

enum { DELETE_PERCENT = 15 };

static int count_in(const cJSON *stream)
{
    return (int)(json_int(stream, "topics") * json_int(stream, "partitions"));
}

int lanes_count(const struct plan *plan)
{
    return count_in(plan->stream);
}

GPtrArray *lanes_actors(const cJSON *scenario, const cJSON *stack)
{
    GPtrArray *names = names_new();
    for (int i = 1; i <= json_int(json_get(scenario, "actors"), "writers"); i++)
        g_ptr_array_add(names, g_strdup_printf("writer-%d", i));
    JSON_EACH (reader, json_get(stack, "readers"))
        g_ptr_array_add(names, g_strconcat("reader-", reader->string, NULL));
    return names;
}

static char *writer_of(const cJSON *scenario, int64_t lane)
{
    return g_strdup_printf("writer-%" PRId64,
                           lane % json_int(json_get(scenario, "actors"), "writers") + 1);
}

/* The engines take turns to read, at even distances, but never before the first write. */
static void add_operations(cJSON *plan, uint64_t seed)
{
    const cJSON *scenario = json_get(plan, "scenario");
    const cJSON *workload = json_get(scenario, "workload");
    const cJSON *readers = json_get(json_get(plan, "stack"), "readers");
    int64_t last = json_int(workload, "operations");
    int engines = cJSON_GetArraySize(readers);
    int64_t reads = MIN(engines * json_int(json_get(scenario, "stream"), "reads"), last / 2);
    int64_t turn = engines ? (int64_t)(seed % (uint64_t)engines) : 0;
    cJSON *ops = cJSON_AddArrayToObject(plan, "operations");
    for (int64_t id = 1, read = 0; id <= last; id++) {
        cJSON *op = json_push_object(ops);
        bool is_read = engines > 0 && read < reads && id > (read + 1) * last / (reads + 1);
        int64_t lane = (id - 1 - read) % count_in(json_get(scenario, "stream"));
        struct stream stream = stream_open(seed, "operation", id);
        g_autofree char *actor =
            is_read
                ? g_strconcat("reader-",
                              cJSON_GetArrayItem(readers, (int)((turn + read++) % engines))->string,
                              NULL)
                : writer_of(scenario, lane);
        json_set_int(op, "id", id);
        json_set_text(op, "actor", actor);
        json_set_text(op, "kind", op_kind_names[is_read ? OP_READ : OP_PRODUCE]);
        if (!is_read) {
            json_set_int(op, "rows", 1 + stream_below(&stream, json_int(workload, "rows")));
            json_set_int(op, "lane", lane);
        }
    }
}

/* Unless the scenario names a sink, the seed and its name pick one, so a suite covers them all. */
static bool add_jobs(cJSON *plan, uint64_t seed, struct error *error)
{
    const cJSON *stream = json_get(json_get(plan, "scenario"), "stream");
    const char *named = json_text(stream, "sink");
    g_autoptr(GPtrArray) sinks = names_new();
    JSON_EACH (sink, json_get(json_get(plan, "stack"), "sinks"))
        names_add(sinks, sink->valuestring);
    if (named && sinks->len && names_find(names_of(sinks), named) < 0)
        return names_refuse(names_of(sinks), "sink", named, error) ||
               error_prefix(error, "stream.sink");
    struct stream choice = stream_open(seed, json_text(plan, "name"), 0);
    int64_t first = stream_below(&choice, MAX(sinks->len, 1));
    cJSON *jobs = cJSON_AddArrayToObject(plan, "jobs");
    for (int64_t i = 0; i < json_int(stream, "jobs"); i++) {
        cJSON *job = json_push_object(jobs);
        if (sinks->len)
            json_set_text(job, "sink", named ? named : sinks->pdata[(first + i) % sinks->len]);
    }
    return true;
}

bool lanes_generate(cJSON *plan, uint64_t seed, struct error *error)
{
    add_operations(plan, seed);
    return add_jobs(plan, seed, error);
}

bool lanes_check_scenario(const cJSON *scenario, struct error *error)
{
    const cJSON *stream = json_get(scenario, "stream");
    const cJSON *workload = json_get(scenario, "workload");
    if (!json_is(workload, "name", "append") && !json_is(workload, "name", "upsert"))
        return error_input(error, "workload.name: a stream is \"append\" or \"upsert\", not \"%s\"",
                           json_text(workload, "name"));
    if (json_int(stream, "jobs") > json_int(stream, "topics"))
        return error_input(error, "stream.jobs: each job needs a topic of its own");
    if (json_int(json_get(scenario, "actors"), "maintainers") > 0)
        return error_input(error, "actors.maintainers: a stream case has none");
    JSON_EACH (habit, json_get(scenario, "application")) {
        if (cJSON_IsTrue(habit))
            return error_input(error, "application.%s: a stream case cannot have it",
                               habit->string);
    }
    return true;
}

bool lanes_check_op(const struct plan *plan, const struct plan_op *op, struct error *error)
{
    if (!plan->stream)
        return op->kind != OP_PRODUCE || error_input(error, "only a stream case can produce");
    int64_t lane = json_int_or(op->json, "lane", -1);
    g_autofree char *writer = writer_of(plan->scenario, MAX(lane, 0));
    bool fits = op->kind == OP_READ
                    ? g_str_has_prefix(op->actor, "reader-")
                    : op->kind == OP_PRODUCE && lane >= 0 && lane < lanes_count(plan) &&
                          json_get(op->json, "rows") && g_str_equal(op->actor, writer);
    return (fits && op->id > 0) ||
           error_input(error,
                       "a stream has only reads by a reader, and batches by their lane's writer");
}

char *lanes_record(const struct plan *plan, const struct batch_plan *batch, int64_t index)
{
    int64_t write_id = batch->op * ROW_IDS_PER_OPERATION + index;
    int64_t key = write_id;
    bool deletes = false;
    if (plan->upserts) {
        struct stream stream = stream_open(plan->seed, "record", write_id);
        int64_t keys = json_int(json_get(plan->scenario, "workload"), "keys");
        key = (batch->is_preload ? index : stream_below(&stream, keys)) * lanes_count(plan) +
              batch->lane;
        deletes = !batch->is_preload && index + 1 < batch->count &&
                  stream_chance(&stream, DELETE_PERCENT);
    }
    g_autofree char *line = rows_fresh_line(plan->seed, key, write_id);
    return g_strconcat(deletes ? "-" : "+", line, NULL);
}
