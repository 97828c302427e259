/* Every case that a search makes up must be a valid plan, and must come in a useful order. */
#include "base/each.h"
#include "base/names.h"
#include "dev/testing/testing.h"
#include "model/request_faults.h"
#include "search/cell_scenario.h"
#include "search/step_cells.h"
#include "search/swarm.h"
#include "spec/stack/stack.h"

static void clear_position(void *position)
{
    cJSON_Delete(((struct position *)position)->request);
}

static void add_request(struct position *position)
{
    bool is_commit = g_str_equal(position->step, "commit");
    position->request = json_literal(
        "{'service': '%s', 'step': '%s', 'method': '%s', 'target': '/'}",
        is_commit ? "catalog" : "store", position->step, position->is_tcp ? "TCP" : "POST");
}

static GArray *make_profiles(enum role sender, int kinds)
{
    static const enum op_kind order[] = {OP_APPEND, OP_MERGE, OP_DELETE, OP_OVERWRITE, OP_COMPACT};
    static const struct position positions[] = {{"load", 1, 0, .is_tcp = true},
                                                {"data-write", 1, 1},
                                                {"data-write", 2, 2},
                                                {"commit", 1, 1}};
    GArray *profiles = g_array_new(FALSE, FALSE, sizeof(struct request_profile));
    g_array_set_clear_func(profiles, request_profile_clear);
    for (int i = 0; i < 2 * kinds; i++) {
        struct request_profile profile = {
            order[i % kinds], i / kinds, .sender = sender,
            g_array_new(FALSE, FALSE, sizeof *positions),
            testing_json("['append', 'merge', 'compact', 'expire', 'avro']")};
        g_array_append_vals(profile.positions, positions, G_N_ELEMENTS(positions));
        g_array_set_clear_func(profile.positions, clear_position);
        ARRAY_EACH (struct position, position, profile.positions)
            add_request(position);
        g_array_append_val(profiles, profile);
    }
    return profiles;
}

static struct search search_of(const char *stack)
{
    struct error error;
    g_autofree char *name = NULL;
    struct search search = {.stack = stack_parse(stack_load(stack, &name, &error)),
                            .stack_name = stack};
    REQUIRE(search.stack->json, &error);
    return search;
}

static void assert_valid(const struct search *search, cJSON *made)
{
    struct error error;
    g_autoptr(cJSON) scenario = made;
    g_autoptr(plan_t) plan =
        plan_make(&(struct plan_request){"test", scenario, "test", search->stack->json, 1}, &error);
    REQUIRE(plan, &error);
    CU_ASSERT_PTR_NULL(plan->unsupported);
}

static void test_each_cell_comes_once_and_commits_come_first(void)
{
    struct search search = search_of("pyiceberg");
    g_autoptr(cJSON) json = search.stack->json;
    g_autoptr(parsed_stack_t) stack = search.stack;
    g_autoptr(GArray) profiles = make_profiles(ROLE_WRITER, 5);
    g_autoptr(GPtrArray) faults = search_request_faults(&search);
    g_autoptr(GArray) cells = cells_list(&search, profiles);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(cJSON) early = cJSON_CreateArray();
    ARRAY_EACH (struct cell, cell, cells) {
        char *name = cell_scenario_name(&search, cell);
        CU_ASSERT_FALSE(request_fault_has(cell->fault, TRAIT_UNFAIR));
        CU_ASSERT_TRUE(cell_at >= faults->len || g_str_equal(cell->position->step, "commit"));
        if (cell_at < 120)
            json_push_text(early, name);
        if (cell_at < 120 || cell_at % 50 == 0)
            assert_valid(&search, cell_scenario_make(&search, cell));
        CU_ASSERT_TRUE(g_hash_table_add(names, name));
    }
    CU_ASSERT_TRUE(json_lists(early, "delete, apply-then-503 at commit 1, against compact"));
    CU_ASSERT_TRUE(json_lists(
        early, "merge, apply-then:catalog-unavailable-retry at commit 1, against append"));
    CU_ASSERT_TRUE(json_lists(early, "overwrite, refuse-403 at data-write 2"));
    CU_ASSERT_TRUE(g_hash_table_contains(
        names, "compact into an empty table, cut-reply at data-write 2, against merge"));
    CU_ASSERT_FALSE(g_hash_table_contains(names, "append, apply-then-reset at load 1"));
    CU_ASSERT_FALSE(g_hash_table_contains(names, "append, refuse-503 at load 1"));
    CU_ASSERT_TRUE(g_hash_table_contains(names, "append, refuse-reset at load 1"));
    CU_ASSERT_TRUE(g_hash_table_contains(names, "merge, refuse:s3-slow-down at data-write 1"));
    CU_ASSERT_FALSE(g_hash_table_contains(names, "merge, apply-then:s3-slow-down at data-write 1"));
    CU_ASSERT_FALSE(g_hash_table_contains(names, "merge, refuse:s3-slow-down at commit 1"));
    CU_ASSERT_FALSE(g_hash_table_contains(names, "merge, refuse:s3-copy-error at data-write 1"));
}

