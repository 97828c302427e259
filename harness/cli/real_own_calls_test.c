/* The user's own Python calls, on deltalake. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

static void test_the_manuals_example_is_short_and_reaches_a_verdict(void)
{
    ASSERT_SHELL(
        "cp \"$SOURCE\"/fixtures/examples/checkpoint/* . && test $(cat repro.* | wc -l) -lt 15", 0);
    ASSERT_RUN("sweep --stack repro.json --operations my-checkpoint --seed 1 --cases 2 --jobs 1", 0,
               "covered 2 of");
}

static void write_stack(const char *body)
{
    g_autofree char *code = g_strdup_printf("def tidy(table):\n    %s\n", body);
    testing_write("tidy.py", code);
    testing_write("tidy.json", "{'extends': 'delta-rs', 'own_operations':"
                               " {'tidy': {'python': '${here}/tidy.py', 'effect': 'none'}}}");
}

static void test_a_call_that_never_works_is_an_error(void)
{
    write_stack("table.tidy()");
    ASSERT_RUN("hunt --stack tidy.json --seed 1 --jobs 1", 2,
               "own_operations.tidy does not work, with no fault and no rival: AttributeError");
    write_stack("pass");
    ASSERT_RUN("sweep --stack tidy.json --operations tidy --seed 1 --cases 1 --jobs 1", 2,
               "it sent no request to the table");
    write_stack("yield");
    ASSERT_RUN("sweep --stack tidy.json --operations tidy --seed 1 --cases 1 --jobs 1", 4,
               "must not be async or yield");
}

static void test_a_sweep_gives_an_eager_vacuum_something_to_take(void)
{
    write_stack(
        "print('tidying'); table.vacuum(0, dry_run=False, enforce_retention_duration=False)");
    ASSERT_RUN("sweep --stack tidy.json --operations tidy --seed 1 --cases 1 --jobs 1 --out eager",
               1, "dangling-file");
    ASSERT_SHELL("grep -q tidying eager/cases/*/logs/writer-1.log", 0);
}

static void test_a_call_is_held_to_its_effect_and_replayed_as_it_was(void)
{
    write_stack("table.delete()");
    testing_write(
        "case.json",
        "{'schedule': 'lockstep', 'table': {}, 'actors': {'writers': 1, 'readers': 0},"
        " 'operations': [{'id': 1, 'actor': 'writer-1', 'kind': 'append', 'values': [{}]},"
        " {'id': 2, 'actor': 'writer-1', 'kind': 'call', 'call': 'tidy'}]}");
    ASSERT_RUN("run case.json --stack tidy.json --seed 1 --out found", 1, "VIOLATION");
    write_stack("pass");
    ASSERT_RUN("replay found", 1, "VIOLATION");
    ASSERT_SHELL("XDG_STATE_HOME=$PWD/elsewhere \"$LAKEQUAKE\" replay found 2>&1 | grep -e --trust",
                 0);
}

TESTING_MAIN(TEST(test_the_manuals_example_is_short_and_reaches_a_verdict),
             TEST(test_a_call_that_never_works_is_an_error),
             TEST(test_a_sweep_gives_an_eager_vacuum_something_to_take),
             TEST(test_a_call_is_held_to_its_effect_and_replayed_as_it_was))
