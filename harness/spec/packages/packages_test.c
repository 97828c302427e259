/* Version lines, pins, and the folders of the cache that a set of packages needs. */
#include "base/each.h"
#include "base/names.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"
#include "spec/cache/cache.h"
#include "spec/cache/versions.h"
#include "spec/packages/lines.h"
#include "spec/packages/packages.h"
#include "spec/plan/plan.h"
#include "spec/stack/stack.h"

static const char engine[] =
    "{'name': 'engine', 'installer': 'maven', 'versions': {'engine': '3.5.1', 'lake': '1.9.0'},"
    " 'install': ['a:engine_${scala}:${engine}'], 'apart': {'lib': ['a:first:1']},"
    " 'variables': {'bundle': '${lake}'}, 'lines': ["
    "  {'of': 'Engine', 'when': {'engine': '3.5'}, 'variables': {'scala': '2.12'},"
    "   'versions': {'lake': '1.9.0'}},"
    "  {'of': 'Engine', 'when': {'engine': '4..'}, 'variables': {'scala': '2.13', 'new': 'yes'},"
    "   'versions': {'lake': '1.11.0'}, 'jdk': '21', 'apart': {'lib': ['a:second:1']}},"
    "  {'of': 'The connector', 'when': {'engine': '3.5', 'lake': '1.6..1.11'}},"
    "  {'of': 'The connector', 'when': {'engine': '4', 'lake': '1.10..'}},"
    "  {'when': {'lake': '1.10.2'}, 'variables': {'bundle': '1.10.1'}, 'modules': ['sql']}]}";

static cJSON *make_packages(const char *patch)
{
    struct error error;
    cJSON *packages = testing_json(engine);
    g_autoptr(cJSON) changes = testing_json(patch);
    json_merge(packages, changes);
    REQUIRE(shape_check(packages, packages_kind.shape, SHAPE_COMPLETE, &error), &error);
    return packages;
}

/* `expected` is a part of what there is to install, or of the error. */
static void assert_gives(const cJSON *packages, const char *expected)
{
    struct error error;
    g_autoptr(cJSON) resolved =
        packages_check(packages, &error) ? packages_resolve(packages, &error) : NULL;
    g_autofree char *text = resolved ? cJSON_PrintUnformatted(resolved) : g_strdup(error.message);
    ASSERT_CONTAINS(g_strdelimit(text, "\"", '\''), expected);
}

static void pin(cJSON *packages, const char *package, const char *version)
{
    g_autoptr(cJSON) companions = cJSON_CreateObject();
    packages_pin(packages, package, version, companions);
}

static void test_a_bound_covers_the_releases_that_begin_with_it(void)
{
    static const struct {
        const char *range, *version;
        bool holds;
    } cases[] = {
        {"1.19", "1.19.3", true},
        {"1.19", "1.1.9", false},
        {"1.1", "1.19.3", false},
        {"1.6..1.10", "1.10.2", true},
        {"1.6..1.10", "1.11.0", false},
        {"1.6..1.10", "1.5.2", false},
        {"1.6..1.10", "1.6", true},
        {"1.11..", "2.0.0", true},
        {"1.11..", "1.11.0rc1", true},
        {"..1.10", "0.9", true},
        {"..1.10", "1.11-SNAPSHOT", false},
        {"434", "434", true},
        {"1..", "main", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) line = json_literal("{'when': {'a': '%s'}}", cases[i].range);
        g_autoptr(cJSON) versions = json_literal("{'a': '%s'}", cases[i].version);
        if (lines_holds(line, versions) != cases[i].holds)
            ASSERT_TEXT(cases[i].version, cases[i].range);
    }
}

static void test_a_pin_picks_the_lines_and_their_companions(void)
{
    g_autoptr(cJSON) packages = make_packages("{}");
    assert_gives(packages, "'a:engine_2.12:3.5.1'");
    assert_gives(packages, "'bundle':'1.9.0','scala':'2.12','new':''");
    pin(packages, "engine", "4.1.0");
    assert_gives(packages, "'a:engine_2.13:4.1.0'");
    assert_gives(packages, "'lake':'1.11.0'");
    assert_gives(packages, "'lib':['a:first:1','a:second:1']");
    pin(packages, "engine", "3.5.2");
    assert_gives(packages, "'lake':'1.9.0'");
}

