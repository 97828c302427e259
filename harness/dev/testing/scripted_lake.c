#include "dev/testing/scripted_lake.h"

#include "base/clock.h"
#include "base/each.h"
#include "model/row.h"

#include <inttypes.h>

struct version {
    guint rows;        /* it has the first so many of the table's */
    int64_t operation; /* or ROW_NULL */
};

struct sent {
    int64_t partition;
    char *line;
};

struct lake {
    enum job_temper temper;
    GPtrArray *rows;
    GArray *versions;
    GArray *source; /* struct sent */
    bool job_is_up, job_runs;
    int failovers;
    guint offset; /* in the source */
    int64_t checkpoint_ms, checkpoint_us;
    bool is_in_lockstep;
};

struct lake *lake_new(enum job_temper temper)
{
    struct lake *lake = g_new(struct lake, 1);
    *lake = (struct lake){temper, g_ptr_array_new_with_free_func(g_free),
                          g_array_new(FALSE, FALSE, sizeof(struct version)),
                          g_array_new(FALSE, FALSE, sizeof(struct sent))};
    g_array_append_val(lake->versions, ((struct version){0, ROW_NULL}));
    return lake;
}

void lake_free(struct lake *lake)
{
    ARRAY_EACH (struct sent, sent, lake->source)
        g_free(sent->line);
    g_ptr_array_unref(lake->rows);
    g_array_unref(lake->versions);
    g_array_unref(lake->source);
    g_free(lake);
}

static int64_t long_of(const cJSON *call, const char *key)
{
    return g_ascii_strtoll(json_text(call, key), NULL, 10);
}

static void commit(struct lake *lake, int64_t operation)
{
    g_array_append_val(lake->versions, ((struct version){lake->rows->len, operation}));
}

static void read_rows(const struct lake *lake, const cJSON *call, struct reply *reply)
{
    int64_t version =
        json_is(call, "from", "version") ? long_of(call, "version") : lake->versions->len - 1;
    guint count = g_array_index(lake->versions, struct version, version).rows;
    int64_t least = INT64_MAX;
    int64_t most = 0;
    bool filters = json_is(call, "shape", "filter");
    for (guint i = 0; i < count; i++) {
        struct row row = {0};
        row_parse(lake->rows->pdata[i], &row);
        least = MIN(least, row.write_id);
        most = MAX(most, row.write_id);
        if (!filters ||
            (row.write_id >= long_of(call, "first") && row.write_id <= long_of(call, "last")))
            g_ptr_array_add(reply->lines, g_strdup(lake->rows->pdata[i]));
    }
    json_set_long(reply->header, "version", version);
    if (json_is(call, "shape", "count"))
        json_set(reply->header, "values", json_literal("['%u']", count));
    if (json_is(call, "shape", "extremes"))
        json_set(reply->header, "values",
                 json_literal("['%" PRId64 "', '%" PRId64 "']", least, most));
    if (json_get(reply->header, "values"))
        g_ptr_array_set_size(reply->lines, 0);
}

static void list_log(const struct lake *lake, struct reply *reply)
{
    ARRAY_EACH (struct version, version, lake->versions) {
        g_autoptr(cJSON) entry = json_literal("{'version': '%u'}", version_at);
        if (version_at > 0)
            json_set_long(entry, "parent", version_at - 1);
        if (version->operation != ROW_NULL)
            json_set_long(entry, "operation", version->operation);
        else if (version_at > 0)
            json_set(entry, "checkpoint", json_literal("'checkpoint %u'", version_at));
        g_ptr_array_add(reply->lines, cJSON_PrintUnformatted(entry));
    }
}

static void serve_table(struct lake *lake, const cJSON *call, const GPtrArray *lines,
                        struct reply *reply)
{
    if (json_is(call, "call", "write") || json_is(call, "call", "maintain")) {
        POINTERS_EACH (char, line, lines)
            g_ptr_array_add(lake->rows, g_strdup(line));
        commit(lake, long_of(call, "operation"));
    }
    if (json_is(call, "call", "read"))
        read_rows(lake, call, reply);
    else if (json_is(call, "call", "inspect"))
        list_log(lake, reply);
    else
        json_set_long(reply->header, "version", lake->versions->len - 1);
}

