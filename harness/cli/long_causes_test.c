/* From deltalake's resent commit to its cause, a gate that accepts it, and a bug report. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#define CAUSE "delta-rs/commit/applied-but-failed/committed-again"
#define APPEND "{'id': 1, 'actor': 'writer-1', 'kind': 'append', 'values': [{}]}"

static void write_case(const char *path, const char *fault, const char *operations)
{
    g_autofree char *text = g_strdup_printf(
        "{'schedule': 'lockstep', 'table': {}, 'actors': {'writers': 1, 'readers': 1},"
        " 'operations': [%s], 'faults': ["
        " {'family': 'request', 'name': 'refuse-503', 'step': 'load', 'target': 'writer-1',"
        "  'from': 1, 'to': 1},"
        " {'family': 'request', 'name': '%s', 'step': 'commit', 'target': 'writer-1',"
        "  'from': 1, 'to': 1},"
        " {'family': 'crash', 'name': 'kill', 'target': 'reader-1', 'from': 1, 'to': 1}]}",
        operations, fault);
    testing_write(path, text);
}

static void test_trials_prove_which_of_three_faults_is_needed(void)
{
    write_case("three.json", "apply-then-503", APPEND);
    ASSERT_RUN("run three.json --stack delta-rs --seed 1 --out three", 1, CAUSE " (proved)");
    ASSERT_RUN("check three", 1, "finding delta-rs/duplicate-commit/append/load/refuse-503");
    ASSERT_RUN("check three", 1, CAUSE " (proved)");
    ASSERT_RUN("check three/proof/1", 0, "disarmed:apply-then-503");
    ASSERT_SHELL("test \"$(ls three/proof | xargs)\" = '1 2' && cp -r three bare &&"
                 " rm -r bare/proof",
                 0);
    ASSERT_RUN("check bare", 1, CAUSE " (unproved)");
}

static void test_the_accepted_cause_covers_another_fault_and_no_other_bug(void)
{
    testing_write("tidy.py", "def tidy(table):\n    table.delete()\n");
    testing_write("mine.json", "{'extends': 'delta-rs', 'own_operations':"
                               " {'tidy': {'python': '${here}/tidy.py', 'effect': 'none'}}}");
    write_case("cut.json", "cut-reply", APPEND);
    write_case("both.json", "cut-reply",
               APPEND ", {'id': 2, 'actor': 'writer-1', 'kind': 'call', 'call': 'tidy'}");
    ASSERT_RUN("accept three --reason known --accept known.json", 0, CAUSE);
    ASSERT_RUN("run cut.json --stack mine.json --seed 2 --accept known.json", 0, "accepted: known");
    ASSERT_RUN("run both.json --stack mine.json --seed 2 --accept known.json", 1,
               "mine/call/no-fault/maintenance-changed-data (proved)");
}

/* The call goes wrong for the rest of its process's life, once a commit has been doubled. */
static void test_a_bug_that_the_fault_wakes_has_a_cause_of_its_own(void)
{
    testing_write("moody.py",
                  "from deltalake import write_deltalake\n"
                  "hurt = False\n"
                  "def tidy(table):\n"
                  "    global hurt\n"
                  "    hurt = hurt or table.version() > 1\n"
                  "    if hurt:\n"
                  "        write_deltalake(table, table.to_pyarrow_table(), mode='append')\n");
    testing_write("moody.json", "{'extends': 'delta-rs', 'own_operations':"
                                " {'tidy': {'python': '${here}/moody.py', 'effect': 'none'}}}");
    ASSERT_RUN("run both.json --stack moody.json --seed 2 --accept known.json", 1,
               "moody/commit/applied-but-failed/call/maintenance-changed-data (proved)");
}

