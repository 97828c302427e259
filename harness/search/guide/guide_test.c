/* What a guided hunt draws, on the table of the mutation suite, which can do everything. */
#include "base/each.h"
#include "base/names.h"
#include "dev/testing/plans.h"
#include "dev/testing/testing.h"
#include "model/request_faults.h"
#include "model/statement/predicate.h"
#include "search/guide/guide.h"
#include "search/statements/hunted.h"
#include "search/statements/inventor.h"
#include "search/statements/opening.h"

#include <string.h>

struct hunt {
    struct plan *host;
    GArray *positions;
    struct search search;
    struct request_profile profile;
    struct guide guide;
    struct steering *steering; /* of the last case */
};

static void hunt_open(struct hunt *hunt, const char *corpus)
{
    struct error error;
    *hunt = (struct hunt){
        plans_make_on(LAKEQUAKE_SOURCE_DIR "/fixtures/mutants/statements.json", "{}", 1),
        g_array_new(FALSE, FALSE, sizeof(struct position))};
    g_array_append_vals(hunt->positions, &(struct position){"commit", 1, 1}, 1);
    hunt->search =
        (struct search){.stack = hunt->host->stack, .stack_name = "toy", .corpus = corpus};
    hunt->profile = (struct request_profile){
        .sender = ROLE_WRITER,
        .positions = hunt->positions,
        .capabilities = json_get(json_get(hunt->host->stack->driver, "config"), "capabilities")};
    REQUIRE(guide_open(&hunt->guide, &hunt->search, &error), &error);
}

static void hunt_close(struct hunt *hunt)
{
    guide_close(&hunt->guide);
    g_array_unref(hunt->positions);
    plan_free(hunt->host);
}

enum manner { UNGUIDED, GUIDED, MUTATED };

/* Asserts that it is valid. */
static cJSON *draw_case(struct hunt *hunt, uint64_t seed, enum manner manner)
{
    struct error error;
    hunt->steering = manner == UNGUIDED ? NULL : guide_steer(&hunt->guide, seed);
    if (manner == MUTATED)
        hunt->steering->mutates = true;
    struct swarm swarm = {&hunt->search, &hunt->profile, .steering = hunt->steering};
    cJSON *scenario = hunted_scenario(&swarm, seed, &error);
    g_autoptr(plan_t) plan = plan_make(
        &(struct plan_request){"test", scenario, "stack", hunt->host->stack->json, seed}, &error);
    REQUIRE(plan, &error);
    return scenario;
}

static void test_a_choice_takes_what_has_been_tried_least(void)
{
    struct hunt hunt;
    hunt_open(&hunt, NULL);
    g_autoptr(GString) taken = g_string_new(NULL);
    for (int round = 0; round < 4; round++) {
        struct choice choice = choice_open(guide_steer(&hunt.guide, 1), 3);
        for (const char *const *name = NAMES("a", "b", "c"); choice_wants_more(&choice); name++) {
            g_autoptr(GPtrArray) facts = names_new();
            GArray *features = features_new();
            names_add(facts, *name);
            features_cross(features, "letter", facts, 1);
            choice_offer(&choice, cJSON_CreateString(*name), features);
        }
        g_autoptr(cJSON) best = choice_close(&choice, 0);
        g_string_append(taken, best->valuestring);
    }
    ASSERT_TEXT(taken->str, "abca");
    hunt_close(&hunt);
}

static void add_forms(GPtrArray *seen, const char *kind, const cJSON *predicate)
{
    const struct predicate_type *type = predicate ? predicate_type_of(predicate) : NULL;
    if (type && type->form > PREDICATE_NEGATION) {
        g_autofree char *form = g_strjoin(" ", kind, type->name, NULL);
        names_add(seen, form);
    }
    for (const cJSON *inner = type && type->form <= PREDICATE_NEGATION ? predicate->child->next
                                                                       : NULL;
         inner; inner = inner->next)
        add_forms(seen, kind, inner);
}

