/* The planted bugs of fixtures/mutants, in a driver that tags its commits and in a silent one,
 * under run and hunt. A sample is tried by default. EVERY_MUTANT=1 tries all, and MUTANT=NAME one.
 */
#include "dev/testing/mutants.h"
#include "dev/testing/testing.h"

enum { RUN_STRIDE = 6, HUNT_STRIDE = 24, ODD_CASES = 8 };

/* With no handle, a write that keeps a row may as well have begun before the rival that wrote it.
 */
static const char or_a_missed_rival[] = "resurrected-row write-skew";

/* Half of a write is lost if that was acknowledged, and else torn. */
static const struct mutant mutants[] = {
    {"a-commit-vanishes-into-a-gap", "lost-write"},
    {"keyed-writes-conflict-for-ever", "no-recovery"},
    {"writes-hang-for-ever", "no-recovery"},
    {"compact-drops-a-row-that-deletes-name", "maintenance-changed-data"},
    {"delete-is-skipped", "lost-write"},
    {"read-is-stale", "stale-read"},
    {"delete-loses-to-a-rival", "lost-write", mutants_no_evidence},

    {"append-drops-a-row", "lost-write"},
    {"update-drops-a-row", "lost-write"},
    {"delete-drops-a-row", "lost-write"},
    {"merge-drops-a-row", "lost-write"},
    {"overwrite-drops-a-row", "lost-write"},
    {"append-drops-its-row", "lost-write torn-read"},
    {"update-drops-its-row", "lost-write torn-read"},
    {"merge-drops-its-row", "lost-write torn-read"},
    {"append-is-skipped", "lost-write"},
    {"update-is-skipped", "lost-write"},
    {"merge-is-skipped", "lost-write"},
    {"overwrite-is-skipped", "lost-write"},
    {"append-commits-nothing", "lost-write"},
    {"append-builds-on-an-old-version", "lost-write"},
    {"append-reports-its-parent", "lost-write", mutants_no_evidence},
    {"overwrite-commits-in-halves", "duplicate-commit", "lost-write"},
    {"a-commit-vanishes-with-no-gap", "lost-write"},
    {"an-old-version-changes", "lost-write"},
    {"append-doubles-a-row", "duplicate-row"},
    {"append-doubles-its-row", "duplicate-row"},
    {"merge-doubles-its-row", "duplicate-row"},
    {"merge-ignores-a-conflict", "duplicate-row lost-update"},
    {"append-commits-twice", "duplicate-commit", "duplicate-row"},
    {"merge-commits-twice", "duplicate-commit", mutants_no_evidence},
    {"append-revives-a-row", "resurrected-row"},
    {"update-keeps-an-old-row", "resurrected-row"},
    {"delete-keeps-an-old-row", "resurrected-row"},
    {"merge-keeps-an-old-row", "resurrected-row", or_a_missed_rival},
    {"overwrite-keeps-an-old-row", "resurrected-row", or_a_missed_rival},
    {"append-invents-a-row", "phantom-row"},
    {"read-invents-a-row", "phantom-row"},
    {"append-garbles-a-row", "corrupt-row"},
    {"append-garbles-its-row", "corrupt-row"},
    {"update-garbles-its-row", "corrupt-row"},
    {"append-changes-its-key", "corrupt-row"},
    {"update-misnames-its-predecessor", "corrupt-row"},
    {"read-garbles-a-row", "corrupt-row"},
    {"read-doubles-a-row", "duplicate-row"},
    {"read-takes-a-refused-row", "dirty-read"},
    {"read-drops-a-row", "torn-read"},
    {"read-revives-a-row", "torn-read stale-read"},
    {"read-is-empty", "torn-read", "stale-read"},
    {"read-names-the-wrong-version", "unrepeatable-read", mutants_no_evidence},
    {"time-travel-gives-the-head", "unrepeatable-read dirty-read torn-read",
     "dirty-read lost-write"},
    {"update-ignores-a-conflict", "lost-update"},
    {"the-log-forks", "forked-history"},
    {"begin-is-stale", "stale-read", mutants_no_evidence},
    {"append-is-acknowledged-early", "stale-read lost-write"},
    {"append-fails-and-commits", "failed-write-applied"},
    {"delete-fails-and-commits", "failed-write-applied"},
    {"merge-fails-and-commits", "failed-write-applied"},
    {"a-file-is-deleted", "dangling-file"},
    {"a-version-cannot-be-read", "dangling-file"},
    {"a-version-expires-unasked", "dangling-file"},
    {"compact-drops-a-row", "maintenance-changed-data"},
    {"compact-doubles-a-row", "maintenance-changed-data"},
    {"compact-garbles-a-row", "maintenance-changed-data"},
    {"compact-revives-a-row", "maintenance-changed-data"},
    {"compact-takes-a-refused-row", "maintenance-changed-data", "failed-write-applied"},
    {"compact-builds-on-an-old-version", "maintenance-changed-data"},
    {"append-fails-for-ever", "no-recovery"},
    {"merge-fails-for-ever", "no-recovery"},
    {"compact-fails-for-ever", "no-recovery"},
    {"read-fails-for-ever", "no-recovery"},
    {"merge-ignores-a-new-key", "write-skew"},
};

enum { ALWAYS_TRIED = 7 }; /* the first ones */

static const char *const oddities[] = {"none",
                                       "odd-slowness",
                                       "odd-conflicts",
                                       "odd-late-commits",
                                       "odd-lost-replies",
                                       "odd-empty-commits",
                                       "odd-idle-compactions",
                                       NULL};

static void assert_all_caught(const char *command, size_t always, size_t stride)
{
    for (size_t i = 0; i < G_N_ELEMENTS(mutants); i++) {
        for (size_t is_silent = 0; is_silent < 2; is_silent++) {
            if (mutants_is_sampled(mutants[i].name, i + is_silent * stride / 2,
                                   i < always ? 1 : stride))
                mutants_assert_caught(command, &mutants[i], is_silent);
        }
    }
}

static void test_every_mutation_has_its_expectation(void)
{
    mutants_assert_listed("mutant_server.py", mutants, G_N_ELEMENTS(mutants), oddities);
}

static void test_run_catches_each_bug(void)
{
    assert_all_caught("run " MUTANTS "suite.json --stop-on-first", ALWAYS_TRIED, RUN_STRIDE);
}

static void test_hunt_catches_each_bug(void)
{
    assert_all_caught("hunt --stack " MUTANTS "stack.json --seed 1 --cases 200 --stop-on-first", 1,
                      HUNT_STRIDE);
}

static void test_what_is_odd_and_correct_raises_no_alarm(void)
{
    g_autofree char *hunt =
        g_strdup_printf("hunt --stack " MUTANTS "stack.json --seed 1 --cases %d", ODD_CASES);
    for (size_t i = 0; oddities[i]; i++) {
        for (size_t is_silent = 0; is_silent < 2; is_silent++) {
            if (mutants_is_sampled(oddities[i], i + is_silent, 2))
                mutants_assert_no_alarm("run " MUTANTS "scenario.json --seed 1", oddities[i],
                                        is_silent);
            if (mutants_is_sampled(oddities[i], i + is_silent * 4, 7))
                mutants_assert_no_alarm(hunt, oddities[i], is_silent);
        }
    }
}

TESTING_MAIN(TEST(test_every_mutation_has_its_expectation), TEST(test_run_catches_each_bug),
             TEST(test_hunt_catches_each_bug), TEST(test_what_is_odd_and_correct_raises_no_alarm))