static void test_a_bug_report_has_the_versions_the_call_and_both_log_entries(void)
{
    ASSERT_SHELL("\"$LAKEQUAKE\" export three --format issue > bug.md", 0);
    ASSERT_SHELL("grep -q '^| deltalake | [0-9]' bug.md &&"
                 " grep -q \"^    write_deltalake(table, rows, mode='append')\" bug.md &&"
                 " grep -q '[*] .* commit | PUT .* | 412 |' bug.md &&"
                 " test $(grep -o '^{\"add\":{\"path\":\"[^\"]*' bug.md | uniq -d | wc -l) = 1",
                 0);
    ASSERT_SHELL("grep -q '^    hit by the fault apply-then-503' bug.md &&"
                 " test $(grep -c '^{\"commitInfo\"' bug.md) -ge 2",
                 0);
    ASSERT_RUN("export " LAKEQUAKE_SOURCE_DIR
               "/fixtures/histories/1/delta-resent-commit --format issue",
               0, "{\"name\":\"moment\",\"type\":\"timestamptz\"}");
    ASSERT_RUN("export three/proof/1 --format issue", 2, "has no bug to report");
}

static void test_a_vacuum_is_blamed_for_a_file_whose_writer_met_a_harmless_fault(void)
{
    testing_write("tidy.py",
                  "def tidy(table):\n"
                  "    table.vacuum(0, dry_run=False, enforce_retention_duration=False)\n");
    write_case("eager.json", "refuse-503",
               APPEND ", {'id': 2, 'actor': 'writer-1', 'kind': 'replace', 'values': [{}]},"
                      " {'id': 3, 'actor': 'writer-1', 'kind': 'call', 'call': 'tidy'}");
    ASSERT_RUN("run eager.json --stack mine.json --seed 1", 1,
               "mine/call/no-fault/dangling-file (proved)");
}

static void test_the_benchmark_of_recall_counts_only_the_bug_that_it_looks_for(void)
{
    testing_write(
        "bugs.json",
        "{'format': 1, 'bugs': [{'report': 'resent', 'stack': 'delta-rs', 'package': 'deltalake',"
        " 'affected': '1.5.0', 'kinds': ['duplicate-commit']}, {'report': 'never-fixed',"
        " 'fresh': true, 'stack': 'delta-rs', 'package': 'deltalake', 'affected': '1.5.0',"
        " 'fixed': '1.7.0', 'kinds': ['duplicate-commit']}]}");
    ASSERT_RUN("bench recall --bugs bugs.json --searches sweep --seeds 1 --seed 1 --budget 10s"
               " --out recalled",
               0, "fresh bug");
    ASSERT_SHELL("jq -e '.recall | map(.found) == [true, false]' recalled/bench.json &&"
                 " ls recalled/recall/1/cases/*/on-1.7.0/result.json",
                 0);
    ASSERT_RUN("bench recall --searches swep", 2, "did you mean");
}

static void test_no_search_of_the_benchmark_begins_before_its_releases_are_installed(void)
{
    testing_write(
        "lost.json",
        "{'format': 1, 'bugs': [{'report': 'lost', 'stack': 'delta-rs', 'package':"
        " 'deltalake', 'affected': '0.25.999', 'kinds': ['lost-write']},"
        " {'report': 'fix-lost', 'stack': 'delta-rs', 'package': 'deltalake', 'affected': '1.5.0',"
        " 'fixed': '0.25.999', 'kinds': ['lost-write']}]}");
    ASSERT_RUN("bench recall --bugs lost.json --searches hunt --seeds 1 --out lost", 0,
               "could not run");
    ASSERT_SHELL("test $(grep -c 'error.*0.25.999' lost/bench.json) = 2 && test ! -e lost/recall/1",
                 0);
}

TESTING_MAIN(TEST(test_no_search_of_the_benchmark_begins_before_its_releases_are_installed),
             TEST(test_trials_prove_which_of_three_faults_is_needed),
             TEST(test_the_accepted_cause_covers_another_fault_and_no_other_bug),
             TEST(test_a_bug_that_the_fault_wakes_has_a_cause_of_its_own),
             TEST(test_a_bug_report_has_the_versions_the_call_and_both_log_entries),
             TEST(test_a_vacuum_is_blamed_for_a_file_whose_writer_met_a_harmless_fault),
             TEST(test_the_benchmark_of_recall_counts_only_the_bug_that_it_looks_for))
