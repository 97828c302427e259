/* The planted bugs of the table for statement cases, each under a hunt that is told nothing of it.
 * Those that a few cases find are tried by default. EVERY_MUTANT=1 tries all, and MUTANT=NAME one.
 */
#include "dev/testing/mutants.h"
#include "dev/testing/testing.h"

#define HUNT(stack) "hunt --stack " MUTANTS stack " --set 'table={}' --seed 1"

/* A wrong predicate takes or leaves rows in a delete, changes them in an update, and gives a wrong
 * answer in a read. A wrong value shows in a scan or in a filter. */
static const char wrong_match[] = "lost-write resurrected-row corrupt-row engines-disagree";
static const char wrong_merge[] =
    "lost-write resurrected-row corrupt-row duplicate-row phantom-row engines-disagree";
static const char wrong_value[] = "corrupt-row engines-disagree";
static const char wrong_rewrite[] =
    "maintenance-changed-data resurrected-row lost-write corrupt-row";
static const char wrong_columns[] = "unrepeatable-read lost-write corrupt-row";
static const char wrong_column_values[] = "maintenance-changed-data corrupt-row engines-disagree";
static const char lost_version[] = "dangling-file";

static const struct mutant mutants[] = {
    {"null-differs-from-every-value", wrong_match},
    {"upsert-skips-a-change-of-null", wrong_merge},
    {"min-ignores-the-filter", "engines-disagree"},
    {"checkpoint-loses-a-file", wrong_rewrite},
    {"nulls-in-a-list-are-dropped", wrong_value},
    {"expiry-ignores-the-age", lost_version},

    {"nan-is-unordered", wrong_match},
    {"not-of-unknown-is-true", wrong_match},
    {"delete-takes-unknown-rows", "lost-write"},
    {"prefix-is-a-like-pattern", wrong_match},
    {"longs-compare-as-doubles", wrong_match},
    {"nanoseconds-compare-as-microseconds", wrong_match},
    {"field-of-a-null-struct-is-not-null", wrong_match},
    {"truncated-upper-bound-is-not-raised", wrong_match},
    {"statistics-omit-nan", wrong_match},
    {"whole-file-matches-despite-nulls", wrong_match},
    {"numeric-bounds-are-sorted-as-text", wrong_match},
    {"update-keeps-old-statistics", wrong_match},
    {"old-files-have-no-nulls-in-a-new-column", wrong_match},
    {"partition-at-the-bound-is-skipped", wrong_match},
    {"buckets-are-pruned-by-range", wrong_match},
    {"truncated-partition-is-compared-whole", wrong_match},
    {"old-files-are-pruned-by-the-new-partitioning", wrong_match},
    {"widened-column-loses-its-statistics", wrong_match},

    {"count-includes-deleted-rows", "engines-disagree"},
    {"max-comes-from-truncated-bounds", "engines-disagree"},
    {"count-of-a-column-includes-nulls", "engines-disagree"},
    {"sum-of-nothing-is-zero", "engines-disagree"},

    {"update-to-null-is-skipped", "corrupt-row lost-write"},
    {"add-takes-null-for-zero", wrong_value},
    {"last-merge-clause-wins", wrong_merge},
    {"repeated-source-key-doubles-the-row", "duplicate-row"},
    {"merge-joins-on-its-first-column", wrong_merge},
    {"merge-drops-rows-outside-its-condition", wrong_merge},
    {"merge-skips-files-with-no-match", wrong_merge},
    {"null-partition-is-not-overwritten", "resurrected-row"},
    {"partitions-are-overwritten-by-their-first-field", "lost-write"},

    {"null-struct-becomes-a-struct-of-nulls", wrong_value},
    {"empty-collection-becomes-null", wrong_value},
    {"nanoseconds-are-cut", wrong_value},
    {"empty-partition-value-becomes-null", wrong_value},
    {"partition-value-is-unescaped-twice", wrong_value},

    {"filtered-compaction-loses-partition-values", wrong_rewrite},
    {"filtered-compaction-keeps-only-matches", wrong_rewrite},
    {"sorting-drops-nulls", wrong_rewrite},
    {"manifest-rewrite-forgets-deletes", wrong_rewrite},
    {"delete-rewrite-keeps-one-delete", wrong_rewrite},
    {"removal-beats-readding", wrong_rewrite},
    {"checkpoint-forgets-transactions", "duplicate-commit"},

    {"dropped-column-comes-back", wrong_column_values},
    {"renamed-column-loses-its-values", wrong_column_values},
    {"renaming-widens-the-column", "corrupt-row"},
    {"repartitioning-keeps-old-fields", "lost-write"},
    {"write-undoes-a-schema-change", wrong_columns},
    {"rollback-restores-columns", wrong_columns},
    {"rollback-keeps-later-deletes", "lost-write"},

    {"recompute-misses-a-rival", "lost-update lost-write", mutants_no_evidence},
    {"update-ignores-a-rival", "lost-update resurrected-row duplicate-row write-skew"},
    {"merge-misses-a-rivals-insert", "write-skew"},
    {"compaction-ignores-a-rival", wrong_rewrite},
    {"transaction-ignores-a-rival", "duplicate-commit"},
    {"schema-change-drops-a-rivals-rows", wrong_rewrite},
    {"conflict-is-reported-after-the-commit", "failed-write-applied"},

    {"create-overwrites", "lost-write"},
    {"create-finds-the-dropped-rows", "phantom-row resurrected-row"},
    {"write-revives-a-dropped-table", "phantom-row resurrected-row lost-write"},
    {"rename-loses-a-rivals-commit", wrong_rewrite},

    {"branch-write-reaches-main", "phantom-row lost-write"},
    {"branch-write-starts-from-main", wrong_merge},
    {"tag-follows-the-head", wrong_merge},
    {"rollback-drops-newer-refs", lost_version},

    {"expiry-ignores-keep", lost_version},
    {"expiry-drops-young-refs", lost_version},
    {"vacuum-goes-by-the-age-of-files", lost_version},
    {"vacuum-takes-the-files-of-refs", lost_version},
    {"log-clean-up-ignores-the-retention", lost_version},
};

