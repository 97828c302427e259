#include "run/worker/job_reading.h"

#include "base/files.h"
#include "run/runner.h"
#include "run/worker/folder.h"
#include "run/worker/pool.h"
#include "spec/stack/stack.h"

enum { CALL_MS = 300000 };

static bool conduct(struct runner *runner, const char *folder, struct error *error)
{
    struct node *planner = cluster_client(&runner->cluster, ROLE_WRITER);
    planner->wanted = true;
    g_autoptr(cJSON) call = folder_read_json(folder, "call.json", error);
    g_autoptr(reply_t) reply =
        call && runner_await_nodes(runner, error)
            ? runner_ask(runner, planner, g_steal_pointer(&call), NULL, error)
            : NULL;
    g_autofree char *path = g_build_filename(folder, "outcome.json", NULL);
    return reply && files_write(path, reply->lines->pdata[0], error);
}

static cJSON *run_in(const char *folder, const char *sql, struct error *error)
{
    g_autofree char *name = NULL;
    g_autofree char *file = files_bundled("fixtures/parts/engines/flink/init.json");
    g_autoptr(cJSON) stack = stack_load(file, &name, error);
    g_autoptr(cJSON) scenario = json_literal(
        "{'actors': {'writers': 1, 'readers': 0}, 'limits': {'call_ms': %d}}", CALL_MS);
    g_autoptr(plan_t) plan =
        stack ? plan_make(&(struct plan_request){"init", scenario, name, stack, 1}, error) : NULL;
    g_autoptr(cJSON) call = driver_new_call("init");
    g_autofree char *path = g_build_filename(folder, "call.json", NULL);
    json_set_text(call, "sql", sql);
    return plan && json_write(path, call, error) && pool_conduct(plan, folder, conduct, error)
               ? folder_read_json(folder, "outcome.json", error)
               : NULL;
}

/* The job's text may hold credentials, so it goes into a private folder that is removed. */
cJSON *job_reading_run(const char *sql, struct error *error)
{
    g_autofree char *folder = g_dir_make_tmp("lakequake-XXXXXX", NULL);
    if (!folder) {
        error_errno(error, "cannot make a folder in %s", g_get_tmp_dir());
        return NULL;
    }
    cJSON *outcome = run_in(folder, sql, error);
    files_remove_tree(folder);
    return outcome;
}
