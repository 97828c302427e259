/* Time passes for real stores, which refuse a request that is signed with a time 15 minutes off. */
#include "base/each.h"
#include "dev/testing/testing.h"
#include "run/runner.h"
#include "run/worker/pool.h"
#include "system/cluster/passing.h"
#include "system/driver/messages.h"

#include <signal.h>

enum { CALL_MS = 60000 };

static const int64_t hour_ms = 3600000;

static bool ask(struct runner *runner, enum role role, const char *call, struct error *error)
{
    return runner_await_nodes(runner, error) &&
           runner_demand(runner, cluster_client(&runner->cluster, role),
                         cluster_new_call(&runner->cluster, call), call, error);
}

static bool is_hours_ahead(const cJSON *entry, int64_t hours, struct error *error)
{
    int64_t ms = g_ascii_strtoll(json_text(entry, "at_ms"), NULL, 10) - (g_get_real_time() / 1000);
    return ABS(ms - (hours * hour_ms)) < hour_ms / 2 ||
           error_harness(error, "the table was made at %s", json_text(entry, "at_ms"));
}

static bool check_creation(struct runner *runner, int64_t hours, struct error *error)
{
    struct cluster *cluster = &runner->cluster;
    g_autoptr(reply_t) reply = runner_call(runner, cluster_client(cluster, ROLE_INSPECTOR),
                                           cluster_new_call(cluster, "inspect"), CALL_MS, error);
    if (!reply || reply->lines->len != 1)
        return error_harness(error, "the log does not have one entry");
    g_autoptr(cJSON) entry = messages_parse_log_entry(reply->lines->pdata[0], error);
    if (!is_hours_ahead(entry, hours, error))
        return false;
    passing_make_real(cluster, entry, "at_ms");
    return is_hours_ahead(entry, 0, error);
}

/* Time passes before the nodes start, while they run, and before two of them start again. */
static bool conduct(struct runner *runner, const char *folder, struct error *error)
{
    struct cluster *cluster = &runner->cluster;
    runner_enter(runner, PHASE_SETUP);
    POINTERS_EACH (struct node, node, cluster->nodes)
        node->wanted = node->role == NODE_SERVICE || node->role == NODE_OBSERVER;
    bool ok = cluster_pass_time(cluster, 5 * hour_ms, error) && runner_await_nodes(runner, error) &&
              cluster_pass_time(cluster, 2000 * hour_ms, error) &&
              ask(runner, ROLE_AUDITOR, "create", error) &&
              cluster_pass_time(cluster, hour_ms, error) &&
              ask(runner, ROLE_AUDITOR, "begin", error);
    node_stop(cluster_node(cluster, "store"), SIGKILL);
    node_stop(cluster_client(cluster, ROLE_AUDITOR), SIGKILL);
    return ok && ask(runner, ROLE_AUDITOR, "begin", error) && check_creation(runner, 2005, error);
}

static void pass_time_on(const char *store)
{
    struct error error;
    g_autofree char *text = g_strdup_printf("{'parts': ['delta', 'deltalake', '%s']}", store);
    testing_write("stack.json", text);
    g_autofree char *name = NULL;
    g_autoptr(cJSON) stack = stack_load("stack.json", &name, &error);
    REQUIRE(stack, &error);
    g_autoptr(cJSON) scenario = testing_json("{'workload': {'operations': 1}}");
    g_autoptr(plan_t) plan =
        plan_make(&(struct plan_request){"passing", scenario, name, stack, 1}, &error);
    REQUIRE(plan && pool_conduct(plan, store, conduct, &error), &error);
    CU_ASSERT_PTR_NULL(passing_obstacle(plan->stack));
    struct stack own = *plan->stack;
    own.has_servers = true;
    ASSERT_CONTAINS(passing_obstacle(&own), "your own servers");
}

static void test_minio(void)
{
    pass_time_on("minio");
}

static void test_seaweedfs(void)
{
    pass_time_on("seaweedfs");
}

TESTING_MAIN(TEST(test_minio), TEST(test_seaweedfs))
