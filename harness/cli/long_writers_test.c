/* Writers and catalogs that no other test runs, each on a bug that it is known to have. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

static void test_a_delete_by_spark_takes_a_row_with_null(void)
{
    ASSERT_RUN("run regressions/spark-delete-takes-null --out null", 1,
               "spark-iceberg-batch/lost-write/delete:null/any/no-fault");
}

static void test_a_commit_that_postgres_gets_twice_undoes_a_rival(void)
{
    ASSERT_RUN("run regressions/iceberg-jdbc-rolled-back-rival --out undone", 1,
               "iceberg-java-jdbc/lost-write/append/commit/apply-then-close");
}

TESTING_MAIN(TEST(test_a_delete_by_spark_takes_a_row_with_null),
             TEST(test_a_commit_that_postgres_gets_twice_undoes_a_rival))
