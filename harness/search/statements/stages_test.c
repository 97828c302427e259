/* Every case that a search makes up around a subject must be a valid plan, and must have it. */
#include "base/each.h"
#include "base/names.h"
#include "dev/testing/plans.h"
#include "dev/testing/testing.h"
#include "search/cell_scenario.h"
#include "search/statements/hunted.h"
#include "search/statements/stages.h"
#include "search/subjects.h"

#include <string.h>

struct bench {
    struct plan *host;
    struct search search;
    struct request_profile append;
    GArray *subjects;
};

/* The table of the mutation suite can do everything. */
static void open_bench(struct bench *bench, const char *operations, bool has_rivals)
{
    struct error error;
    testing_write("stack.json",
                  "{'extends': '" LAKEQUAKE_SOURCE_DIR "/fixtures/mutants/statements.json',"
                  " 'own_operations': {'tidy': {'sql': 'a', 'effect': 'none'},"
                  " 'load': {'sql': 'b', 'effect': 'append'},"
                  " 'purge': {'sql': 'c', 'effect': {'kind': 'delete', 'where': ['=', 'v', 9]},"
                  "           'table': {'columns': {'v': 'long'}}, 'rows': [{'v': 9}]}}}");
    *bench = (struct bench){plans_make_on("stack.json", "{}", 1)};
    bench->search = (struct search){.stack = bench->host->stack, .seed = 1};
    if (operations)
        bench->search.operations = subjects_parse(bench->host->stack, operations, &error);
    cJSON *able = json_get(json_get(bench->host->stack->driver, "config"), "capabilities");
    json_push_once(able, "calls");
    json_push_once(able, "statement:upgrade-format");
    bench->append = (struct request_profile){
        .capabilities = able, .own_capabilities = able, .rival_capabilities = able};
    REQUIRE(bench->subjects = stages_list(&bench->search, &bench->append, has_rivals, &error),
            &error);
}

static void close_bench(struct bench *bench)
{
    if (bench->search.operations)
        g_ptr_array_unref((GPtrArray *)bench->search.operations);
    g_array_unref(bench->subjects);
    plan_free(bench->host);
}

static struct plan *make_plan(const struct bench *bench, const cJSON *scenario)
{
    struct error error;
    struct plan *plan = plan_make(
        &(struct plan_request){"test", scenario, "stack", bench->host->stack->json, 1}, &error);
    REQUIRE(plan, &error);
    return plan;
}

static const char *name_at(const cJSON *scenario, int64_t id)
{
    const cJSON *op = cJSON_GetArrayItem(json_get(scenario, "operations"), (int)id - 1);
    return json_text(op, json_get(op, "call") ? "call" : "kind");
}

static void test_every_statement_is_a_subject(void)
{
    struct bench bench;
    open_bench(&bench, NULL, false);
    ARRAY_EACH (struct request_profile, subject, bench.subjects) {
        g_autoptr(cJSON) scenario = cell_scenario_make(&bench.search, &(struct cell){subject});
        ASSERT_TEXT(name_at(scenario, subject->id), request_profile_name(subject));
        plan_free(make_plan(&bench, scenario));
    }
    CU_ASSERT(bench.subjects->len > 30);
    close_bench(&bench);
}

static void assert_cell_is_staged(const struct bench *bench, const struct cell *cell)
{
    g_autoptr(cJSON) scenario = cell_scenario_make(&bench->search, cell);
    g_autoptr(cJSON) clean = cell_scenario_make(&bench->search, &(struct cell){cell->subject});
    g_autoptr(plan_t) plan = make_plan(bench, scenario);
    const struct plan_fault *fault = &g_array_index(plan->faults, struct plan_fault, 0);
    ASSERT_TEXT(name_at(scenario, fault->from), request_profile_name(cell->subject));
    ASSERT_TEXT(name_at(scenario, fault->to), request_profile_name(cell->rival));
    for (int i = 0; i < cell->subject->id; i++)
        CU_ASSERT(cJSON_Compare(cJSON_GetArrayItem(json_get(scenario, "operations"), i),
                                cJSON_GetArrayItem(json_get(clean, "operations"), i), true));
}

