/* A stream in lockstep on the real stack. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

static void test_a_job_replays_with_one_digest_and_must_fit_the_slots(void)
{
    testing_write("steps.json",
                  "{'extends': 'steps/quiet', 'workload': {'name': 'upsert'}, 'faults': ["
                  " {'family': 'job', 'name': 'abort-checkpoint', 'from': 3, 'to': 3},"
                  " {'family': 'job', 'name': 'lose-notification', 'from': 6, 'to': 6},"
                  " {'family': 'job', 'name': 'failover', 'from': 9, 'to': 9}]}");
    testing_write("wide.json",
                  "{'extends': 'steps/quiet', 'faults': ["
                  " {'family': 'job', 'name': 'resume', 'parallelism': 9, 'from': 5, 'to': 5}]}");
    testing_write("slow.json", "{'extends': 'steps/quiet', 'faults': [{'family': 'disk', 'name':"
                               " 'slow', 'target': 'store', 'slow_ms': 5, 'from': 2, 'to': 3}]}");
    testing_write("twice.json", "{'cases': [{'scenario': 'steps.json'}, {'scenario': 'steps.json'},"
                                " {'scenario': 'slow.json'}, {'scenario': 'wide.json'}]}");
    ASSERT_RUN("run twice.json --stack flink-iceberg --seed 1 --out steps", 3,
               "needs 9 slots, and the cluster has 4");
    ASSERT_RUN("check steps/cases/0001", 0, "PASS");
    g_autoptr(cJSON) first = program_result("steps/cases/0001");
    g_autoptr(cJSON) second = program_result("steps/cases/0002");
    CU_ASSERT_TRUE(json_bool(first, "exact"));
    ASSERT_TEXT(json_text(second, "history_digest"), json_text(first, "history_digest"));
    CU_ASSERT_EQUAL(json_int(json_first(json_get(first, "faults")), "aborted_checkpoints"), 1);
    CU_ASSERT_PTR_NULL(json_first(json_get(json_get(first, "stream"), "engines")));
    /* The stack was started once, ready for the disk fault. */
    ASSERT_SHELL("sqlite3 steps/cases/0003/history.sqlite \"SELECT count(*) FROM events WHERE"
                 " what = 'started'\" | grep -x 0",
                 0);
}

static void test_an_unaligned_checkpoint_has_its_loss_proved_under_a_cause_of_its_own(void)
{
    ASSERT_RUN("run regressions/flink-unaligned-loss --set stream.engines=pyiceberg --out loss", 1,
               "FlinkSink:unaligned/lost-write (proved)");
}

static int count_engines(const char *folder)
{
    g_autoptr(cJSON) result = program_result(folder);
    return cJSON_GetArraySize(json_get(json_get(result, "stream"), "engines"));
}

static void test_that_loss_is_shrunk_without_the_engine_that_read_it(void)
{
    ASSERT_RUN("shrink loss --budget 1s --out small", 1, "lost-write");
    CU_ASSERT_EQUAL(count_engines("loss"), 1);
    CU_ASSERT_EQUAL(count_engines("small"), 0);
}

static void test_a_split_transaction_loses_rows_only_without_a_snapshot(void)
{
    testing_write("lossy.json",
                  "{'extends': 'regressions/cdc-split-event', 'stream': {'engines': []}}");
    testing_write("safe.json", "{'extends': 'lossy.json', 'stream': {'skips_snapshot': false}}");
    testing_write("twins.json", "{'cases': [{'scenario': 'lossy.json', 'expect': ['lost-write']},"
                                " {'scenario': 'safe.json'}]}");
    ASSERT_RUN("run twins.json --seed 1 --out twins", 0, "2 of 2 cases");
}

/* The runs above have left their lists. With -Xshare:on, a JVM fails if it cannot use an archive.
 */
static void test_a_jvm_maps_the_classes_that_install_has_archived(void)
{
    ASSERT_SHELL("\"$LAKEQUAKE\" install flink-iceberg > folders &&"
                 " jars=$(awk '$1 == \"kafka\" {print $2}' folders) &&"
                 " modules=$(awk '$1 == \"kafka-modules\" {print $2}' folders) &&"
                 " for archive in \"${jars%/*}/class-archives/${jars##*/}\"-*.jsa; do"
                 " java -Xshare:on -XX:SharedArchiveFile=\"$archive\""
                 " -cp \"$modules/classes.jar:$jars/classes:$jars/lib/*\" -version"
                 " && exit 0; done; exit 1",
                 0);
}

TESTING_MAIN(TEST(test_a_job_replays_with_one_digest_and_must_fit_the_slots),
             TEST(test_an_unaligned_checkpoint_has_its_loss_proved_under_a_cause_of_its_own),
             TEST(test_that_loss_is_shrunk_without_the_engine_that_read_it),
             TEST(test_a_split_transaction_loses_rows_only_without_a_snapshot),
             TEST(test_a_jvm_maps_the_classes_that_install_has_archived))
