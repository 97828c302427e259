#include "dev/testing/notation.h"
#include "dev/testing/testing.h"

#define SEEDED "a: append 1 2 -> ok @1; ids +1=10/f +2=11/f in 1;"
#define CLAIMED "claimed row-lineage;" SEEDED

static void test_a_row_that_stays_in_its_file_keeps_its_id(void)
{
    ASSERT_ANOMALY(SEEDED "a: append 3 -> ok @2; ids +3=12/g -1=10/f +1=13/f in 2",
                   "changed-row-id");
}

static void test_a_copied_row_keeps_its_id_where_that_is_claimed(void)
{
#define COMPACTED "m: compact -> ok @2; ids -1=10/f +1=12/g -2=11/f +2=11/g in 2"
    ASSERT_ANOMALY(CLAIMED COMPACTED, "changed-row-id");
    ASSERT_LEGAL(SEEDED COMPACTED);
    ASSERT_ANOMALY(CLAIMED "a: delete 2 -> ok @2; ids -1=10/f +1=12/g -2=11/f in 2",
                   "changed-row-id");
}

static void test_an_update_keeps_the_id_and_an_overwrite_need_not(void)
{
    ASSERT_ANOMALY(CLAIMED "a: update 1.1 -> ok @2; ids -1=10/f +1.1=12/g in 2", "changed-row-id");
    ASSERT_LEGAL(CLAIMED "a: update 1.1 -> ok @2; ids -1=10/f +1.1=10/g in 2");
    ASSERT_LEGAL(CLAIMED "a: overwrite 1..1 1.1 -> ok @2; ids -1=10/f +1.1=12/g in 2");
}

static void test_a_change_across_an_unlisted_version_blames_nobody(void)
{
    ASSERT_LEGAL(CLAIMED "a: overwrite 1..1 1.1 -> ok @2; a: update 1.2 -> ok @3;"
                         "ids -1=10/f +1.2=12/h in 3");
}

static void test_an_id_is_free_only_once_its_row_is_gone(void)
{
    ASSERT_LEGAL(SEEDED "a: delete 1 -> ok @2; ids -1=10/f in 2;"
                        "a: rollback version 1 -> ok @3; ids +1=10/f in 3");
    ASSERT_ANOMALY(SEEDED "a: append 3 -> ok @2; ids +3=12/g in 2;"
                          "a: append 4 -> ok @3; ids +4=10/h in 3",
                   "duplicate-row-id");
}

TESTING_MAIN(TEST(test_a_row_that_stays_in_its_file_keeps_its_id),
             TEST(test_a_copied_row_keeps_its_id_where_that_is_claimed),
             TEST(test_an_update_keeps_the_id_and_an_overwrite_need_not),
             TEST(test_a_change_across_an_unlisted_version_blames_nobody),
             TEST(test_an_id_is_free_only_once_its_row_is_gone))
