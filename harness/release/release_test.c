/* report and accept, on stored folders. */
#include "dev/testing/folders.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"
#include "reports/pages/case_page.h"
#include "reports/result/result_of_case.h"
#include "reports/text/text.h"

#define CAUSE "lake/append/no-fault/duplicate-row"
#define DOUBLED_FINDING "lake/duplicate-row/append/any/no-fault"
#define LOST                                                                                      \
    "a: append 7 -> ok; b: read -> 0 []; audit 0 []; fresh: append 8 -> ok @1; fresh: read -> 1 " \
    "[8]"

static const char *state_in(const cJSON *summary, int build, const char *row, const char *property)
{
    const cJSON *rows = json_get(cJSON_GetArrayItem(json_get(summary, "builds"), build), "faults");
    const cJSON *cell = json_get(json_get(json_get(rows, row), "properties"), property);
    return cell ? json_text(cell, "state") : "not tested";
}

static void test_the_worst_run_decides_and_a_stored_verdict_does_not(void)
{
    folders_make_case("good", FOLDERS_CLEAN, "{}");
    folders_make_case("bad", FOLDERS_DOUBLED, "{'seed': '2'}");
    ASSERT_RUN("report good good/. --out one", 0, "1 of 1 cases");
    ASSERT_SHELL("sed -i s/violation/pass/ bad/result.json", 0);
    ASSERT_RUN("report good bad --out both", 1, DOUBLED_FINDING);
    program_assert_only_findings("both");
    g_autoptr(cJSON) summary = program_result("both");
    ASSERT_TEXT(json_text(json_first(json_get(summary, "anomalies")), "case"), "../bad");
    ASSERT_SHELL("cd both && test -s report.md -a -s junit.xml -a -s findings/1/report.html"
                 " && grep -q 'lakequake replay findings/1' report.html"
                 " && cmp findings/1/plan.json ../bad/plan.json",
                 0);
    ASSERT_RUN("report both --out never", 2, "both is a report");
    ASSERT_RUN("report nowhere --out never", 2, "nowhere: no such folder");
    ASSERT_RUN("report good --require smoke --out never", 2, "is not a suite");
    ASSERT_SHELL("test ! -e never", 0);
}

static void test_builds_and_outcomes_have_cells_of_their_own(void)
{
    folders_make_case("old", FOLDERS_DOUBLED, "{'loaded': {'lib': {'lib': '1'}}}");
    folders_make_case("new", FOLDERS_CLEAN, "{'loaded': {'lib': {'lib': '2'}}}");
    folders_make_case("missed", "fault 0; " FOLDERS_CLEAN, "{'loaded': {'lib': {'lib': '2'}}}");
    ASSERT_RUN("report old new missed --out cells", 1, "1 of 3 cases");
    g_autoptr(cJSON) summary = program_result("cells");
    const cJSON *builds = json_get(summary, "builds");
    CU_ASSERT_PTR_NULL(json_first(json_get(summary, "damaged")));
    CU_ASSERT_EQUAL_FATAL(cJSON_GetArraySize(builds), 2);
    CU_ASSERT_FALSE(json_is(builds->child, "label", json_text(builds->child->next, "label")));
    ASSERT_TEXT(state_in(summary, 0, "no fault", "exactly-once"), "violated");
    ASSERT_TEXT(state_in(summary, 1, "no fault", "exactly-once"), "passed");
    ASSERT_TEXT(state_in(summary, 1, "no fault", "agreement"), "not tested");
    ASSERT_TEXT(state_in(summary, 1, "crash kill", "exactly-once"), "inconclusive");
    ASSERT_TEXT(state_in(summary, 0, "crash kill", "exactly-once"), "not tested");
    g_autofree char *page = testing_read("cells/report.md");
    ASSERT_CONTAINS(page, "Under the same faults");
    ASSERT_CONTAINS(page, "| Stack | no fault |\n");
    ASSERT_CONTAINS(page, "❌ exactly-once");
}

