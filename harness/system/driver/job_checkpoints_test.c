/* The `checkpoint` of the bundled inspectors. The cases are in
 * fixtures/tests/test_job_checkpoints.py. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

static void test_each_format_names_its_checkpoint(void)
{
    ASSERT_SHELL("PYTHONPATH=\"$SOURCE/fixtures/tests:$SOURCE/fixtures/drivers/python\" python3 -B "
                 "-m unittest test_job_checkpoints 2>&1 | tee log && "
                 "grep -q '^Ran [1-9]' log && grep -qx OK log",
                 0);
}

TESTING_MAIN(TEST(test_each_format_names_its_checkpoint))
