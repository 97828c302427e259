#include "reports/result/costs.h"

#include "base/each.h"
#include "base/names.h"
#include "history/record_stack.h"
#include "history/stream_record.h"
#include "model/schema/schema.h"

#include <math.h>
#include <string.h>

static void clear_cost(void *pointer)
{
    struct cost *cost = pointer;
    g_free(cost->engine);
    cJSON_Delete(cost->requests);
}

static struct cost *cost_of(GArray *costs, const char *engine)
{
    ARRAY_EACH (struct cost, cost, costs) {
        if (g_strcmp0(cost->engine, engine) == 0)
            return cost;
    }
    g_array_append_val(costs, ((struct cost){g_strdup(engine), cJSON_CreateObject()}));
    return &g_array_index(costs, struct cost, costs->len - 1);
}

static void add_share(struct cost *cost, const char *service, int64_t requests, int64_t among)
{
    const cJSON *known = json_get(cost->requests, service);
    double share = (known ? known->valuedouble : 0) + (double)requests / (double)among;
    json_set(cost->requests, service, cJSON_CreateNumber(round(share * 10) / 10));
}

static int64_t count_reads(const struct record *record, const char *engine)
{
    int64_t reads = 0;
    ARRAY_EACH (struct operation, op, record->operations)
        reads += g_strcmp0(operation_engine(op), engine) == 0;
    return reads;
}

/* An engine's requests come from its driver, or from the service that has its name. */
static const char *engine_of(const cJSON *stack, const char *client)
{
    struct client_name sender = role_parse_client(client);
    const char *name = sender.role == ROLE_READER ? sender.member : client;
    return json_get(json_get(stack, "readers"), name) ? name : NULL;
}

static bool commits(const GPtrArray *writers, const char *client)
{
    return names_find(names_of(writers), client) >= 0 ||
           role_parse_client(client).role == ROLE_MAINTAINER;
}

GArray *costs_measure(const struct record *record)
{
    const cJSON *stack = json_get(record->plan, "stack");
    const cJSON *planned = stream_record_stream(record);
    /* Otherwise the jobs' requests are also for tables whose commits are not counted. */
    bool has_one_table = !json_bool(planned, "follower") && !json_get(planned, "layers") &&
                         record->sink_logs == 1 &&
                         !schema_is_stateful(json_get(record->plan, "tables"));
    g_autoptr(GPtrArray) lake = record_table_services(record);
    g_autoptr(GPtrArray) writers = record_engine_services(record);
    GArray *costs = g_array_new(FALSE, FALSE, sizeof(struct cost));
    g_array_set_clear_func(costs, clear_cost);
    sqlite3_stmt *rows = sql_query(record->sql,
                                   "SELECT client, service, count(*) FROM requests"
                                   " WHERE step NOT IN ('checkpoint', 'job-state') GROUP BY 1, 2",
                                   "");
    while (sql_next(record->sql, rows)) {
        const char *client = sql_text(rows, 0);
        const char *service = sql_text(rows, 1);
        if (!client || names_find(names_of(lake), service) < 0)
            continue;
        const char *engine = commits(writers, client) ? NULL : engine_of(stack, client);
        int64_t reads = engine && record->sink_logs == 1 ? count_reads(record, engine) : 0;
        if (reads > 0)
            add_share(cost_of(costs, engine), service, sql_int(rows, 2), reads);
        else if (commits(writers, client) && has_one_table && record->commits->len > 1)
            add_share(cost_of(costs, NULL), service, sql_int(rows, 2), record->commits->len - 1);
    }
    return costs;
}

char *cost_name(const struct cost *cost)
{
    return cost->engine ? g_strconcat("a read by ", cost->engine, NULL) : g_strdup("a commit");
}