static void test_cases_that_use_other_programs_of_a_stack_are_of_one_build(void)
{
    folders_make_case("few", FOLDERS_CLEAN, "{'loaded': {'lib': {'lib': '1'}}}");
    folders_make_case("more", FOLDERS_CLEAN,
                      "{'loaded': {'lib': {'lib': '1'}, 'sql': {'sql': '1'}}}");
    folders_make_case("later", FOLDERS_CLEAN,
                      "{'loaded': {'lib': {'lib': '1'}, 'sql': {'sql': '2'}}}");
    ASSERT_RUN("report few more later --out used", 0, "3 of 3 cases");
    g_autoptr(cJSON) summary = program_result("used");
    const cJSON *builds = json_get(summary, "builds");
    CU_ASSERT_EQUAL_FATAL(cJSON_GetArraySize(builds), 2);
    CU_ASSERT_EQUAL(json_int(json_get(builds->child, "total"), "cases"), 2);
    ASSERT_TEXT(json_text(json_get(json_get(builds->child, "loaded"), "sql"), "sql"), "1");
}

static void test_an_entry_holds_for_a_stack_that_extends_its_own(void)
{
    folders_make_case("base", FOLDERS_DOUBLED, "{}");
    folders_make_case("mine", FOLDERS_DOUBLED,
                      "{'stack_name': 'mine', 'stack': {'ancestors': ['ours', 'lake']}}");
    folders_make_case("other", FOLDERS_DOUBLED, "{'stack_name': 'lake2'}");
    ASSERT_RUN("accept base --reason x --accept base.json", 0, CAUSE);
    ASSERT_RUN("check mine --accept base.json", 0, "PASS");
    ASSERT_RUN("accept mine --reason x --accept base.json", 0, "accepted already");
    ASSERT_RUN("check other --accept base.json", 1, "VIOLATION");
    ASSERT_RUN("accept mine --reason x --accept mine.json", 0, "mine/append");
    ASSERT_RUN("check base --accept mine.json", 1, "VIOLATION");
}

static void test_an_entry_for_a_cause_covers_only_its_kinds(void)
{
    folders_make_case("caused", FOLDERS_DOUBLED, "{}");
    ASSERT_RUN("accept caused --reason x --cause lake/append", 2, "did you mean \"" CAUSE);
    ASSERT_RUN("accept caused --reason x --cause " CAUSE " --accept cause.json", 0, "has 1 more");
    ASSERT_SHELL("jq '.accepted[0].kinds = [\"lost-write\"]' cause.json >lost.json &&"
                 " jq 'del(.accepted[0].kinds)' cause.json >bare.json",
                 0);
    ASSERT_RUN("check caused --accept cause.json", 0, "PASS");
    ASSERT_RUN("check caused --accept lost.json", 1, "VIOLATION");
    ASSERT_RUN("check caused --accept bare.json", 2, "a cause needs the \"kinds\"");
}

static void test_a_reaction_is_accepted_with_the_kinds_that_it_entails(void)
{
    ASSERT_RUN("accept \"$SOURCE/fixtures/histories/1/delta-resent-commit\" --reason x"
               " --accept resent.json",
               0, "committed-again");
    ASSERT_SHELL("jq -e '[.accepted[].kinds] =="
                 " [[\"duplicate-commit\", \"duplicate-row\", \"resurrected-row\"],"
                 " [\"failed-write-applied\"]]' resent.json",
                 0);
}

static void test_an_entry_expires_and_is_no_pattern(void)
{
    folders_make_case("dated", FOLDERS_DOUBLED, "{}");
    ASSERT_RUN("accept dated --reason x --until 2001-01-01", 2, "--until: 2001-01-01 is past");
    ASSERT_RUN("accept dated --reason x --until 2999-02-30", 2, "expected a date");
    ASSERT_RUN("accept dated --reason x --until 2999-01-01 --accept new.json", 0, "has 1 more");
    ASSERT_RUN("check dated --accept new.json", 0, "PASS");
    ASSERT_SHELL("sed s/2999-01-01/2001-01-01/ new.json >old.json &&"
                 " sed s/2999-01-01/soon/ new.json >vague.json &&"
                 " jq '.accepted[0].cause = \"lake/*\"' new.json >wide.json",
                 0);
    ASSERT_RUN("check dated --accept old.json", 1, "expired after 2001-01-01");
    ASSERT_RUN("report dated --accept old.json --out expired", 1, "expired after 2001-01-01");
    ASSERT_RUN("accept dated --reason again --accept old.json", 0, "has 1 more");
    ASSERT_RUN("check dated --accept old.json", 0, "accepted: again");
    ASSERT_RUN("check dated --accept vague.json", 2, "accepted[0]: until: expected a date");
    ASSERT_RUN("check dated --accept wide.json", 2, "an entry is no pattern");
}

