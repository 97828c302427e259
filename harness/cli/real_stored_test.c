/* The table cases under fixtures/histories replay on their real stacks. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

static void assert_replays(const char *name, int status)
{
    g_autofree char *folder = g_build_filename("stored", name, NULL);
    g_autofree char *script =
        g_strdup_printf("rm -rf again && \"$LAKEQUAKE\" replay %s --out again", folder);
    ASSERT_SHELL(script, status);
    g_autoptr(cJSON) stored = program_result(folder);
    g_autoptr(cJSON) again = program_result("again");
    if (status != 0)
        ASSERT_TEXT(json_text(json_first(json_get(again, "anomalies")), "finding"),
                    json_text(json_first(json_get(stored, "anomalies")), "finding"));
    if (json_bool(stored, "exact"))
        ASSERT_TEXT(json_text(again, "history_digest"), json_text(stored, "history_digest"));
}

static void test_a_case_of_each_kind_of_run_replays(void)
{
    program_unpack_stored_runs();
    assert_replays("1/delta-resent-commit", 1);
    assert_replays("1/delta-sweep/cases/0031", 1);
    assert_replays("1/changes-suite/cases/0001", 1);
    assert_replays("2/probed-suite/cases/0001", 1);
    assert_replays("2/statement-suite/cases/0002", 0);
    assert_replays("2/statement-suite/cases/0003", 1);
}

TESTING_MAIN(TEST(test_a_case_of_each_kind_of_run_replays))