static void serve_source(struct lake *lake, const cJSON *call, const GPtrArray *lines,
                         struct reply *reply)
{
    int64_t partition = json_int(call, "partition");
    POINTERS_EACH (char, line, lines)
        g_array_append_val(lake->source, ((struct sent){partition, g_strdup(line)}));
    ARRAY_EACH (struct sent, sent, lake->source) {
        if (json_is(call, "call", "fetch") && sent->partition == partition)
            g_ptr_array_add(reply->lines, g_strdup(sent->line));
    }
    if (json_is(call, "call", "fetch"))
        json_set(reply->header, "places", json_literal("[{'record': 0, 'offset': '100'}]"));
}

static cJSON *job_status(const struct lake *lake)
{
    if (lake->job_runs)
        return json_literal("{'state': 'running', 'attempt': '%d'}", lake->failovers);
    if (lake->failovers > 0 && lake->temper == JOB_FAILS_WITH_WORKER)
        return json_literal("{'state': 'failed', 'exception': 'its worker is gone'}");
    return json_literal("{'state': '%s'}", lake->job_is_up ? "starting" : "stopped");
}

static void commit_records(struct lake *lake)
{
    if (!lake->job_runs || lake->temper == JOB_IDLES || lake->offset == lake->source->len)
        return;
    for (; lake->offset < lake->source->len; lake->offset++)
        g_ptr_array_add(lake->rows,
                        g_strdup(g_array_index(lake->source, struct sent, lake->offset).line + 1));
    commit(lake, ROW_NULL);
}

static void serve_job(struct lake *lake, const cJSON *call, struct reply *reply)
{
    if (json_is(call, "call", "status") || json_is(call, "call", "settle")) {
        bool chokes = lake->temper == JOB_CHOKES && lake->source->len > 0;
        lake->failovers += chokes;
        json_set(reply->header, "status", job_status(lake));
        json_set_bool(reply->header, "settled", lake->job_runs && !chokes);
        json_set_bool(reply->header, "split", json_bool(call, "splits"));
        return;
    }
    if (json_is(call, "call", "trigger")) {
        json_set_bool(reply->header, "completed", !json_is(call, "mishap", "abort-checkpoint"));
        if (!json_get(call, "mishap"))
            commit_records(lake);
        lake->failovers += lake->temper == JOB_STUMBLES;
        return;
    }
    lake->job_runs = false;
    if (json_is(call, "call", "failover")) {
        lake->failovers++;
        return;
    }
    lake->is_in_lockstep = json_bool(json_get(call, "job"), "lockstep");
    lake->job_is_up = json_is(call, "call", "start");
    lake->checkpoint_ms = json_int(json_get(call, "job"), "checkpoint_ms");
    if (lake->job_is_up)
        lake->offset = json_get(call, "savepoint") ? (guint)long_of(call, "savepoint") : 0;
    if (json_is(call, "call", "savepoint") || json_is(call, "call", "abandon"))
        json_set_long(reply->header, "savepoint", lake->offset);
}

struct reply *lake_serve(struct lake *lake, const cJSON *call, const GPtrArray *lines)
{
    struct reply *reply = reply_new(cJSON_CreateObject());
    if (json_get(call, "job"))
        serve_job(lake, call, reply);
    else if (json_get(call, "topic"))
        serve_source(lake, call, lines, reply);
    else
        serve_table(lake, call, lines, reply);
    return reply;
}

void lake_step(struct lake *lake, bool worker_runs)
{
    lake->failovers += lake->job_runs && !worker_runs;
    bool recovers =
        lake->temper == JOB_SOUND || lake->temper == JOB_STUMBLES || lake->temper == JOB_CHOKES;
    bool is_stuck = lake->temper == JOB_NEVER_STARTS || (lake->failovers > 0 && !recovers);
    lake->job_runs = lake->job_is_up && worker_runs && !is_stuck;
    if (lake->job_runs && clock_now_us() < lake->checkpoint_us)
        return;
    lake->checkpoint_us = clock_after_ms(lake->checkpoint_ms);
    if (!lake->is_in_lockstep)
        commit_records(lake);
}