static void test_an_accepted_finding_stays_in_the_report_and_another_fails_it(void)
{
    folders_make_case("known", FOLDERS_DOUBLED, "{}");
    folders_make_case("other", LOST, "{}");
    folders_make_case("mended", FOLDERS_CLEAN, "{}");
    ASSERT_RUN("accept known", 2, "needs --reason");
    ASSERT_RUN("accept known --reason x --finding lake/duplicate-row", 2, "did you mean");
    ASSERT_RUN("accept known --reason 'upstream knows'", 0, "lakequake-accepted.json has 1 more");
    ASSERT_RUN("accept known --reason again", 0, "accepted already");
    ASSERT_RUN("check known --accept lakequake-accepted.json", 0, "accepted: upstream knows");
    ASSERT_RUN("report known --accept lakequake-accepted.json --out green", 0,
               CAUSE " (duplicate-row; unproved; accepted)");
    ASSERT_SHELL(
        "grep -q 'upstream knows' green/report.html && grep -q 'failures=\"0\"' green/junit.xml",
        0);
    ASSERT_RUN("report known other --accept lakequake-accepted.json --out red", 1, "lost-write");
    program_assert_only_findings("red");
    ASSERT_RUN("report mended --accept lakequake-accepted.json --out stale", 0,
               CAUSE " did not occur");
    ASSERT_RUN("accept red --reason 'this too'", 0, "has 1 more");
    ASSERT_RUN("report known other --accept lakequake-accepted.json --out green2", 0, "PASS");
    ASSERT_SHELL(
        "cp -r known cut && sqlite3 cut/history.sqlite \"DELETE FROM facts WHERE name = 'ending'\"",
        0);
    ASSERT_RUN("check cut --accept lakequake-accepted.json", 3,
               "accepted, but the case was stopped");
    testing_write("broken.json", "{'format': 1, 'accepted': [{'finding': 'f'}]}");
    ASSERT_RUN("report known --accept broken.json", 2,
               "accepted[0]: the key \"reason\" is missing");
    ASSERT_RUN("accept known --reason x --accept broken.json", 2, "is missing");
    ASSERT_RUN("report known --accept absent.json", 2, "absent.json");
}

static void test_a_finding_is_fixed_only_where_its_case_ran_again(void)
{
    folders_make_case("then", FOLDERS_DOUBLED, "{'loaded': {'lib': {'lib': '1'}}}");
    folders_make_case("same", FOLDERS_CLEAN, "{'loaded': {'lib': {'lib': '2'}}}");
    folders_make_case("reseeded", FOLDERS_CLEAN, "{'seed': '2'}");
    folders_make_case("idle", "a: append 7 -> fail", "{}");
    folders_make_case("changed", LOST, "{}");
    ASSERT_RUN("report then --compare then --out c1", 1, "still-there   " CAUSE);
    ASSERT_RUN("report then --compare same --out c2", 1, "new           " CAUSE);
    ASSERT_RUN("report same --compare then --out c3", 0, "fixed         " CAUSE);
    ASSERT_RUN("report reseeded --compare then --out c4", 0, "not-retested  " CAUSE);
    ASSERT_RUN("report changed --compare then --out c5", 1, "not-retested  " CAUSE);
    ASSERT_RUN("report idle --compare then --out c6", 3, "not-retested  " CAUSE);
    folders_make_case("unhit", "fault 0; " FOLDERS_DOUBLED, "{}");
    ASSERT_RUN("report unhit --compare changed --compare then --out c8", 1,
               "not-retested  lake/append/no-fault/lost-write");
    ASSERT_SHELL("rm -r then", 0);
    ASSERT_RUN("report same --compare c1 --out c7", 0, "fixed         " CAUSE);
    ASSERT_SHELL("jq -e '.comparison.findings[0].state == \"fixed\"' c7/result.json", 0);
}