/* Each kind of statement, with each test that its predicates make. */
static guint count_forms(enum manner manner)
{
    struct hunt hunt;
    hunt_open(&hunt, NULL);
    g_autoptr(GPtrArray) seen = names_new();
    for (uint64_t seed = 1; seed <= 12; seed++) {
        g_autoptr(cJSON) scenario = draw_case(&hunt, seed, manner);
        JSON_EACH (op, json_get(scenario, "operations"))
            add_forms(seen, json_text(op, "kind"), json_get(op, "where"));
    }
    hunt_close(&hunt);
    return seen->len;
}

static void test_guided_cases_have_more_forms_of_statement(void)
{
    CU_ASSERT_TRUE(count_forms(GUIDED) > count_forms(UNGUIDED));
}

static void test_most_guided_predicates_are_still_simple(void)
{
    struct hunt hunt;
    int simple = 0;
    int compound = 0;
    hunt_open(&hunt, NULL);
    for (uint64_t seed = 1; seed <= 12; seed++) {
        g_autoptr(cJSON) scenario = draw_case(&hunt, seed, GUIDED);
        JSON_EACH (op, json_get(scenario, "operations")) {
            const char *top = cJSON_GetStringValue(json_first(json_get(op, "where")));
            if (top)
                ++*(names_find(NAMES("and", "or"), top) >= 0 ? &compound : &simple);
        }
    }
    hunt_close(&hunt);
    CU_ASSERT_TRUE(simple > compound);
}

/* Only the merge is steered, so its first candidate is the unguided one. NULL if it does not fit
 * the table. */
static cJSON *draw_merge(struct hunt *hunt, uint64_t seed, enum manner manner)
{
    struct error error;
    struct swarm swarm = {&hunt->search, &hunt->profile};
    struct draw draw = {&swarm, random_open(seed, "merge", 0)};
    struct inventor inventor = {&draw};
    REQUIRE(inventor_open(&inventor, NULL, &error), &error);
    inventor_add(&inventor, OP_APPEND, "writer-1");
    swarm.steering = manner == GUIDED ? guide_steer(&hunt->guide, seed) : NULL;
    cJSON *merge = cJSON_Duplicate(inventor_add(&inventor, OP_MERGE, "writer-1"), true);
    inventor_close(&inventor);
    return merge;
}

static void test_a_guided_merge_joins_on_the_key_as_often_as_drawn(void)
{
    struct hunt hunt;
    int wider = 0;
    hunt_open(&hunt, NULL);
    for (uint64_t seed = 1; seed <= 30; seed++) {
        g_autoptr(cJSON) drawn = draw_merge(&hunt, seed, UNGUIDED);
        g_autoptr(cJSON) chosen = draw_merge(&hunt, seed, GUIDED);
        if (drawn && chosen)
            CU_ASSERT_EQUAL(!json_get(chosen, "on"), !json_get(drawn, "on"));
        wider += json_get(chosen, "on") != NULL;
    }
    hunt_close(&hunt);
    CU_ASSERT_TRUE(wider > 0);
}

static void test_a_mutant_has_its_parents_opening_and_goes_on_otherwise(void)
{
    struct hunt hunt;
    int mutants = 0;
    hunt_open(&hunt, NULL);
    for (uint64_t seed = 1; seed <= 6; seed++) {
        g_autoptr(cJSON) parent = draw_case(&hunt, seed, GUIDED);
        if (!hunt.steering->opening)
            continue;
        corpus_keep(hunt.guide.corpus.openings, opening_cut(hunt.steering->opening, 5), 1);
        g_autoptr(cJSON) mutant = draw_case(&hunt, seed + 100, MUTATED);
        const cJSON *ops[] = {json_get(parent, "operations"), json_get(mutant, "operations")};
        for (int i = 0; i < 5; i++)
            CU_ASSERT_TRUE(
                cJSON_Compare(cJSON_GetArrayItem(ops[0], i), cJSON_GetArrayItem(ops[1], i), true));
        CU_ASSERT_TRUE(cJSON_Compare(json_get(json_get(parent, "table"), "columns"),
                                     json_get(json_get(mutant, "table"), "columns"), true));
        CU_ASSERT_FALSE(cJSON_Compare(ops[0], ops[1], true));
        CU_ASSERT_PTR_NULL(json_first(hunt.guide.corpus.openings));
        mutants++;
    }
    CU_ASSERT_TRUE(mutants > 0);
    hunt_close(&hunt);
}

