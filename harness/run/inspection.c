#include "run/inspection.h"

#include "base/each.h"
#include "base/files.h"
#include "base/progress.h"
#include "history/retention.h"
#include "history/sink_logs.h"
#include "system/cluster/passing.h"
#include "system/driver/messages.h"

/* Inspecting reads the whole log, so it gets the time of several calls. */
enum { INSPECT_CALLS = 10 };

/* A version that the log calls expired is tried all the same if nothing can have expired it. */
static bool list_readable(struct runner *runner, int sink, const bool *is_whole,
                          GPtrArray *versions, struct error *error)
{
    g_autoptr(record_t) record = history_record_of(runner->cluster.history, sink, error);
    if (!record)
        return false;
    g_autofree bool *required = retention_required(record);
    ARRAY_EACH (struct commit, commit, record->commits) {
        bool is_creation = commit_at == 0 && !commit->parent && !record->statements;
        if ((commit->retained || required[commit_at]) && commit->reachable && is_whole[commit_at] &&
            !is_creation && !commit->shows && !commit->is_absent)
            g_ptr_array_add(versions, g_strdup(commit->version));
    }
    return true;
}

bool inspection_read_log(struct runner *runner, int sink, bool wedged, GPtrArray *retained,
                         struct error *error)
{
    struct node *inspector = cluster_client(&runner->cluster, ROLE_INSPECTOR);
    int64_t timeout_ms =
        runner->cluster.plan->scenario.limits.call_ms * (wedged ? 1 : INSPECT_CALLS);
    inspector->may_time_out = wedged;
    g_autoptr(reply_t) reply =
        runner_call(runner, inspector, cluster_new_sink_call(&runner->cluster, "inspect", sink),
                    timeout_ms, error);
    if (!reply)
        return false;
    g_autofree char *complaint = reply_error(reply);
    if (complaint && wedged)
        return true;
    if (complaint || reply->lines->len == 0)
        return node_blame(inspector, "read the log", complaint ? complaint : "it is empty", error);
    g_autofree bool *is_whole = g_new(bool, reply->lines->len);
    for (guint position = 0; position < reply->lines->len; position++) {
        g_autoptr(cJSON) entry = messages_parse_log_entry(reply->lines->pdata[position], error);
        passing_make_real(&runner->cluster, entry, "at_ms");
        history_commit(runner->cluster.history, sink_logs_position(sink, position), entry);
        is_whole[position] = !json_first(json_get(entry, "damaged"));
    }
    return list_readable(runner, sink, is_whole, retained, error);
}

bool inspection_read_columns(struct runner *runner, struct error *error)
{
    struct cluster *cluster = &runner->cluster;
    if (!cluster->column_log)
        return true;
    g_autoptr(reply_t) reply = runner_call(runner, cluster_client(cluster, ROLE_AUDITOR),
                                           cluster_new_call(cluster, "begin"),
                                           cluster->plan->scenario.limits.call_ms, error);
    if (reply && json_get(reply->header, "columns"))
        column_log_close(cluster->column_log, json_get(reply->header, "columns"));
    return reply != NULL;
}

/* The verdict does not depend on the copy, so a failure here is only noted. The inspector can
 * write only in its own folder, so the files pass through there. */
static void save_table(struct runner *runner, int sink, const char *folder)
{
    struct node *inspector = cluster_client(&runner->cluster, ROLE_INSPECTOR);
    if (inspector->state != NODE_READY || !node_can(inspector, "save"))
        return;
    struct error error;
    cJSON *call = cluster_new_sink_call(&runner->cluster, "save", sink);
    g_autofree char *saved = g_build_filename(inspector->folder, "saved-table", NULL);
    json_set_text(call, "folder", saved);
    g_autoptr(reply_t) reply =
        runner_call(runner, inspector, call,
                    runner->cluster.plan->scenario.limits.call_ms * INSPECT_CALLS, &error);
    g_autofree char *complaint = reply ? reply_error(reply) : g_strdup(error.message);
    if (!files_copy_tree(saved, folder, &error) && !complaint)
        complaint = g_strdup(error.message);
    files_remove_tree(saved);
    if (complaint)
        progress_note("the table's files were not all kept: %s", complaint);
}

void inspection_save_tables(struct runner *runner, const char *case_folder)
{
    const struct cluster *cluster = &runner->cluster;
    for (int sink = 0; sink < cluster_count_sinks(cluster); sink++) {
        const char *name = json_text(cJSON_GetArrayItem(cluster->sinks, sink), "declared");
        g_autofree char *folder = sink == 0 ? g_build_filename(case_folder, "table", NULL)
                                            : g_build_filename(case_folder, "sinks", name, NULL);
        save_table(runner, sink, folder);
    }
}
