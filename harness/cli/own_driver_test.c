/* The example driver for SQLite, whole and with flaws, under driver-test and smoke. */
#include "base/files.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

/* Copies the example into `folder`, with `from` replaced by `to` in its driver. */
static void copy_example(const char *folder, const char *from, const char *to)
{
    struct error error;
    g_autofree char *example = files_bundled("fixtures/examples/sqlite");
    g_autofree char *quoted = g_shell_quote(example);
    g_autofree char *script = g_strdup_printf("cp -r %s %s", quoted, folder);
    g_autofree char *path = g_build_filename(folder, "driver.py", NULL);
    ASSERT_SHELL(script, 0);
    g_autofree char *text = testing_read(path);
    g_autoptr(GString) flawed = g_string_new(text);
    CU_ASSERT_TRUE(g_string_replace(flawed, from, to, 1) == 1);
    REQUIRE(files_write(path, flawed->str, &error), &error);
}

static void test_the_example_is_short_and_passes(void)
{
    copy_example("whole", "import", "import");
    ASSERT_SHELL("test $(wc -l < whole/driver.py) -lt 100", 0);
    ASSERT_RUN("driver-test whole/sqlite.json", 0, "ok       time-travel\n");
    ASSERT_RUN("run smoke --stack whole/sqlite.json --seed 1 --out smoke", 0,
               "left out  crash kill: the stack sqlite has no role \"catalog\"");
    ASSERT_RUN("replay smoke", 0, "kill on writer-");
}

static void test_files_as_people_save_and_name_them_give_the_same_history(void)
{
    copy_example("plain", "import", "import");
    testing_write(
        "plain/case.json",
        "{'schedule': 'lockstep', 'stack': 'sqlite.json',\n 'workload': {'operations': 10}}\n");
    ASSERT_SHELL("odd='mes données/湖 (1)' && mkdir -p \"$odd\" && cp plain/* \"$odd\" &&"
                 " sed -i '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' \"$odd\"/*.json &&"
                 " mv \"$odd/case.json\" \"$odd/cas d'été.json\" &&"
                 " \"$LAKEQUAKE\" run \"$odd/cas d'été.json\" --seed 1 --out \"$odd/le résultat\"",
                 0);
    ASSERT_RUN("run plain/case.json --seed 1 --out plain/out", 0, "lockstep  digest");
    g_autoptr(cJSON) plain = program_result("plain/out");
    g_autoptr(cJSON) odd = program_result("mes données/湖 (1)/le résultat");
    ASSERT_TEXT(json_text(odd, "history_digest"), json_text(plain, "history_digest"));
    ASSERT_RUN("report mes*/*/le* --out 'le rapport'", 0, "PASS  le rapport");
}

static void test_a_report_tells_the_date_the_revisions_and_the_files_of_its_cases(void)
{
    copy_example("signed", "import", "import");
    testing_write("signed/case.json", "{'stack': 'sqlite.json', 'workload': {'operations': 10}}");
    ASSERT_RUN("run signed/case.json --revision r1 --label 'team=<b>' --out first", 0, "PASS");
    ASSERT_RUN("replay first --out second", 0, "PASS");
    ASSERT_RUN("report first second --out both", 0,
               "the cases are not of one revision: 1 had r1, 1 had none");
    ASSERT_SHELL("grep -q \"$(sha256sum < signed/driver.py | cut -c1-64)\" both/report.md &&"
                 " grep -q 'team: &lt;b&gt; (1 of 2 cases)' both/report.html &&"
                 " grep -Eq 'Began at 2[0-9-]{9}T[0-9:]{8}Z; revision: r1' first/report.html",
                 0);
    ASSERT_SHELL("sqlite3 second/history.sqlite \"DELETE FROM facts WHERE name = 'began'\" &&"
                 " \"$LAKEQUAKE\" report first second --out older &&"
                 " grep -q 'cases with no date: 1' older/report.html &&"
                 " ! grep -qF \"$PWD\" older/report.html",
                 0);
}

static void test_a_skipped_transaction_is_caught(void)
{
    copy_example("skips", "db.commit()",
                 "db.rollback() if call.get('operation', '').endswith('7') else db.commit()");
    ASSERT_RUN("run smoke --stack skips/sqlite.json --seed 1", 1, "lost-write");
    ASSERT_RUN("driver-test skips/sqlite.json", 1,
               "failed   merge: in the read after it: in the row with key");
}