static void test_a_subject_meets_its_rivals_after_the_past_of_its_clean_run(void)
{
    struct bench bench;
    struct position commit = {"commit", 1, 1};
    g_autoptr(GPtrArray) met = names_new();
    open_bench(&bench, "purge,create,drop,rename,vacuum", true);
    ARRAY_EACH (struct request_profile, subject, bench.subjects) {
        subject->sender = ROLE_WRITER;
        ARRAY_EACH (struct request_profile, rival, bench.subjects) {
            if (!cells_may_meet(subject, rival))
                continue;
            assert_cell_is_staged(&bench, &(struct cell){subject, &commit, "hold", rival});
            names_push_format(met, "%s %s", request_profile_name(subject),
                              request_profile_name(rival));
        }
    }
    for (const char *const *pair = NAMES("purge purge", "purge tidy", "purge compact",
                                         "create create", "drop create", "vacuum drop-ref");
         *pair; pair++)
        ASSERT_TEXT(names_have(met, *pair) ? "met" : *pair, "met");
    for (const char *const *pair =
             NAMES("vacuum rollback", "rename drop", "drop purge", "delete append");
         *pair; pair++)
        ASSERT_TEXT(names_have(met, *pair) ? *pair : "apart", "apart");
    close_bench(&bench);
}

/* Nobody could say what these do. */
static void test_a_sweep_has_no_cell_that_cannot_be_judged(void)
{
    struct bench bench;
    open_bench(&bench, "overwrite-partitions,repartition", true);
    for (bench.search.seed = 1; bench.search.seed <= 4; bench.search.seed++) {
        struct error error;
        g_autoptr(GArray) subjects = stages_list(&bench.search, &bench.append, true, &error);
        ARRAY_EACH (struct request_profile, subject, subjects) {
            const char *rival =
                subject->kind == OP_REPARTITION ? "overwrite-partitions" : "repartition";
            const cJSON *ops = json_get(json_get(subject->stages, rival), "operations");
            JSON_EACH (field, json_get(json_find(ops, "kind", "repartition"), "partition_by"))
                CU_ASSERT_PTR_NULL(strchr(field->valuestring, '('));
        }
    }
    CU_ASSERT_FALSE(cells_may_meet(&(struct request_profile){OP_CHANGES},
                                   &(struct request_profile){OP_REPLACE}));
    close_bench(&bench);
}

static void assert_is_hunted(const struct bench *bench, const struct request_profile *subject,
                             uint64_t seed)
{
    struct error error;
    g_autoptr(cJSON) scenario = hunted_scenario(
        &(struct swarm){&bench->search, subject, .has_subject = true}, seed, &error);
    g_autoptr(plan_t) plan = make_plan(bench, scenario);
    CU_ASSERT_PTR_NOT_NULL(json_find(json_get(scenario, "operations"),
                                     subject->call ? "call" : "kind",
                                     request_profile_name(subject)));
    JSON_EACH (fault, json_get(scenario, "faults")) {
        if (json_get(fault, "operation"))
            ASSERT_TEXT(name_at(scenario, json_int(fault, "operation")),
                        request_profile_name(subject));
    }
    if (subject->call)
        CU_ASSERT_PTR_NULL(json_first(json_get(json_get(scenario, "table"), "properties")));
}

static void test_each_hunted_case_has_its_subject_and_aims_at_it(void)
{
    struct bench bench;
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(struct position));
    g_array_append_vals(positions, &(struct position){"commit", 1, 1}, 1);
    open_bench(&bench, NULL, false);
    ARRAY_EACH (struct request_profile, listed, bench.subjects) {
        struct request_profile subject = bench.append;
        subject.kind = listed->kind;
        subject.call = listed->call;
        subject.sender = ROLE_WRITER;
        subject.positions = positions;
        for (uint64_t seed = 1; seed <= (subject.call ? 10 : 2); seed++)
            assert_is_hunted(&bench, &subject, seed);
    }
    close_bench(&bench);
}

TESTING_MAIN(TEST(test_a_sweep_has_no_cell_that_cannot_be_judged),
             TEST(test_every_statement_is_a_subject),
             TEST(test_a_subject_meets_its_rivals_after_the_past_of_its_clean_run),
             TEST(test_each_hunted_case_has_its_subject_and_aims_at_it))
