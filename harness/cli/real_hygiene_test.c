/* A real stack as a guest on the machine: killed, beside another, confined, and without root. */
#include "base/clock.h"
#include "base/files.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#include <signal.h>
#include <unistd.h>

#define ON_DELTA " --stack delta-rs --seed 1"

enum { PATIENCE_MS = 300000 };

static void write_scenarios(void)
{
    testing_write(
        "short.json",
        "{'workload': {'name': 'keyed', 'operations': 50}, 'faults': ["
        " {'family': 'request', 'name': 'refuse-503', 'target': 'writer', 'step': 'load'},"
        " {'family': 'crash', 'name': 'kill', 'target': 'store'},"
        " {'family': 'outage', 'name': 'unreachable', 'target': 'store'},"
        " {'family': 'disk', 'name': 'slow', 'target': 'store'},"
        " {'family': 'network', 'name': 'loss', 'target': 'client', 'for_ms': 500}]}");
    testing_write(
        "endless.json",
        "{'workload': {'name': 'append', 'operations': 5000}, 'faults': ["
        " {'family': 'network', 'name': 'loss', 'target': 'client', 'from': 5, 'for_ms': 99999},"
        " {'family': 'crash', 'name': 'pause', 'target': 'store', 'from': 10, 'for_ms': 99999}]}");
}

static bool log_says(const char *text)
{
    g_autofree char *log = testing_read("run.log");
    return strstr(log, text) != NULL;
}

static void assert_nothing_remains_after(const char *confinement, int signal_number)
{
    write_scenarios();
    files_remove_tree("out");
    g_autofree char *mounts = testing_read("/proc/self/mounts");
    g_autofree char *links = program_expect("ls /sys/class/net /dev/shm", 0, __FILE__, __LINE__);
    g_autofree char *script = g_strdup_printf(
        "exec %s\"$LAKEQUAKE\" run endless.json" ON_DELTA " --out \"$PWD/out\"", confinement);
    pid_t pid = program_start(script, "run.log");
    int64_t deadline_us = clock_after_ms(PATIENCE_MS);
    while (!log_says("fault: crash pause") && !log_says("ERROR") && clock_now_us() < deadline_us)
        g_usleep(20000);
    CU_ASSERT_TRUE(program_count_processes("out") >= 7);
    kill(-pid, signal_number);
    CU_ASSERT_EQUAL(program_wait(pid), 128 + signal_number);
    while (signal_number == SIGKILL && program_count_processes("out") &&
           clock_now_us() < deadline_us)
        g_usleep(20000);
    CU_ASSERT_EQUAL(program_count_processes("out"), 0);

    g_autofree char *mounts_after = testing_read("/proc/self/mounts");
    g_autofree char *links_after =
        program_expect("ls /sys/class/net /dev/shm", 0, __FILE__, __LINE__);
    ASSERT_TEXT(mounts_after, mounts);
    ASSERT_TEXT(links_after, links);
    CU_ASSERT_NOT_EQUAL(access("out/scratch", F_OK), 0);
    CU_ASSERT_EQUAL(access("out/result.json", F_OK) == 0, signal_number != SIGKILL);
    ASSERT_RUN("check out", 3, "stopped before it ended");
    ASSERT_SHELL("\"$LAKEQUAKE\" check out | grep -E 'writes +[1-9][0-9]* ok'", 0);
}

static void test_nothing_remains_after_ctrl_c_or_a_kill(void)
{
    assert_nothing_remains_after("", SIGINT);
    assert_nothing_remains_after("", SIGKILL);
    assert_nothing_remains_after(WITHOUT_NAMESPACES, SIGKILL);
}

static void test_two_runs_side_by_side_pass_with_one_plan(void)
{
    write_scenarios();
    pid_t first =
        program_start("\"$LAKEQUAKE\" run short.json" ON_DELTA " --out first", "first.log");
    ASSERT_RUN("run short.json" ON_DELTA " --out second", 0, "PASS");
    CU_ASSERT_EQUAL(program_wait(first), 0);
    ASSERT_SHELL("cmp first/plan.json second/plan.json", 0);
}

static void test_without_namespaces_three_families_run_on_loopback(void)
{
    write_scenarios();
    ASSERT_SHELL(WITHOUT_NAMESPACES "\"$LAKEQUAKE\" run short.json" ON_DELTA " --out confined", 3);
    g_autoptr(cJSON) result = program_result("confined");
    g_autofree char *missing = json_join(json_get(result, "not_injected"));
    ASSERT_TEXT(missing, "disk, network");
    ASSERT_TEXT(json_text(result, "sandbox"), "loopback");
    CU_ASSERT_EQUAL(cJSON_GetArraySize(json_get(result, "reasons")), 2);
    JSON_EACH (fault, json_get(result, "faults"))
        CU_ASSERT_EQUAL(json_int(fault, "hits") > 0, !json_get(fault, "skipped"));

    ASSERT_SHELL(WITHOUT_NAMESPACES "\"$LAKEQUAKE\" doctor | grep user.max_user_namespaces", 0);
    ASSERT_SHELL(WITHOUT_NAMESPACES "\"$LAKEQUAKE\" doctor --require request,crash,outage", 0);
    ASSERT_SHELL(WITHOUT_NAMESPACES "\"$LAKEQUAKE\" doctor --require network,disk", 4);
    ASSERT_RUN("doctor --require network,disk", 0, "network");
}

/* Root becomes nobody, who gets a copy of the product and an empty cache. */
static void test_an_ordinary_user_installs_and_runs(void)
{
    write_scenarios();
    if (geteuid() != 0) {
        ASSERT_RUN("run short.json" ON_DELTA, 0, "PASS");
        return;
    }
    ASSERT_SHELL("mkdir 'a home' && cp -r \"$LAKEQUAKE\" \"$SOURCE/fixtures\" \"$SOURCE/scenarios\""
                 " \"${LAKEQUAKE%/*}\"/liblakequake-clock.so"
                 " short.json 'a home' && chown -R 65534:65534 'a home' && cd 'a home' &&"
                 " env -u XDG_CACHE_HOME -u LAKEQUAKE_CACHE -u LAKEQUAKE_HOME HOME=\"$PWD\""
                 " PATH=/usr/bin:/bin setpriv --reuid 65534 --regid 65534 --clear-groups"
                 " ./lakequake run short.json" ON_DELTA,
                 0);
}

TESTING_MAIN(TEST(test_nothing_remains_after_ctrl_c_or_a_kill),
             TEST(test_two_runs_side_by_side_pass_with_one_plan),
             TEST(test_without_namespaces_three_families_run_on_loopback),
             TEST(test_an_ordinary_user_installs_and_runs))