static void test_a_stack_that_makes_no_requests_can_be_searched(void)
{
    copy_example("sound", "import", "import");
    ASSERT_RUN("hunt --stack sound/sqlite.json --seed 1 --cases 5 --jobs 1", 0, "5 passed");
    ASSERT_RUN("sweep --stack sound/sqlite.json --seed 1 --cases 3 --jobs 1", 0, "covered 3 of");
    copy_example("careless", "raise Conflict", "pass");
    ASSERT_RUN("hunt --stack careless/sqlite.json --seed 1 --stop-on-first", 1, "VIOLATION");
    ASSERT_RUN("sweep --stack careless/sqlite.json --seed 1 --stop-on-first", 1, ", against ");
}

/* The rival's driver has no overwrite, and refuses each merge with an error of its own. */
static void test_a_rival_is_judged_by_its_own_errors_and_capabilities(void)
{
    copy_example("pair", "import", "import");
    ASSERT_SHELL(
        "sed -e 's/Conflict/Clash/' -e 's/, \"overwrite\"\\]/]/'"
        " -e 's/if db.execute(changed/if call[\"kind\"] == \"merge\" or db.execute(changed/'"
        " pair/driver.py > pair/rival.py",
        0);
    testing_write(
        "pair/both.json",
        "{'extends': 'sqlite.json', 'rival': {'claims': {'exactly-once': 'as the other'},"
        " 'driver': {'command': ['python3', '${here}/rival.py', 'table', '${shared}/lake.db']},"
        " 'definite_errors': [{'type': 'Clash', 'source': 'as the other'}]}}");
    ASSERT_RUN("sweep --stack pair/both.json --operations merge --seed 1 --jobs 1 --out swept", 0,
               "PASS");
    ASSERT_SHELL("cd swept; grep -q 'merge, against delete' suite.json &&"
                 " ! grep -Eq 'against overwrite|\"(delete|append), ' suite.json",
                 0);
    ASSERT_RUN("run no-faults --stack pair/both.json --set workload.name=mixed --seed 1", 3,
               "the rival driver of both cannot do \"overwrite\"");
    ASSERT_RUN("run no-faults --stack pair/both.json --set workload.name=mixed --set "
               "workload.keys=2 --set 'workload.writes=[\"merge\"]' --seed 1 --out raced",
               0, "0 unknown");
    ASSERT_SHELL("test \"$(sqlite3 raced/history.sqlite \"SELECT DISTINCT actor, outcome FROM "
                 "operations WHERE error LIKE 'Clash%'\")\" = 'writer-2|fail'",
                 0);
}

static void test_each_flaw_is_named(void)
{
    const char *const flaws[][3] = {
        {"[line for (line,)", "[line.replace('.000000000', '') for (line,)",
         "price (decimal(38,9)) is \"0\" and should be \"0.000000000\""},
        {"(key, write_id, prev, rest)", "(key, write_id, _, rest)", "prev (long) is \"\\N\""},
        {"in rows(table, handle) if str", "in rows(table, head(table)) if str",
         "a row with key -1 should not be there"},
        {"int(call.get(\"version\", head(table)))", "head(table)", "failed   time-travel"},
        {"str(n - 1) if n else None", "None", "the parent of \"1\" is not the entry before it"},
        {"{\"version\": str(handle)}", "{\"version\": handle}", "version: expected"},
        {"    global handle", "    global handle\n    print('ready')", "ready"},
        {"\"read\", \"time-travel\"", "\"time-travel\"", "needs the capability \"read\""},
        {"except Exception", "except Conflict", "failed   errors"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(flaws); i++) {
        copy_example("flawed", flaws[i][0], flaws[i][1]);
        ASSERT_RUN("driver-test flawed/sqlite.json", 1, flaws[i][2]);
        files_remove_tree("flawed");
    }
}

TESTING_MAIN(TEST(test_files_as_people_save_and_name_them_give_the_same_history),
             TEST(test_the_example_is_short_and_passes),
             TEST(test_a_report_tells_the_date_the_revisions_and_the_files_of_its_cases),
             TEST(test_a_skipped_transaction_is_caught),
             TEST(test_a_stack_that_makes_no_requests_can_be_searched),
             TEST(test_a_rival_is_judged_by_its_own_errors_and_capabilities),
             TEST(test_each_flaw_is_named))
