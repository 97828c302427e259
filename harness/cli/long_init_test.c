/* "lakequake init" with Flink's own planner. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#define EXAMPLES LAKEQUAKE_SOURCE_DIR "/fixtures/examples/sql"

static void test_what_it_cannot_take_is_refused_by_line(void)
{
    ASSERT_SHELL("sed -e \"s/'debezium-json'/'canal-json'/\" -e 's/COUNT(\\*)/COUNT(cuont)/' -e"
                 " \"2a CREATE FUNCTION f AS 'F';\" -e 's/$/\\r/' '" EXAMPLES
                 "/payments.sql' >bad.sql",
                 0);
    ASSERT_SHELL("! '" LAKEQUAKE_PROGRAM "' init bad.sql --out bad 2>said && test -z \"$(ls bad)\"",
                 0);
    g_autofree char *said = testing_read("said");
    ASSERT_CONTAINS(said, "bad.sql:3: init takes SET");
    ASSERT_CONTAINS(said, "bad.sql:48: 'format' = 'canal-json': the format must be");
    ASSERT_CONTAINS(said, "bad.sql:93: Flink refuses this: Column 'cuont' not found");
}

static void test_it_finds_what_differs_between_runs_and_what_may_be_null(void)
{
    ASSERT_RUN("init '" LAKEQUAKE_SOURCE_DIR "/fixtures/tests/volatile.sql' --out learnt", 0,
               "${...} is taken as it stands");
    ASSERT_SHELL("jq -c '.tables | .pools, .sources[0].values.page[2:],"
                 " [.sources[0].columns[] | select(.required).name],"
                 " (.sinks[] | [.name, .unchecked, .volatile])' learnt/stack.json >facts",
                 0);
    g_autofree char *facts = testing_read("facts");
    ASSERT_TEXT(g_strdelimit(facts, "\"", '\''),
                "[['hits.visitor']]\n[null]\n['id']\n"
                "['stamped',['dt','tag','topic'],null]\n['hourly',null,true]\n"
                "['firsts',null,null]\n['visitors',null,null]\n['pages',null,null]\n");
}

TESTING_MAIN(TEST(test_what_it_cannot_take_is_refused_by_line),
             TEST(test_it_finds_what_differs_between_runs_and_what_may_be_null))