static void test_the_opening_needs_only_the_append_and_gives_each_reply_a_rival(void)
{
    struct search search = search_of("pyiceberg");
    g_autoptr(cJSON) json = search.stack->json;
    g_autoptr(parsed_stack_t) stack = search.stack;
    g_autoptr(GArray) profiles = make_profiles(ROLE_WRITER, 5);
    g_autoptr(GArray) append = make_profiles(ROLE_WRITER, 1);
    g_array_set_size(append, 1);
    g_autoptr(GArray) cells = cells_list(&search, profiles);
    g_autoptr(GArray) opening = cells_list_opening(&search, append);
    g_autoptr(cJSON) names = cJSON_CreateArray();
    ARRAY_EACH (struct cell, cell, opening) {
        g_autofree char *name = cell_scenario_name(&search, cell);
        g_autofree char *later =
            cell_scenario_name(&search, &g_array_index(cells, struct cell, cell_at));
        ASSERT_TEXT(name, later);
        json_push_text(names, name);
    }
    CU_ASSERT_TRUE(json_lists(names, "append, apply-then:gateway-504 at commit 1, against append"));
    CU_ASSERT_TRUE(json_lists(names, "append, refuse:catalog-token-expired at commit 1"));
}

static void test_the_opening_aims_at_a_catalogs_commit_to_its_database(void)
{
    struct search search = search_of("iceberg-java-postgres");
    g_autoptr(cJSON) json = search.stack->json;
    g_autoptr(parsed_stack_t) stack = search.stack;
    g_autoptr(GArray) append = make_profiles(ROLE_WRITER, 1);
    g_array_set_size(append, 1);
    struct position relayed = {STEP_DATABASE_COMMIT, 1, 1, .is_tcp = true};
    add_request(&relayed);
    g_array_append_val(g_array_index(append, struct request_profile, 0).positions, relayed);
    g_autoptr(GArray) opening = cells_list_opening(&search, append);
    g_autoptr(cJSON) names = cJSON_CreateArray();
    ARRAY_EACH (struct cell, cell, opening) {
        if (request_profile_is_commit(cell->position))
            continue;
        g_autofree char *name = cell_scenario_name(&search, cell);
        json_push_text(names, name);
        cJSON *scenario = cell_scenario_make(&search, cell);
        CU_ASSERT_TRUE(
            json_lists(json_get(json_first(json_get(scenario, "faults")), "target"), "catalog"));
        assert_valid(&search, scenario);
    }
    CU_ASSERT_TRUE(json_lists(names, "append, refuse-reset at database-commit 1"));
    CU_ASSERT_TRUE(json_lists(names, "append, hold at database-commit 1, against append"));
    CU_ASSERT_TRUE(json_lists(names, "append, apply-then-close at database-commit 1"));
}

static void test_a_servers_clients_are_rivals_and_a_job_has_none(void)
{
    for (int is_stream = 0; is_stream < 2; is_stream++) {
        struct search search = search_of(is_stream ? "flink-iceberg" : "trino-iceberg");
        g_autoptr(cJSON) json = search.stack->json;
        g_autoptr(parsed_stack_t) stack = search.stack;
        g_autoptr(GArray) profiles = make_profiles(ROLE_COMMITTER, 1);
        g_autoptr(GArray) cells = cells_list(&search, profiles);
        bool has_rivals = false;
        ARRAY_EACH (struct cell, cell, cells)
            has_rivals |= cell->rival != NULL;
        CU_ASSERT_EQUAL(has_rivals, !is_stream);
    }
}

static void test_each_kind_can_be_staged_as_subject_and_as_rival(void)
{
    struct search search = search_of("pyiceberg");
    g_autoptr(cJSON) json = search.stack->json;
    g_autoptr(parsed_stack_t) stack = search.stack;
    struct position commit = {"commit", 1, 1};
    struct request_profile append = {OP_APPEND, 0, .sender = ROLE_WRITER};
    for (enum op_kind kind = 0; kind < OP_KINDS; kind++) {
        struct request_profile own = {kind, 0, .sender = ROLE_WRITER};
        if (!op_types[kind].sweep.rank)
            continue;
        assert_valid(&search, cell_scenario_make(&search, &(struct cell){&own}));
        for (const char *const *fault = NAMES("hold", "apply-then-503");
             *fault && !op_types[kind].sweep.is_no_rival; fault++)
            assert_valid(&search, cell_scenario_make(
                                      &search, &(struct cell){&append, &commit, *fault, &own}));
    }
}

