#include "base/each.h"
#include "dev/testing/plans.h"
#include "dev/testing/testing.h"
#include "search/reduce.h"
#include "search/statements/hunted.h"

#include <string.h>

enum { CASES = 300 };

/* The table of the mutation suite can do everything. */
static void test_drawn_cases_are_valid_and_have_every_kind(void)
{
    struct error error;
    g_autoptr(plan_t) host =
        plans_make_on(LAKEQUAKE_SOURCE_DIR "/fixtures/mutants/statements.json", "{}", 1);
    const cJSON *config = json_get(host->stack->driver, "config");
    json_push_once(json_get(config, "capabilities"), "statement:upgrade-format");
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(struct position));
    g_array_append_vals(positions, &(struct position){"commit", 1, 1}, 1);
    struct search search = {.stack = host->stack};
    struct request_profile profile = {.sender = ROLE_WRITER,
                                      .positions = positions,
                                      .capabilities = json_get(config, "capabilities")};
    struct swarm swarm = {&search, &profile, .is_blind = true};
    bool is_drawn[OP_KINDS] = {[OP_CALL] = true}; /* this stack has no own operations */
    for (uint64_t seed = 1; seed <= CASES; seed++) {
        g_autoptr(cJSON) scenario = hunted_scenario(&swarm, seed, &error);
        g_autoptr(cJSON) again = seed % 10 == 0 ? hunted_scenario(&swarm, seed, &error) : NULL;
        g_autoptr(plan_t) plan = plan_make(
            &(struct plan_request){"test", scenario, "stack", host->stack->json, seed}, &error);
        REQUIRE(plan, &error);
        CU_ASSERT_TRUE(!again || cJSON_Compare(scenario, again, true));
        ARRAY_EACH (struct plan_op, op, plan->ops)
            is_drawn[op->kind] = true;
    }
    for (enum op_kind kind = 0; kind < OP_KINDS; kind++)
        ASSERT_TEXT(is_drawn[kind] || !op_types[kind].statement.weight ? "" : op_name(kind), "");
}

static void test_no_partition_value_is_too_long_for_a_path(void)
{
    struct error error;
    g_autoptr(plan_t) host =
        plans_make_on(LAKEQUAKE_SOURCE_DIR "/fixtures/mutants/statements.json", "{}", 1);
    g_autoptr(cJSON) patch =
        testing_json("{'table': {'columns': {'v': 'double'}, 'partition_by': ['v']}}");
    g_autoptr(cJSON) capabilities = testing_json(
        "['statements', 'statement:append', 'statement:read', 'type:double', 'partition:double']");
    struct search search = {.stack = host->stack, .patch = patch};
    struct request_profile profile = {.sender = ROLE_WRITER, .capabilities = capabilities};
    struct swarm swarm = {&search, &profile, .is_blind = true};
    g_autoptr(GString) rows = g_string_new(NULL);
    for (uint64_t seed = 1; seed <= 40; seed++) {
        g_autoptr(cJSON) scenario = hunted_scenario(&swarm, seed, &error);
        JSON_EACH (op, json_get(scenario, "operations")) {
            JSON_EACH (row, json_get(op, "values"))
                g_string_append_printf(rows, " %s", json_text(row, "v") ? json_text(row, "v") : "");
        }
    }
    ASSERT_CONTAINS(rows->str, "e+30 ");
    CU_ASSERT_PTR_NULL(strstr(rows->str, "e+300"));
}

/* The bug needs one property, a row with 9, and a delete that tests with "<>". */
static bool shows_the_bug(void *context, const cJSON *candidate)
{
    struct error invalid;
    const struct plan *host = context;
    g_autoptr(plan_t) plan = plan_make(
        &(struct plan_request){"test", candidate, "stack", host->stack->json, 1}, &invalid);
    g_autofree char *text = cJSON_PrintUnformatted(candidate);
    return plan && strstr(text, "\"needed\"") && strstr(text, "\"v\":9") && strstr(text, "\"<>\"");
}

static void test_shrinking_drops_what_a_bug_does_not_need(void)
{
    g_autoptr(plan_t) host =
        plans_make("{'table': {'columns': {'v': 'long', 'w': 'string'}, 'partition_by': ['w'], "
                   "'properties': {'needless': '1', 'needed': '1'}},"
                   " 'operations': [{'id': 1, 'actor': 'writer-1', 'kind': 'add-column', 'column': "
                   "'x', 'type': 'int'},"
                   " {'id': 2, 'actor': 'writer-1', 'kind': 'append', 'values': [{'v': 1}, {'v': "
                   "9, 'w': 'a', 'x': 1}], 'options': {'fast': true}},"
                   " {'id': 3, 'actor': 'writer-1', 'kind': 'delete', 'where': ['or', ['=', 'key', "
                   "1], ['not', ['<>', 'v', 5]]]}]}",
                   1);
    struct reducer reducer = {plan_to_scenario(host), shows_the_bug, host};
    reduce_fully(&reducer);
    g_autoptr(cJSON) best = reducer.best;
    g_autofree char *table = cJSON_PrintUnformatted(json_get(best, "table"));
    g_autofree char *ops = cJSON_PrintUnformatted(json_get(best, "operations"));
    ASSERT_TEXT(g_strdelimit(table, "\"", '\''),
                "{'columns':{'v':'long'},'properties':{'needed':'1'}}");
    ASSERT_TEXT(g_strdelimit(ops, "\"", '\''),
                "[{'id':2,'actor':'writer-1','kind':'append','values':[{'v':9,'key':'2000001','"
                "write_id':'2000001'}]},"
                "{'id':3,'actor':'writer-1','kind':'delete','where':['<>','v',5]}]");
}

TESTING_MAIN(TEST(test_no_partition_value_is_too_long_for_a_path),
             TEST(test_drawn_cases_are_valid_and_have_every_kind),
             TEST(test_shrinking_drops_what_a_bug_does_not_need))
