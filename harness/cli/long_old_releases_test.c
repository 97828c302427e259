/* The Python drivers on the oldest releases that they support. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#define OLDEST_DELTALAKE "--stack delta-rs --pin deltalake=0.25.1"

static void test_oldest_pyiceberg_names_only_what_it_has(void)
{
    ASSERT_RUN("driver-test --stack pyiceberg --pin pyiceberg=0.7.0", 0, "skipped  merge");
    ASSERT_RUN("run smoke --pin pyiceberg=0.7.0", 3, "cannot do \"merge\"");
    ASSERT_RUN("run smoke --pin pyiceberg=0.6.1", 2, "PyIceberg has no line for");
}

/* Its upsert takes no snapshot properties, and must still be one commit in the log. */
static void test_first_upsert_of_pyiceberg(void)
{
    ASSERT_RUN("driver-test --stack pyiceberg --pin pyiceberg=0.9.0", 0, "ok       merge");
}

static void test_oldest_deltalake_names_only_what_it_has(void)
{
    ASSERT_RUN("driver-test " OLDEST_DELTALAKE, 0, "ok       shapes");
    ASSERT_RUN("run upkeep/vacuum " OLDEST_DELTALAKE, 3, "cannot do \"vacuum\"");
}

static void test_a_table_that_an_older_deltalake_refuses_is_unsupported(void)
{
    testing_write("mapped.json",
                  "{'table': {'properties': {'delta.columnMapping.mode': 'name'}},"
                  " 'operations': [{'id': 1, 'actor': 'reader-1', 'kind': 'read'}]}");
    ASSERT_RUN("run mapped.json --stack delta-rs --pin deltalake=1.6.0", 3,
               "the table cannot be created");
}

TESTING_MAIN(TEST(test_a_table_that_an_older_deltalake_refuses_is_unsupported),
             TEST(test_oldest_pyiceberg_names_only_what_it_has),
             TEST(test_first_upsert_of_pyiceberg),
             TEST(test_oldest_deltalake_names_only_what_it_has))