static void test_a_report_that_names_no_causes_is_compared_and_accepted_by_its_findings(void)
{
    folders_make_case("doubled", FOLDERS_DOUBLED, "{}");
    ASSERT_RUN("report doubled --out whole", 1, CAUSE);
    ASSERT_SHELL("mkdir plain &&"
                 " jq 'del(.causes, .anomalies[].cause)' whole/result.json >plain/result.json",
                 0);
    ASSERT_RUN("report doubled --compare plain --out c9", 1, "still-there   " DOUBLED_FINDING);
    ASSERT_RUN("accept plain --reason x --accept plain.json", 0, DOUBLED_FINDING);
    ASSERT_RUN("accept doubled --reason x --accept plain.json", 0, "accepted already  " CAUSE);
    ASSERT_RUN("check doubled --accept plain.json", 0, "PASS");
}

static void make_shard(const char *folder, int number)
{
    g_autofree char *path = g_strdup_printf("%s/suite.json", folder);
    g_autofree char *case_folder = g_strdup_printf("%s/cases/000%d", folder, number);
    g_autofree char *patch = g_strdup_printf("{'name': 'smoke', 'seed': '%d'}", number);
    g_autofree char *suite = g_strdup_printf(
        "{'format': 1, 'name': 'pair', 'seed': '1', 'shards': ['%d/2'], 'whole': '1',"
        " 'cases': [{'case': 'cases/000%d', 'name': 'smoke', 'stack': 'lake'}]}",
        number, number);
    g_autofree char *finish =
        g_strdup_printf("\"$LAKEQUAKE\" check %s --json > %s/result.json", folder, folder);
    folders_make_case(case_folder, FOLDERS_CLEAN, patch);
    testing_write(path, suite);
    ASSERT_SHELL(finish, 0);
}

static void test_a_case_that_its_run_does_not_list_is_judged_and_named(void)
{
    make_shard("listed", 1);
    folders_make_case("listed/cases/0003", FOLDERS_CLEAN, "{}");
    ASSERT_RUN("check listed", 4, "cases/0003: the suite.json of its run does not list it");
    ASSERT_RUN("report listed --out u1", 4, "listed/cases/0003 is damaged: the suite.json");
    ASSERT_SHELL("cp -r listed killed && rm killed/result.json", 0);
    ASSERT_RUN("check killed", 3, "cases/0003: the suite.json of its run does not list it");
    folders_make_case("listed/cases/0005", FOLDERS_DOUBLED, "{}");
    ASSERT_RUN("check listed", 1, DOUBLED_FINDING);
    ASSERT_RUN("report listed --out u2", 1, "2 of 3 cases");
    ASSERT_SHELL("\"$LAKEQUAKE\" check listed --json > all.json; mv all.json listed/result.json &&"
                 " rm -r listed/cases/0003 listed/cases/0005",
                 0);
    ASSERT_RUN("check listed", 4, "cases/0005: the case did not run");
    ASSERT_RUN("report listed --out u3", 4, "listed/cases/0005 is damaged");
}

/* An earlier release tried every inconclusive case again. */
static void test_an_earlier_try_counts_unless_its_fault_only_missed(void)
{
    make_shard("tried", 1);
    folders_make_case("tried/tries/0001-1", "fault 0; " FOLDERS_CLEAN, "{}");
    ASSERT_RUN("check tried", 0, "1 of 1 cases");
    folders_make_case("tried/tries/0001-2", "a: append 7 -> fail", "{}");
    ASSERT_RUN("check tried", 3, "tries/0001-2: no write of the load succeeded");
    ASSERT_RUN("report tried --out t", 3, "tries/0001-2: no write of the load succeeded");
}