static void test_random_scenarios_are_valid_and_follow_from_their_seed(void)
{
    struct error error;
    for (int is_stream = 0; is_stream < 2; is_stream++) {
        struct search search = search_of(is_stream ? "flink-iceberg" : "pyiceberg");
        search.has_timers = true;
        g_autoptr(cJSON) json = search.stack->json;
        g_autoptr(parsed_stack_t) stack = search.stack;
        g_autoptr(GArray) profiles = make_profiles(is_stream ? ROLE_COMMITTER : ROLE_WRITER, 1);
        struct swarm swarm = {&search, (struct request_profile *)profiles->data};
        int replies = 0;
        for (uint64_t seed = 0; seed < 60; seed++) {
            g_autoptr(cJSON) scenario = swarm_scenario(&swarm, seed, &error);
            cJSON *again = swarm_scenario(&swarm, seed, &error);
            CU_ASSERT_TRUE(cJSON_Compare(scenario, again, true));
            CU_ASSERT_FALSE(json_lists(json_get(json_get(again, "workload"), "writes"), "delete"));
            CU_ASSERT_FALSE(json_is(json_get(again, "workload"), "name", "upsert"));
            CU_ASSERT_TRUE(!is_stream || json_is(json_get(again, "stream"), "file_format", "avro"));
            JSON_EACH (fault, json_get(again, "faults")) {
                struct server_reply reply = server_reply_of_fault(json, fault);
                CU_ASSERT_FALSE(json_is(fault, "name", "savepoint"));
                CU_ASSERT_TRUE(!reply.name ||
                               server_reply_is_fair(&reply, json_text(fault, "name")));
                replies += reply.name != NULL;
            }
            assert_valid(&search, again);
        }
        CU_ASSERT_TRUE(replies >= 10);
    }
}

static void test_a_hunt_of_the_fixed_table_can_have_each_kind_as_its_subject(void)
{
    struct error error;
    struct search search = search_of("pyiceberg");
    g_autoptr(cJSON) json = search.stack->json;
    g_autoptr(parsed_stack_t) stack = search.stack;
    g_autoptr(GArray) profiles = make_profiles(ROLE_WRITER, 1);
    struct request_profile *subject = (struct request_profile *)profiles->data;
    for (subject->kind = 0; subject->kind < OP_KINDS; subject->kind++) {
        for (uint64_t seed = 0; op_types[subject->kind].sweep.rank && seed < 4; seed++) {
            subject->is_tagged = true;
            cJSON *scenario = swarm_scenario(&(struct swarm){&search, subject, .has_subject = true},
                                             seed, &error);
            g_autofree char *workload = cJSON_PrintUnformatted(json_get(scenario, "workload"));
            if (!op_only_reads(subject->kind))
                ASSERT_CONTAINS(workload, op_name(subject->kind));
            assert_valid(&search, scenario);
        }
    }
}

static GArray *make_stepped_profiles(void)
{
    GArray *profiles = make_profiles(ROLE_COMMITTER, 3);
    cJSON *capabilities = ((struct request_profile *)profiles->data)->capabilities;
    for (const char *const *name =
             NAMES("upsert", "evolves", "savepoint", "abandon", "failover", "abort-checkpoint",
                   "lose-notification", "split-transaction", "unaligned");
         *name; name++)
        json_push_text(capabilities, *name);
    return profiles;
}

