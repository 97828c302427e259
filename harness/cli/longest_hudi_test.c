/* Statement cases on Hudi, where each client is a Spark with a catalog of its own. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

static void test_every_client_sees_a_column_that_a_rival_added(void)
{
    testing_write(
        "case.json",
        "{'stack': 'spark-hudi-batch', 'schedule': 'lockstep', 'actors': {'writers': 2,"
        " 'readers': 1}, 'table': {'columns': {'v': 'long'}}, 'operations': ["
        "{'id': 1, 'actor': 'writer-1', 'kind': 'append', 'values': [{'key': 1, 'v': 1}]},"
        "{'id': 2, 'actor': 'reader-1', 'kind': 'read', 'waits': true},"
        "{'id': 3, 'actor': 'writer-2', 'kind': 'add-column', 'column': 'x', 'type': 'int',"
        " 'waits': true},"
        "{'id': 4, 'actor': 'writer-1', 'kind': 'merge', 'values': [{'key': 1, 'v': 9}],"
        " 'clauses': [{'when': 'matched', 'then': 'update'}], 'waits': true},"
        "{'id': 5, 'actor': 'reader-1', 'kind': 'read', 'waits': true}]}");
    ASSERT_RUN("run case.json --seed 1", 0, "PASS");
    ASSERT_RUN("run case.json --seed 1 --pin spark=4.0.5", 0, "PASS");
}

static void test_partition_columns_in_another_order_are_unsupported(void)
{
    testing_write("case.json",
                  "{'stack': 'spark-hudi-batch', 'actors': {'writers': 1, 'readers': 0},"
                  " 'table': {'columns': {'a': 'int', 'b': 'int'}, 'partition_by': ['b', 'a']},"
                  " 'operations': [{'id': 1, 'actor': 'writer-1', 'kind': 'append',"
                  " 'values': [{'a': 1, 'b': 2}]}]}");
    ASSERT_RUN("run case.json --seed 1", 3, "Partition schema fields order");
}

TESTING_MAIN(TEST(test_every_client_sees_a_column_that_a_rival_added),
             TEST(test_partition_columns_in_another_order_are_unsupported))