static void test_a_chosen_companion_stays(void)
{
    g_autoptr(cJSON) pinned = make_packages("{}");
    pin(pinned, "lake", "1.10.2");
    pin(pinned, "engine", "4.1.0");
    assert_gives(pinned, "'lake':'1.10.2'");
    assert_gives(pinned, "'bundle':'1.10.1'");
    g_autoptr(cJSON) written = make_packages("{'versions': {'lake': '1.7.0'}}");
    pin(written, "engine", "3.5.9");
    assert_gives(written, "'lake':'1.7.0'");
}

static void test_a_mistake_is_refused_with_what_would_work(void)
{
    const char *const cases[][2] = {
        {"{'versions': {'engine': '3.4.0'}}",
         "Engine has no line for engine 3.4.0; use engine 3.5, or engine 4 or later"},
        {"{'versions': {'lake': '1.12.0'}}",
         "The connector has no line for engine 3.5.1 with lake 1.12.0; use engine 3.5 with lake "
         "1.6 to 1.11, or engine 4 with lake 1.10 or later"},
        {"{'lines': [{'when': {'lak': '1'}}]}", "lines[0]: when: unknown package 'lak'"},
        {"{'lines': [{'when': {'lake': '>=1'}}]}", "when.lake: expected a range"},
        {"{'lines': [{'when': {'lake': '..'}}]}", "when.lake: expected a range"},
        {"{'lines': [{'when': {'lake': '9'}, 'apart': {'../x': ['a']}}]}", "not a plain relative"},
        {"{'modules': ['../java']}", "modules: unknown module '../java'"},
        {"{'modules': ['sql'], 'installer': 'pip'}", "they need the installer 'maven'"},
        {"{'variables': {'bundle': '${lak}'}}", "variables: bundle: unknown variable 'lak'"},
        {"{'jdk': 'newest'}", "jdk: expected a release"},
        {"{'install': []}", "install: expected at least one package"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) packages = make_packages(cases[i][0]);
        assert_gives(packages, cases[i][1]);
    }
}

static cJSON *make_variables(const char *patch)
{
    struct error error;
    g_autoptr(cJSON) program = cJSON_CreateObject();
    cJSON *variables = cJSON_CreateObject();
    json_set(program, "packages", make_packages(patch));
    REQUIRE(cache_set_variables(program, variables, &error), &error);
    return variables;
}

static void test_sets_with_other_modules_share_their_jars(void)
{
    g_autoptr(cJSON) sql = make_variables("{'modules': ['sql']}");
    g_autoptr(cJSON) spelled_out = make_variables("{'modules': ['sql', 'protocol']}");
    g_autoptr(cJSON) trino = make_variables("{'modules': ['trino']}");
    ASSERT_TEXT(json_text(sql, "classpath"), json_text(spelled_out, "classpath"));
    ASSERT_TEXT(json_text(sql, "packages"), json_text(trino, "packages"));
    CU_ASSERT_FALSE(json_is(sql, "classpath", json_text(trino, "classpath")));
    ASSERT_CONTAINS(json_text(sql, "classpath"), "/engine-modules-");
    ASSERT_TEXT(json_text(sql, "java"), "java");
    g_autoptr(cJSON) later = make_variables("{'versions': {'engine': '4.0.0', 'lake': '1.10.0'}}");
    ASSERT_CONTAINS(json_text(later, "java"), "/jdk-");
}

static void test_commands_refuse_before_they_install(void)
{
    g_autofree char *stack =
        g_strdup_printf("{'claims': {}, 'table_format': {'inspector': {'command': ['true']}},"
                        " 'driver': {'command': ['true'], 'packages': %s}}",
                        engine);
    testing_write("own.json", stack);
    g_setenv("LAKEQUAKE_CACHE", "cache", TRUE);
    ASSERT_RUN("install own.json --pin engine=2.0.0", 2, "--pin: Engine has no line for engine 2");
    ASSERT_RUN("run no-faults --stack own.json --upgrade lake=1.9.0..1.12.0", 2,
               "--upgrade lake=1.9.0..1.12.0: The connector has no line");
    ASSERT_SHELL("test ! -e cache", 0);
}

static cJSON *load_pinned(const char *name, const char *const *pins)
{
    struct error error;
    g_autofree char *found = NULL;
    cJSON *stack = stack_load(name, &found, &error);
    REQUIRE(stack, &error);
    for (; *pins; pins += 2)
        REQUIRE(versions_pin(stack, pins[0], pins[1], &error), &error);
    REQUIRE(stack_check(stack, &error), &error);
    return stack;
}

