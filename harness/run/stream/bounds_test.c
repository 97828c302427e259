/* The user's bounds on lag and recovery time, on scripted drivers and a fake clock. */
#include "dev/testing/scripted.h"
#include "dev/testing/testing.h"

/* A batch each 100 ms, and a checkpoint each 500. */
#define BOUNDED(keys, bounds, faults)                                                        \
    "{" keys "'workload': {'name': 'append', 'operations': 60}, 'stream': {'checkpoint_ms':" \
    " 500, 'bounds': {" bounds "}}, 'limits': {'recovery_ms': 9000}, 'faults': [" faults "]}"
#define LONG_KILL                                                                            \
    "{'family': 'crash', 'name': 'kill', 'target': 'worker', 'delay_ms': 0, 'for_ms': 5000," \
    " 'from': 20, 'to': 25}"

static void test_a_lag_over_its_bound_is_a_violation(void)
{
    g_autoptr(scripted_t) tight = SCRIPTED(BOUNDED("", "'lag_ms': 300", ""));
    g_autoptr(scripted_t) wide = SCRIPTED(BOUNDED("", "'lag_ms': 1000", ""));
    ASSERT_VERDICT(tight, "violation high-lag");
    ASSERT_VERDICT(wide, "pass");
}

static void test_the_length_of_a_fault_counts_against_neither_bound(void)
{
    g_autoptr(scripted_t) ran =
        SCRIPTED(BOUNDED("", "'lag_ms': 1000, 'recovery_ms': 2000", LONG_KILL));
    ASSERT_VERDICT(ran, "pass");
    CU_ASSERT_TRUE(scripted_number(ran, "SELECT max(at_us - end_us) / 1000 FROM sightings"
                                        " JOIN operations ON id = operation") > 4000);
    CU_ASSERT_EQUAL(ran->judgement->unverified[PROPERTY_LIVENESS], 0);
}

static void test_a_recovery_over_its_bound_is_a_violation(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(BOUNDED("", "'recovery_ms': 100", LONG_KILL));
    ASSERT_VERDICT(ran, "violation slow-recovery");
}

static void test_a_job_in_lockstep_is_held_to_no_bound(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(BOUNDED("'schedule': 'lockstep', ", "'lag_ms': 1", ""));
    ASSERT_VERDICT(ran, "pass");
}

TESTING_MAIN(TEST(test_a_lag_over_its_bound_is_a_violation),
             TEST(test_the_length_of_a_fault_counts_against_neither_bound),
             TEST(test_a_recovery_over_its_bound_is_a_violation),
             TEST(test_a_job_in_lockstep_is_held_to_no_bound))