static void test_unverified_checks_and_notes_are_in_every_report(void)
{
    folders_make_case("noted", "unclaimed exactly-once; " FOLDERS_DOUBLED, "{}");
    ASSERT_RUN("report noted --out n", 0, "note: ../noted: exactly-once is not claimed");
    ASSERT_SHELL("for page in noted/report.html n/report.html n/report.md; do"
                 " grep -q 'once is not claimed' $page || exit; done",
                 0);
    struct error error;
    g_autoptr(result_t) result = result_of_case("noted", &error);
    REQUIRE(result, &error);
    result->properties[PROPERTY_FRESHNESS].unverified = 987;
    g_autofree char *text = text_case(result, "noted");
    g_autofree char *page = case_page_render("noted", result, &error);
    ASSERT_CONTAINS(text, " checks, 987 unverified");
    ASSERT_CONTAINS(page, "inconclusive\">987<");
    ASSERT_CONTAINS(page, "every check that could be decided held");
}

static void test_output_that_cannot_be_written_is_an_error(void)
{
    folders_make_case("fine", FOLDERS_CLEAN, "{}");
    folders_make_case("flawed", FOLDERS_DOUBLED, "{}");
    ASSERT_RUN("check fine --json > /dev/full", 4, "cannot write to standard output");
    ASSERT_RUN("check flawed > /dev/full", 4, "cannot write to standard output");
    ASSERT_RUN("--version > /dev/full", 4, "cannot write to standard output");
    ASSERT_RUN("report fine --out closed >&-", 4, "cannot write to standard output");
    ASSERT_SHELL("mkfifo pipe && exec 3<>pipe 4>pipe 3<&- && \"$LAKEQUAKE\" check fine >&4", 4);
}

static void test_damage_is_named_and_the_rest_is_reported(void)
{
    static const char *const damages[] = {
        "rm result.json",
        "truncate -s 40 result.json",
        "truncate -s 40 suite.json",
        "rm suite.json",
        "rm -r *",
        "rm -r cases/0002",
        "rm cases/0002/result.json",
        "rm cases/0002/plan.json",
        "rm cases/0002/history.sqlite",
        "echo {} > cases/0002/result.json",
        "truncate -s 20000 cases/0002/history.sqlite",
        "truncate -s 0 cases/0002/history.sqlite",
        "cp ../wrong/history.sqlite cases/0002",
    };
    make_shard("sound", 1);
    make_shard("victim", 2);
    folders_make_case("wrong", FOLDERS_CLEAN "; b: read -> 2 [7 8]", "{}");
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++) {
        g_autofree char *script =
            g_strdup_printf("rm -rf hurt d && cp -r victim hurt && cd hurt && %s", damages[i]);
        ASSERT_SHELL(script, 0);
        ASSERT_RUN("report hurt sound --out d", 4, "- ../hurt");
        ASSERT_SHELL("cd d; for file in report.html report.md junit.xml result.json; do"
                     " grep -q damaged $file && grep -q sound/cases/0001 $file || exit 1; done",
                     0);
    }
    ASSERT_RUN("accept hurt --reason x", 2, "is damaged");
}

TESTING_MAIN(TEST(test_the_worst_run_decides_and_a_stored_verdict_does_not),
             TEST(test_builds_and_outcomes_have_cells_of_their_own),
             TEST(test_cases_that_use_other_programs_of_a_stack_are_of_one_build),
             TEST(test_an_entry_holds_for_a_stack_that_extends_its_own),
             TEST(test_an_entry_for_a_cause_covers_only_its_kinds),
             TEST(test_a_reaction_is_accepted_with_the_kinds_that_it_entails),
             TEST(test_a_report_that_names_no_causes_is_compared_and_accepted_by_its_findings),
             TEST(test_an_entry_expires_and_is_no_pattern),
             TEST(test_an_accepted_finding_stays_in_the_report_and_another_fails_it),
             TEST(test_a_finding_is_fixed_only_where_its_case_ran_again),
             TEST(test_a_case_that_its_run_does_not_list_is_judged_and_named),
             TEST(test_an_earlier_try_counts_unless_its_fault_only_missed),
             TEST(test_unverified_checks_and_notes_are_in_every_report),
             TEST(test_output_that_cannot_be_written_is_an_error),
             TEST(test_damage_is_named_and_the_rest_is_reported))