static void assert_all_have(const char *name, const char *const *pins, const char *package,
                            const char *version)
{
    g_autoptr(cJSON) stack = load_pinned(name, pins);
    g_autoptr(GPtrArray) sets = versions_pinnable_packages(stack);
    int count = 0;
    POINTERS_EACH (cJSON, packages, sets) {
        const char *found = json_text(json_get(packages, "versions"), package);
        if (found && ++count)
            ASSERT_TEXT(found, version);
    }
    CU_ASSERT(count > 0);
}

static void test_a_companion_changes_in_the_whole_stack(void)
{
    assert_all_have("flink-iceberg", NAMES("flink", "2.1.1"), "iceberg", "1.12.0");
    assert_all_have("flink-iceberg", NAMES("flink", "1.19.3"), "iceberg", "1.9.2");
    assert_all_have("flink-iceberg", NAMES("iceberg", "1.6.1", "flink", "1.19.3"), "iceberg",
                    "1.6.1");
    assert_all_have("flink-iceberg", NAMES("iceberg", "1.10.1"), "hadoop", "3.4.2");
    assert_all_have("spark-delta", NAMES("spark", "4.1.1"), "delta", "4.4.1");
    assert_all_have("spark-iceberg", NAMES("spark", "4.1.1"), "hadoop-aws", "3.4.2");
    assert_all_have("spark-hudi", NAMES("spark", "4.0.5", "spark", "3.5.10"), "hudi", "1.1.1");
}

static void assert_spark_has(const char *name, const char *const *pins, const char *jar)
{
    struct error error;
    g_autoptr(cJSON) stack = load_pinned(name, pins);
    const cJSON *service = json_get(json_get(stack, "services"), "spark");
    g_autoptr(cJSON) resolved = packages_resolve(json_get(service, "packages"), &error);
    g_autofree char *jars = json_join(json_get(json_get(resolved, "apart"), "lib"));
    ASSERT_CONTAINS(jars, jar);
}

static void test_spark_4_has_the_libraries_that_its_connectors_do_not_bring(void)
{
    assert_spark_has("spark-iceberg",
                     NAMES("spark", "4.1.1", "flink", "2.1.1", "iceberg", "1.12.0"),
                     "awssdk:apache-client");
    assert_spark_has("spark-hudi", NAMES("spark", "4.0.5"), "guava:14.0.1");
}

static struct plan *plan_kill(const cJSON *stack, const char *patch, uint64_t seed)
{
    struct error error;
    g_autoptr(cJSON) changes = testing_json(patch);
    g_autofree char *path = document_find(&scenario_kind, "ingest/worker-kill", NULL, &error);
    g_autoptr(cJSON) scenario = document_load(&scenario_kind, path, changes, &error);
    REQUIRE(scenario, &error);
    struct plan *plan =
        plan_make(&(struct plan_request){"kill", scenario, "old", stack, seed}, &error);
    REQUIRE(plan, &error);
    return plan;
}

static void test_a_seed_picks_no_sink_that_the_release_lacks(void)
{
    g_autoptr(cJSON) stack =
        load_pinned("flink-iceberg", NAMES("flink", "1.19.3", "iceberg", "1.6.1"));
    for (uint64_t seed = 1; seed <= 8; seed++) {
        g_autoptr(plan_t) plan = plan_kill(stack, "{}", seed);
        ASSERT_TEXT(g_array_index(plan->jobs, struct plan_job, 0).sink, "FlinkSink");
        CU_ASSERT_PTR_NULL(plan->unsupported);
    }
    g_autoptr(plan_t) named = plan_kill(stack, "{'stream': {'sink': 'IcebergSink'}}", 1);
    ASSERT_CONTAINS(named->unsupported, "IcebergSink");
}

TESTING_MAIN(TEST(test_a_companion_changes_in_the_whole_stack),
             TEST(test_spark_4_has_the_libraries_that_its_connectors_do_not_bring),
             TEST(test_a_seed_picks_no_sink_that_the_release_lacks),
             TEST(test_a_bound_covers_the_releases_that_begin_with_it),
             TEST(test_a_pin_picks_the_lines_and_their_companions),
             TEST(test_a_chosen_companion_stays),
             TEST(test_a_mistake_is_refused_with_what_would_work),
             TEST(test_sets_with_other_modules_share_their_jars),
             TEST(test_commands_refuse_before_they_install))