/* In the faults of 60 cases that have rivals. */
static int count_faults(struct hunt *hunt, bool (*counts)(const char *name))
{
    struct error error;
    int count = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        struct swarm swarm = {&hunt->search, &hunt->profile,
                              .steering = guide_steer(&hunt->guide, seed)};
        g_autoptr(cJSON) scenario = swarm_scenario(&swarm, seed, &error);
        JSON_EACH (fault, json_get(scenario, "faults"))
            count += counts(json_text(fault, "name"));
    }
    return count;
}

static bool is_cut_reply(const char *name)
{
    return g_str_equal(name, "cut-reply");
}

static bool hides_a_commit(const char *name)
{
    return request_fault_find(name) && g_str_equal(request_fault_effect(name), EFFECT_APPLIED);
}

static void test_a_kept_fault_comes_back_while_it_has_energy(void)
{
    struct hunt hunt;
    hunt_open(&hunt, NULL);
    cJSON *kept = hunt.guide.corpus.faults;
    corpus_keep(kept, testing_json("{'name': 'cut-reply', 'step': 'commit'}"), 15);
    corpus_keep(kept, testing_json("{'name': 'apply-then', 'step': 'commit', 'reply': 'gone'}"), 1);
    corpus_keep(kept, testing_json("{'name': 'cut-reply', 'step': 'gone'}"), 1);
    CU_ASSERT_TRUE(count_faults(&hunt, is_cut_reply) >= 15);
    CU_ASSERT_PTR_NULL(json_first(kept));
    CU_ASSERT_TRUE(count_faults(&hunt, is_cut_reply) < 8);
    hunt_close(&hunt);
}

static void test_a_fault_that_keeps_showing_a_known_cause_gets_rare(void)
{
    struct hunt hunt;
    hunt_open(&hunt, NULL);
    int before = count_faults(&hunt, hides_a_commit);
    json_set_int(hunt.guide.corpus.repeats, "toy/commit/" EFFECT_APPLIED "/committed-again", 100);
    CU_ASSERT_TRUE(count_faults(&hunt, hides_a_commit) < before / 2);
    hunt_close(&hunt);
}

static GArray *features_of(const char *const *names)
{
    g_autoptr(GPtrArray) facts = names_new();
    GArray *features = features_new();
    for (; *names; names++)
        names_add(facts, *names);
    features_cross(features, "table", facts, 2);
    return features;
}

static void test_a_refusal_is_blamed_on_what_has_never_worked(void)
{
    g_autofree struct novelty *novelty = g_new0(struct novelty, 1);
    g_autoptr(GArray) refused = features_of(NAMES("mapped", "sorted"));
    g_autoptr(GArray) mapped = features_of(NAMES("mapped"));
    g_autoptr(GArray) sorted = features_of(NAMES("sorted"));
    novelty_note_answer(novelty, sorted, true);
    novelty_note_answer(novelty, refused, false);
    CU_ASSERT_TRUE(novelty_odds(novelty, sorted) == 1);
    CU_ASSERT_TRUE(novelty_odds(novelty, mapped) < 1);
}

static void test_a_new_fact_weighs_more_than_new_pairs_of_old_ones(void)
{
    g_autofree struct novelty *novelty = g_new0(struct novelty, 1);
    for (const char *const *name = NAMES("a", "b", "c", "d"); *name; name++) {
        g_autoptr(GArray) alone = features_of(NAMES(*name));
        novelty_use_up(novelty, alone, 9);
    }
    g_autoptr(GArray) mixed = features_of(NAMES("a", "b", "c", "d"));
    g_autoptr(GArray) fresh = features_of(NAMES("e"));
    CU_ASSERT_TRUE(novelty_of(novelty, fresh) > novelty_of(novelty, mixed));
}

static void test_a_failed_statement_has_tried_nothing_unless_it_is_always_refused(void)
{
    g_autofree struct novelty *novelty = g_new0(struct novelty, 1);
    g_autoptr(GArray) features = features_of(NAMES("mapped"));
    for (int round = 0; round < 4; round++) {
        CU_ASSERT_TRUE(novelty_has_untried(novelty, features));
        novelty_use_up(novelty, features, 1);
        novelty_give_back(novelty, features);
        novelty_note_answer(novelty, features, false);
    }
    CU_ASSERT_FALSE(novelty_has_untried(novelty, features));
}

