/* The statement oracle on seeded histories, beside a checker that tries every order and base. Set
 * PROPERTY_SCALE to run that many times as many. */
#include "base/random.h"
#include "dev/testing/brute_case.h"
#include "dev/testing/testing.h"
#include "dev/testing/toy_case_record.h"

enum { CORRECT_HISTORIES = 200, PLANTS_OF_A_KIND = 12, CHANGED_HISTORIES = 200 };

static int scaled(int count)
{
    const char *scale = g_getenv("PROPERTY_SCALE");
    return count * (scale ? (int)g_ascii_strtoll(scale, NULL, 10) : 1);
}

/* Ends the test, which leaves that history in the folder "notation". */
static void expect(bool ok, const char *what, const struct toy_case *toy, int seed,
                   const char *reported)
{
    CU_ASSERT_TRUE(ok);
    if (ok)
        return;
    printf("\nseed %d; the oracles report \"%s\"; ", seed, reported);
    toy_case_print(toy);
    testing_abandon(what, __FILE__, __LINE__);
}

static void test_a_correct_model_passes(void)
{
    struct toy_case toy;
    int late_commits = 0;
    for (int seed = 0; seed < scaled(CORRECT_HISTORIES); seed++) {
        toy_case_make(&toy, seed, TOY_NO_BUG);
        g_autofree char *reported = toy_case_judge(&toy);
        expect(!*reported, "a false alarm", &toy, seed, reported);
        expect(brute_case_explains(&toy, BRUTE_STRICT), "no order explains it", &toy, seed, "");
        const struct toy_call *last = &toy.calls[toy.commits[toy.commit_count - 1].author];
        late_commits += last->outcome == OUTCOME_UNKNOWN;
    }
    CU_ASSERT_TRUE(late_commits > CORRECT_HISTORIES / 10);
}

/* Where there are several kinds, the history decides. A filtered read that is stale may fit an old
 * version by chance, so it is called stale only if it names that version. */
static const struct {
    const char *name, *kinds;
} bugs[TOY_BUGS] = {
#define BUG(name, kinds) [TOY_##name] = {#name, kinds}
    BUG(WRITE_IS_SKIPPED, "lost-write"),
    BUG(WRITE_TAKES_A_BYSTANDER, "lost-write"),
    BUG(WRITE_MISSES_A_MATCH, "resurrected-row"),
    BUG(WRITE_GARBLES_A_ROW, "corrupt-row"),
    BUG(WRITE_REVIVES_A_ROW, "resurrected-row duplicate-row"),
    BUG(WRITE_DOUBLES_A_ROW, "duplicate-row"),
    BUG(WRITE_COMMITS_TWICE, "duplicate-commit"),
    BUG(FAILED_WRITE_COMMITS, "failed-write-applied"),
    BUG(TRANSACTION_IS_FORGOTTEN, "duplicate-commit"),
    BUG(UPDATE_IGNORES_A_RIVAL, "lost-update duplicate-row resurrected-row"),
    BUG(RECOMPUTE_IGNORES_A_RIVAL, "lost-update"),
    BUG(NEW_MATCH_IS_MISSED, "write-skew"),
    BUG(COMPACTION_DROPS_A_ROW, "maintenance-changed-data"),
    BUG(HANDLE_IS_STALE, "stale-read engines-disagree"),
    BUG(READ_IS_STALE, "stale-read engines-disagree"),
    BUG(READ_MISSES_A_ROW, "engines-disagree"),
    BUG(READ_TAKES_A_FAILED_ROW, "engines-disagree"),
#undef BUG
};

static bool names_one_of(const char *reported, const char *kinds)
{
    g_auto(GStrv) wanted = g_strsplit(kinds, " ", -1);
    for (char **kind = wanted; *kind; kind++) {
        if (strstr(reported, *kind))
            return true;
    }
    return false;
}

/* Many a bug leaves a history that a correct table could have left too. An untagged commit that is
 * wrong may be blamed on another write, and so get another name. */
static void test_each_planted_bug_is_caught_and_named(void)
{
    struct toy_case toy;
    for (int bug = 1; bug < TOY_BUGS; bug++) {
        for (int seed = 0, made = 0; made < scaled(PLANTS_OF_A_KIND); seed++) {
            if (!toy_case_make(&toy, seed, bug) || brute_case_explains(&toy, BRUTE_LENIENT))
                continue;
            made++;
            g_autofree char *reported = toy_case_judge(&toy);
            expect(toy.tags_commits ? names_one_of(reported, bugs[bug].kinds) : *reported,
                   bugs[bug].name, &toy, seed, reported);
        }
    }
}

/* What comes of such a change is not known beforehand, and is often legal. */
static void change_blindly(struct toy_case *toy, int seed)
{
    struct random random = random_open(seed, "change", 0);
    struct toy_call *call = &toy->calls[random_below(&random, TOY_CASE_OPS)];
    struct toy_statement *statement = &call->statement;
    if (statement->kind == OP_READ) {
        call->version = (int)random_below(&random, call->version + 1);
        call->saw = toy_statement_matches(statement, &toy->commits[call->version].table);
    } else if (statement->kind == OP_RECOMPUTE || random_chance(&random, 50)) {
        call->outcome = (call->outcome + 1 + random_below(&random, 2)) % 3;
    } else {
        statement->test = (statement->test + 1 + random_below(&random, TOY_TESTS - 1)) % TOY_TESTS;
    }
}

static void test_the_verdicts_are_those_of_brute_force(void)
{
    struct toy_case toy;
    int refused = 0;
    int count = scaled(CHANGED_HISTORIES);
    for (int seed = 0; seed < count; seed++) {
        if (seed % 3 == 0 || !toy_case_make(&toy, seed, 1 + seed % (TOY_BUGS - 1))) {
            toy_case_make(&toy, seed, TOY_NO_BUG);
            change_blindly(&toy, seed);
        }
        g_autofree char *reported = toy_case_judge(&toy);
        expect(*reported ? !brute_case_explains(&toy, BRUTE_STRICT)
                         : brute_case_explains(&toy, BRUTE_LENIENT),
               *reported ? "a false alarm" : "a miss", &toy, seed, reported);
        refused += *reported != '\0';
    }
    CU_ASSERT_TRUE(refused > count / 5 && refused < count * 4 / 5);
}

TESTING_MAIN(TEST(test_a_correct_model_passes), TEST(test_each_planted_bug_is_caught_and_named),
             TEST(test_the_verdicts_are_those_of_brute_force))
