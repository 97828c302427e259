/* Services and drivers that misbehave, scripted in sh. Each must end the run with status 4 and the
 * end of its log: never a pass, and never a violation. */
#include "base/files.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#define HELLO                                                                               \
    "read call; echo '{\"id\": 1, \"protocol\": 1, \"role\": \"table\", \"capabilities\": " \
    "[\"append\", \"read\"]}';"
#define CREATE "read call; echo '{\"id\": 2}';"

/* Answers every call after the handshake with what `answer` prints for $id and $call. */
#define ANSWER_EACH(answer) \
    "id=1; while read -r call; do case $call in {*) id=$((id + 1));" answer ";; esac; done"
#define SUCCEED "echo '{\"id\": '$id'}'"
#define BREAK "echo '{\"id\": '$id', \"error\": {\"type\": \"Broken\", \"message\": \"\"}}'"

static const char inspector[] =
    "read call; echo '{\"id\": 1, \"protocol\": 1, \"role\": \"inspector\"}';" ANSWER_EACH(BREAK);

static void write_stack(const char *services, const char *driver)
{
    struct error error;
    g_autofree char *script = g_strconcat("echo last words >&2;", driver, NULL);
    g_autofree char *stack =
        g_strdup_printf("{'services': {%s}, 'claims': {}, 'table_format': {'inspector': "
                        "{'command': ['sh', '${here}/inspector.sh']}},"
                        " 'driver': {'command': ['sh', '${here}/driver.sh'], 'start_ms': 3000}}",
                        services);
    testing_write("stack.json", stack);
    REQUIRE(files_write("driver.sh", script, &error) &&
                files_write("inspector.sh", inspector, &error),
            &error);
    testing_write("case.json", "{'workload': {'name': 'append', 'time_travel_percent': 0},"
                               " 'limits': {'call_ms': 1000}}");
    files_remove_tree("out");
}

static void assert_error(const char *services, const char *driver, const char *message)
{
    write_stack(services, driver);
    ASSERT_RUN("run case.json --stack stack.json --out out", 4, message);
    ASSERT_RUN("check out", 4, "last words");
    g_autoptr(cJSON) result = program_result("out");
    ASSERT_TEXT(json_text(result, "verdict"), "error");
    CU_ASSERT_EQUAL(program_count_processes("out"), 0);
}

static void test_a_service_that_will_not_start(void)
{
    assert_error(
        "'store': {'command': ['sh', '-c', 'echo last words; exit 3'], 'ready': [{'path': '/'}]}",
        HELLO "sleep 100", "service store: it exited with status 3 before it was ready");
    assert_error(
        "'store': {'command': ['sh', '-c', 'echo last words; sleep 100'], 'start_ms': 1000,"
        " 'ready': [{'path': '/'}]}",
        HELLO "sleep 100", "service store: it was not ready after 1000 ms (GET /");
    write_stack("'store': {'command': ['no-such-program'], 'ready': [{'path': '/'}]}",
                HELLO "sleep 100");
    ASSERT_RUN("run case.json --stack stack.json --out out", 4, "cannot run no-such-program");
}

static void test_one_variable_stretches_the_time_to_start(void)
{
    write_stack("'store': {'command': ['sleep', '100'], 'start_ms': 200, 'ready': [{'path': '/'}]}",
                HELLO "sleep 100");
    ASSERT_SHELL("LAKEQUAKE_SLOWNESS=4 \"$LAKEQUAKE\" run case.json --stack stack.json --out slow"
                 " | grep 'not ready after 800 ms.*LAKEQUAKE_SLOWNESS'",
                 0);
    ASSERT_SHELL("LAKEQUAKE_SLOWNESS=1.5 \"$LAKEQUAKE\" list", 2);
}

static void test_a_driver_that_prints_garbage(void)
{
    assert_error("", "echo Welcome!", "the line was: Welcome!");
    assert_error("", HELLO "read call; printf '\\377\\n'; sleep 100", "not UTF-8");
    assert_error("", HELLO "read call; echo '{\"id\": 7}'; sleep 100", "should have the id 2");
    assert_error("",
                 HELLO CREATE "read call; echo '{\"id\": 3, \"lines\": 1}'; echo 1 2; sleep 100",
                 "a row has 1 fields, not 10");
    assert_error("", "yes | tr -d '\\n'", "a line of more than");
}

static void test_a_driver_that_hangs_or_dies_with_no_fault_active(void)
{
    assert_error("", "sleep 100", "did not answer \"hello\" in 3000 ms");
    assert_error("", HELLO CREATE "sleep 100",
                 "did not answer \"read\" in 1000 ms, with no fault active");
    assert_error("", HELLO "read call; exit 9", "exited with status 9 with no fault active");
}

static void test_a_driver_with_a_newer_protocol(void)
{
    assert_error("", "read call; echo '{\"id\": 1, \"protocol\": 2}'; sleep 100",
                 "driver protocol 2 is newer than this lakequake");
}

static void write_case(const char *faults)
{
    g_autofree char *text = g_strdup_printf("{'workload': {'name': 'append', 'operations': 30, "
                                            "'time_travel_percent': 0}, 'faults': [%s],"
                                            " 'limits': {'call_ms': 1000, 'recovery_ms': 300}}",
                                            faults);
    testing_write("case.json", text);
}

#define IF_AUDITOR(action) "case $HOME in */auditor) " action ";; *) " SUCCEED ";; esac"
#define CRASH(name, target) \
    "{'family': 'crash', 'name': '" name "', 'target': '" target "', 'from': 5, 'for_ms': 50}"

static void test_a_stack_that_stays_broken_after_overlapping_crashes_does_not_recover(void)
{
    write_stack("", HELLO ANSWER_EACH(IF_AUDITOR(BREAK)));
    write_case(
        CRASH("kill", "writer") "," CRASH("kill", "writer-1") "," CRASH("pause", "writer-1"));
    ASSERT_RUN("run case.json --stack stack.json", 1, "no-recovery: no write succeeded");
}

static void test_a_killed_reader_excuses_no_later_hang(void)
{
    write_stack("", HELLO ANSWER_EACH(IF_AUDITOR("sleep 100")));
    write_case(CRASH("kill", "reader"));
    ASSERT_RUN("run case.json --stack stack.json", 4, "auditor: it did not answer");
}

static void test_what_the_stack_lacks_is_unsupported(void)
{
    write_stack("", HELLO "sleep 100");
    ASSERT_RUN("run case.json --stack stack.json --set workload.name=transfer", 3,
               "cannot do \"merge\"\nUNSUPPORTED");
    ASSERT_RUN("run outages --stack stack.json", 3, "has no role \"store\"\nUNSUPPORTED");
    testing_write("lacking.json", "{'extends': 'stack.json', 'lacks': ['append']}");
    ASSERT_RUN("run case.json --stack lacking.json", 3, "stack lacking lacks \"append\"");
}

TESTING_MAIN(TEST(test_a_service_that_will_not_start),
             TEST(test_one_variable_stretches_the_time_to_start),
             TEST(test_a_driver_that_prints_garbage),
             TEST(test_a_driver_that_hangs_or_dies_with_no_fault_active),
             TEST(test_a_driver_with_a_newer_protocol),
             TEST(test_a_stack_that_stays_broken_after_overlapping_crashes_does_not_recover),
             TEST(test_a_killed_reader_excuses_no_later_hang),
             TEST(test_what_the_stack_lacks_is_unsupported))