/* In the cases after the first few, each of whose merges is refused if `refuses`. */
static int count_merges(bool refuses)
{
    struct hunt hunt;
    int count = 0;
    hunt_open(&hunt, NULL);
    for (uint64_t seed = 1; seed <= 16; seed++) {
        g_autoptr(cJSON) scenario = draw_case(&hunt, seed, GUIDED);
        JSON_EACH (op, json_get(scenario, "operations")) {
            const GArray *features =
                g_hash_table_lookup(hunt.steering->statements, GINT_TO_POINTER(json_int(op, "id")));
            bool is_merge = json_is(op, "kind", "merge");
            count += is_merge && seed > 6;
            if (features && is_merge && refuses)
                novelty_note_answer(hunt.guide.corpus.novelty, features, false);
        }
    }
    hunt_close(&hunt);
    return count;
}

static void test_refused_statements_do_not_end_their_kind(void)
{
    CU_ASSERT_TRUE(count_merges(true) > count_merges(false) / 2);
}

static int count_statement_faults(struct hunt *hunt, enum manner manner)
{
    int count = 0;
    for (uint64_t seed = 1; seed <= 8; seed++) {
        g_autoptr(cJSON) scenario = draw_case(hunt, seed, manner);
        count += cJSON_GetArraySize(json_get(scenario, "faults"));
    }
    return count;
}

static void test_a_case_takes_further_faults_only_while_some_are_untried(void)
{
    struct hunt hunt;
    hunt_open(&hunt, NULL);
    int at_first = count_statement_faults(&hunt, GUIDED);
    memset(hunt.guide.corpus.novelty->counts, 1, NOVELTY_SLOTS);
    CU_ASSERT_TRUE(count_statement_faults(&hunt, GUIDED) < at_first);
    CU_ASSERT_TRUE(count_statement_faults(&hunt, UNGUIDED) < at_first);
    hunt_close(&hunt);
}

static void test_a_stored_corpus_steers_only_the_same_hunt(void)
{
    struct error error;
    struct hunt hunt;
    hunt_open(&hunt, "kept");
    g_autoptr(cJSON) first = draw_case(&hunt, 1, GUIDED);
    REQUIRE(guide_finish(&hunt.guide, &error), &error);
    hunt_close(&hunt);

    hunt_open(&hunt, "kept");
    g_autoptr(cJSON) second = draw_case(&hunt, 1, GUIDED);
    CU_ASSERT_FALSE(cJSON_Compare(first, second, true));
    guide_close(&hunt.guide);
    hunt.search.stack_name = "another";
    REQUIRE(guide_open(&hunt.guide, &hunt.search, &error), &error);
    g_autoptr(cJSON) other = draw_case(&hunt, 1, GUIDED);
    CU_ASSERT_TRUE(cJSON_Compare(first, other, true));
    hunt_close(&hunt);
}

TESTING_MAIN(TEST(test_a_guided_merge_joins_on_the_key_as_often_as_drawn),
             TEST(test_a_choice_takes_what_has_been_tried_least),
             TEST(test_guided_cases_have_more_forms_of_statement),
             TEST(test_most_guided_predicates_are_still_simple),
             TEST(test_a_mutant_has_its_parents_opening_and_goes_on_otherwise),
             TEST(test_a_kept_fault_comes_back_while_it_has_energy),
             TEST(test_a_fault_that_keeps_showing_a_known_cause_gets_rare),
             TEST(test_a_refusal_is_blamed_on_what_has_never_worked),
             TEST(test_a_new_fact_weighs_more_than_new_pairs_of_old_ones),
             TEST(test_a_failed_statement_has_tried_nothing_unless_it_is_always_refused),
             TEST(test_refused_statements_do_not_end_their_kind),
             TEST(test_a_case_takes_further_faults_only_while_some_are_untried),
             TEST(test_a_stored_corpus_steers_only_the_same_hunt))
