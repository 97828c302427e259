/* When a trial counts as showing an anomaly of its case that is about a peculiar value. */
#include "dev/testing/testing.h"
#include "oracles/cause/trial.h"

static const char binary[] = "partition-binary";
static const struct case_symptom first = {CORRUPT_ROW, 1, "append:partition-binary", binary};

static struct trial trial_with(fault_set armed, const struct case_symptom *symptoms, guint count)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof *symptoms);
    return (struct trial){armed, true, g_array_append_vals(list, symptoms, count)};
}

/* The case has `first` and `symptom`, and the trial only `first`. */
static bool shows(fault_set armed, struct case_symptom symptom)
{
    struct trial original = trial_with(3, (struct case_symptom[]){first, symptom}, 2);
    struct trial trial = trial_with(armed, &first, 1);
    bool is_shown = trial_shows_bug(&trial, &original, &symptom);
    trial_clear(&original);
    trial_clear(&trial);
    return is_shown;
}

static void test_a_value_that_goes_wrong_with_no_fault_needs_none_in_any_operation(void)
{
    CU_ASSERT_TRUE(shows(0, (struct case_symptom){CORRUPT_ROW, 4, first.subject, binary}));
    CU_ASSERT_TRUE(shows(0, (struct case_symptom){CORRUPT_ROW, 4, "merge", binary}));
    CU_ASSERT_TRUE(shows(0, (struct case_symptom){MAINTENANCE_CHANGED_DATA, 4, "compact", binary}));
}

static void test_another_value_or_another_kind_is_another_bug(void)
{
    CU_ASSERT_FALSE(shows(0, (struct case_symptom){CORRUPT_ROW, 4, "append:null", "null"}));
    CU_ASSERT_FALSE(shows(0, (struct case_symptom){CORRUPT_ROW, 4, "append", NULL}));
    CU_ASSERT_FALSE(shows(0, (struct case_symptom){DUPLICATE_ROW, 4, first.subject, binary}));
}

static void test_two_faults_may_each_have_their_own_victim(void)
{
    CU_ASSERT_FALSE(shows(1, (struct case_symptom){CORRUPT_ROW, 4, first.subject, binary}));
}

TESTING_MAIN(TEST(test_a_value_that_goes_wrong_with_no_fault_needs_none_in_any_operation),
             TEST(test_another_value_or_another_kind_is_another_bug),
             TEST(test_two_faults_may_each_have_their_own_victim))