enum { ALWAYS_TRIED = 6 }; /* the first ones, every other one with the silent driver */

static const char *const oddities[] = {"odd-in-every-answer",
                                       "odd-in-every-habit",
                                       "none",
                                       "odd-acts-on-the-parent",
                                       "odd-first-source-wins",
                                       "odd-last-source-wins",
                                       "odd-needless-conflicts",
                                       "odd-no-idle-commits",
                                       "odd-clean-ups-commit",
                                       "odd-snapshots",
                                       NULL};

static bool is_tried(const char *name, bool by_default)
{
    return mutants_is_sampled(name, !by_default, 2);
}

static void test_every_mutation_has_its_expectation(void)
{
    mutants_assert_listed("statement_server.py", mutants, G_N_ELEMENTS(mutants), oddities);
}

static void test_hunt_catches_each_bug(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(mutants); i++) {
        for (size_t is_silent = 0; is_silent < 2; is_silent++) {
            if (is_tried(mutants[i].name, i < ALWAYS_TRIED && i % 2 == is_silent))
                mutants_assert_caught(
                    HUNT("statements.json") " --cases 2000 --budget 1800s --stop-on-first",
                    &mutants[i], is_silent);
        }
    }
}

static void test_what_is_odd_and_correct_raises_no_alarm(void)
{
    for (size_t i = 0; oddities[i]; i++) {
        g_autofree char *hunt = g_strdup_printf(
            "%s --cases %d", i == 0 ? HUNT("statements-odd.json") : HUNT("statements.json"),
            g_getenv("EVERY_MUTANT") || g_getenv("MUTANT") ? 100 : 8);
        for (size_t is_silent = 0; is_silent < 2; is_silent++) {
            if (is_tried(oddities[i], i == is_silent))
                mutants_assert_no_alarm(hunt, oddities[i], is_silent);
        }
    }
}

TESTING_MAIN(TEST(test_every_mutation_has_its_expectation), TEST(test_hunt_catches_each_bug),
             TEST(test_what_is_odd_and_correct_raises_no_alarm))
