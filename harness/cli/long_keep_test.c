/* --keep on the real stack, from the user's side of the sandbox. */
#include "base/clock.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#include <signal.h>

enum { PATIENCE_MS = 600000 };

#define FETCH(service, path)                                                        \
    "python3 -c 'import sys, urllib.request as r; print(r.build_opener("            \
    "r.ProxyHandler({})).open(sys.argv[1]).read())' \"$(awk '$1 == \"" service "\"" \
    " && $2 ~ /^http:..127.0.0.1:/ {print $2}' run.log)" path "\""

static pid_t start_kept(const char *script)
{
    testing_write("run.log", "");
    pid_t pid = program_start(script, "run.log");
    for (int64_t until_us = clock_after_ms(PATIENCE_MS); clock_now_us() < until_us;) {
        g_autofree char *log = testing_read("run.log");
        if (strstr(log, "Press Enter") || strstr(log, "lakequake: ") || strstr(log, "no stack"))
            break;
        g_usleep(100000);
    }
    return pid;
}

static void test_flinks_page_the_catalog_and_sql_are_there_until_enter(void)
{
    ASSERT_SHELL("mkfifo enter", 0);
    pid_t pid = start_kept("exec \"$LAKEQUAKE\" run steps/quiet --set stream.engines=flink"
                           " --seed 1 --keep --out kept 0<> enter");
    ASSERT_SHELL(FETCH("jobmanager", "/") " | grep -q 'Flink Web Dashboard'", 0);
    ASSERT_SHELL(FETCH("catalog", "/v1/namespaces/lakequake/tables") " | grep -q quake", 0);
    g_autoptr(cJSON) result = program_result("kept");
    g_autofree char *count = g_strdup_printf(
        "printf 'SELECT count(*)\\n FROM lake.lakequake.quake;' | \"$LAKEQUAKE\" sql kept"
        " | grep -x %d",
        (int)json_int(json_get(result, "stream"), "records"));
    ASSERT_SHELL(count, 0);
    ASSERT_SHELL("echo 'SELECT nonsense;' | \"$LAKEQUAKE\" sql kept", 2);
    ASSERT_RUN("sql kept --engine flunk", 2, "did you mean \"flink\"");
    ASSERT_SHELL("echo 1<> enter", 0);
    CU_ASSERT_EQUAL(program_wait(pid), 0);
    CU_ASSERT_EQUAL(program_count_processes("kept"), 0);
    ASSERT_RUN("sql kept", 2, "no stack is kept for this folder");
    ASSERT_RUN("report kept --out report", 0, "1 of 1 cases");
}

static void test_without_input_a_signal_ends_it(void)
{
    testing_write("short.json", "{'stack': 'delta-rs', 'workload': {'operations': 10}}");
    pid_t pid = start_kept("exec \"$LAKEQUAKE\" run short.json --keep --out table < /dev/null");
    ASSERT_SHELL(FETCH("store", "/minio/health/live"), 0);
    ASSERT_RUN("sql table", 2, "no engine of this case takes SQL");
    kill(pid, SIGTERM);
    CU_ASSERT_EQUAL(program_wait(pid), 128 + SIGTERM);
    CU_ASSERT_EQUAL(program_count_processes("table"), 0);
    ASSERT_RUN("run ci --keep", 2, "--keep takes one case");
}

TESTING_MAIN(TEST(test_flinks_page_the_catalog_and_sql_are_there_until_enter),
             TEST(test_without_input_a_signal_ends_it))
