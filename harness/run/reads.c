#include "run/reads.h"

#include "spec/plan/rows.h"
#include "system/cluster/job_specs.h"

#include <inttypes.h>

const char *const reads_origin_names[] = {
    [FROM_HEAD] = "head",
    [FROM_VERSION] = "version",
    [FROM_HANDLE] = "handle",
    [FROM_FILES] = "files",
};

void reads_set_keys(cJSON *call, struct key_list keys)
{
    cJSON *texts = cJSON_AddArrayToObject(call, "keys");
    for (guint i = 0; i < keys.count; i++)
        json_push_format(texts, "%" PRId64, keys.items[i]);
}

cJSON *reads_new_call(const struct cluster *cluster, const struct read_request *request)
{
    cJSON *call = cluster_new_sink_call(cluster, "read", request->sink);
    if (request->of_copy) {
        g_autofree char *copy = job_specs_copy(cluster);
        json_set_text(json_get(call, "table"), "name", copy);
    }
    if (request->of_sibling)
        json_set_text(json_get(call, "table"), "name", json_text(cluster->table, "sibling"));
    json_set_text(call, "from", reads_origin_names[request->from]);
    if (request->from == FROM_VERSION)
        json_set_text(call, "version", request->version);
    if (request->from == FROM_HANDLE)
        reads_set_keys(call, request->keys);
    /* The driver of a table case need not know of shapes. */
    if (cluster->plan->stream || request->shape != QUERY_SCAN)
        json_set_text(call, "shape", query_shape_names[request->shape]);
    if (request->shape == QUERY_FILTER) {
        json_set_long(call, "first", request->first);
        json_set_long(call, "last", request->last);
    }
    return call;
}

void reads_send(struct node *node, const struct read_request *request, int64_t timeout_ms,
                struct driver_sink sink)
{
    node_call(node, reads_new_call(node->cluster, request), NULL, timeout_ms);
    driver_divert(node->driver, sink);
}

struct reply *reads_await(struct runner *runner, struct node *node,
                          const struct read_request *request, struct error *error)
{
    return runner_call(runner, node, reads_new_call(&runner->cluster, request),
                       runner->cluster.plan->scenario.limits.call_ms, error);
}

size_t reads_take_columns(const struct node *node, int64_t op, const char *line, size_t length)
{
    if (!node->cluster->column_log)
        return length;
    size_t fixed_length = rows_fixed_length(line);
    column_log_row(node->cluster->column_log, op, node->name, line, fixed_length);
    return fixed_length;
}