static void test_a_job_is_stepped_unless_it_cannot_be_or_timers_are_asked_for(void)
{
    static const struct {
        const char *stack, *patch;
        bool is_stepped;
    } searches[] = {
        {"flink-iceberg", "{}", true},
        {"spark-delta", "{}", true},
        {"connect-iceberg", "{}"},
        {"cdc-iceberg", "{}", true},
        {"flink-iceberg", "{'schedule': 'free'}"},
        {"flink-iceberg", "{'stream': {'upkeep': ['compact']}}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        struct search search = search_of(searches[i].stack);
        g_autoptr(cJSON) json = search.stack->json;
        g_autoptr(parsed_stack_t) stack = search.stack;
        g_autoptr(cJSON) patch = testing_json(searches[i].patch);
        search.patch = patch;
        CU_ASSERT_EQUAL(search_steps_job(&search), searches[i].is_stepped);
    }
}

static void test_a_sweep_in_lockstep_has_each_mishap_with_each_restart(void)
{
    struct search search = search_of("flink-iceberg");
    g_autoptr(cJSON) json = search.stack->json;
    g_autoptr(parsed_stack_t) stack = search.stack;
    g_autoptr(GArray) profiles = make_stepped_profiles();
    g_autoptr(GArray) cells = step_cells_list(&search, profiles);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ARRAY_EACH (struct cell, cell, cells) {
        CU_ASSERT_TRUE(g_hash_table_add(names, cell_scenario_name(&search, cell)));
        if (cell_at % 61 == 0 || (cell->chore && g_str_equal(cell->fault, "hold")))
            assert_valid(&search, cell_scenario_make(&search, cell));
    }
    for (const char *const *name =
             NAMES("merge by IcebergSink, two aborted checkpoints",
                   "append by FlinkSink, two pending commits, then a new job",
                   "append by FlinkSink, a split transaction, then a failover, with unaligned "
                   "checkpoints",
                   "append by FlinkSink, apply-then-503 at commit 1, then a new job",
                   "append by FlinkSink, hold at commit 1, against compact",
                   "append by FlinkSink, hold at commit 1, against add-column",
                   "append by FlinkSink, kill-after at commit 1, after a pending commit and a "
                   "failover");
         *name; name++)
        CU_ASSERT_TRUE(g_hash_table_contains(names, *name));
    for (const char *const *name =
             NAMES("append by FlinkSink, hold at commit 1, against vacuum",
                   "append by DynamicIcebergSink, hold at commit 1, against add-column");
         *name; name++)
        CU_ASSERT_FALSE(g_hash_table_contains(names, *name));
}

static void test_a_hunt_in_lockstep_draws_valid_steps_with_every_upset(void)
{
    struct error error;
    struct search search = search_of("flink-iceberg");
    g_autoptr(cJSON) json = search.stack->json;
    g_autoptr(parsed_stack_t) stack = search.stack;
    g_autoptr(GArray) profiles = make_stepped_profiles();
    struct swarm swarm = {&search, (struct request_profile *)profiles->data};
    g_autoptr(cJSON) drawn = cJSON_CreateArray();
    for (uint64_t seed = 0; seed < 100; seed++) {
        cJSON *scenario = swarm_scenario(&swarm, seed, &error);
        REQUIRE(scenario, &error);
        CU_ASSERT_TRUE(json_is(scenario, "schedule", "lockstep"));
        JSON_EACH (fault, json_get(scenario, "faults"))
            json_push_once(drawn, json_get(fault, "rival") ? "rival" : json_text(fault, "name"));
        assert_valid(&search, scenario);
    }
    for (const char *const *name =
             NAMES("abort-checkpoint", "lose-notification", "failover", "resume", "savepoint",
                   "apply-then-503", "rival", "split-transaction");
         *name; name++)
        CU_ASSERT_TRUE(json_lists(drawn, *name));
}

static void test_a_hunt_in_lockstep_draws_valid_steps_for_a_stateful_job(void)
{
    struct error error;
    struct search search = search_of("flink-iceberg");
    g_autoptr(cJSON) json = search.stack->json;
    g_autoptr(parsed_stack_t) stack = search.stack;
    json_set(
        json, "tables",
        testing_json("{'stateful': true, 'sinks': [{'name': 'out'}],"
                     " 'source': {'name': 'in', 'columns': [{'name': 'id', 'type': 'long'}]}}"));
    g_autoptr(GArray) profiles = make_profiles(ROLE_COMMITTER, 1);
    struct swarm swarm = {&search, (struct request_profile *)profiles->data};
    for (uint64_t seed = 0; seed < 20; seed++) {
        cJSON *scenario = swarm_scenario(&swarm, seed, &error);
        REQUIRE(scenario, &error);
        assert_valid(&search, scenario);
    }
}

TESTING_MAIN(TEST(test_a_job_is_stepped_unless_it_cannot_be_or_timers_are_asked_for),
             TEST(test_a_sweep_in_lockstep_has_each_mishap_with_each_restart),
             TEST(test_a_hunt_in_lockstep_draws_valid_steps_with_every_upset),
             TEST(test_a_hunt_in_lockstep_draws_valid_steps_for_a_stateful_job),
             TEST(test_a_hunt_of_the_fixed_table_can_have_each_kind_as_its_subject),
             TEST(test_the_opening_needs_only_the_append_and_gives_each_reply_a_rival),
             TEST(test_each_cell_comes_once_and_commits_come_first),
             TEST(test_the_opening_aims_at_a_catalogs_commit_to_its_database),
             TEST(test_a_servers_clients_are_rivals_and_a_job_has_none),
             TEST(test_each_kind_can_be_staged_as_subject_and_as_rival),
             TEST(test_random_scenarios_are_valid_and_follow_from_their_seed))
