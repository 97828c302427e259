/* Which plans are trusted. UPDATE_DIGESTS=1 adds the bundled programs to the released ones. */
#include "base/each.h"
#include "base/files.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"
#include "spec/plan/plan.h"
#include "spec/plan/scenario.h"
#include "spec/stack/stack.h"
#include "spec/trust/bundled.h"
#include "spec/trust/trust.h"

#include <glob.h>

static void add_digests(const GArray *items)
{
    struct error error;
    const char *path = LAKEQUAKE_SOURCE_DIR "/" BUNDLED_DIGESTS;
    g_autofree char *old = testing_read(path);
    g_autoptr(GString) text = g_string_new(old);
    ARRAY_EACH (struct trust_item, item, items) {
        g_autofree char *digest = items_digest(item->kind, item->general);
        if (!strstr(text->str, digest))
            g_string_append_printf(text, "%s %s\n", digest, item->place);
    }
    REQUIRE(files_write(path, text->str, &error), &error);
}

static void test_the_digests_have_every_bundled_program(void)
{
    if (g_getenv("UPDATE_DIGESTS"))
        add_digests(bundled_items());
    CU_ASSERT(bundled_items()->len > 100);
    ARRAY_EACH (struct trust_item, item, bundled_items()) {
        if (!bundled_was_released(item))
            ASSERT_TEXT(item->place, "in " BUNDLED_DIGESTS "; run this test with UPDATE_DIGESTS=1");
    }
}

/* GLib reads the variable once, so the tests that need a new state empty this one. */
static void forget_all(void)
{
    g_autofree char *state = g_canonicalize_filename("state", NULL);
    g_setenv("XDG_STATE_HOME", state, TRUE);
    files_remove_tree(state);
}

static char *list_differences(const cJSON *plan)
{
    g_autoptr(GPtrArray) lines = trust_list_differences(plan);
    return lines->len ? g_strjoinv("\n", (char **)lines->pdata) : g_strdup("none");
}

static void test_the_plans_of_earlier_releases_are_trusted(void)
{
    glob_t found;
    forget_all();
    program_unpack_stored_runs();
    glob("stored/*/*/plan.json", 0, NULL, &found);
    glob("stored/*/*/cases/0001/plan.json", GLOB_APPEND, NULL, &found);
    glob(LAKEQUAKE_SOURCE_DIR "/docs/example/findings/*/plan.json", GLOB_APPEND, NULL, &found);
    CU_ASSERT(found.gl_pathc >= 6);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct error error;
        g_autoptr(plan_t) plan = plan_read(found.gl_pathv[i], &error);
        REQUIRE(plan, &error);
        g_autoptr(GPtrArray) differences = trust_list_stored_differences(plan);
        ASSERT_TEXT(differences->len ? differences->pdata[0] : "none", "none");
    }
    globfree(&found);
}

static cJSON *make_plan(const char *patch)
{
    struct error error;
    static cJSON *stack;
    g_autofree char *name = NULL;
    stack = stack ? stack : stack_load("flink-iceberg", &name, &error);
    REQUIRE(stack, &error);
    cJSON *plan = cJSON_CreateObject();
    g_autoptr(cJSON) changes = testing_json(patch);
    json_set_copy(plan, "stack", stack);
    json_merge(plan, changes);
    return plan;
}

static void assert_differs(const char *patch, const char *shown)
{
    g_autoptr(cJSON) plan = make_plan(patch);
    g_autofree char *differences = list_differences(plan);
    ASSERT_CONTAINS(differences, shown);
}

#define DRIVER(members) "{'stack': {'driver': {" members "}}}"
#define SERVERS "'servers': {'store': {'url': 'http://127.0.0.1:1'}}"

static void test_whatever_can_run_code_is_shown(void)
{
    const char *const changes[][2] = {
        {DRIVER("'command': ['sh']"), "stack.driver.command: [\"sh\"]"},
        {DRIVER("'env': {'LD_PRELOAD': 'x'}"), "stack.driver.env.LD_PRELOAD: \"x\""},
        {DRIVER("'config': {'catalog': {'io-impl': 'x.Y'}}"), "catalog.io-impl: \"x.Y\""},
        {DRIVER("'files': {'a': '/a'}"), "stack.driver.files.a"},
        {DRIVER("'packages': {'install': ['a:b:1']}"), "packages.install: [\"a:b:1\"]"},
        {DRIVER("'packages': {'sources': ['/A.java']}"), "packages.sources"},
        {DRIVER("'packages': {'local': [{'path': '/a.jar'}]}"), "packages.local"},
        {DRIVER("'packages': {'versions': {'iceberg': '1 --x'}}"), "versions.iceberg: \"1 --x\""},
        {DRIVER("'packages': {'versions': {'iceberg': '1.tar.gz'}}"), "\"1.tar.gz\""},
        {DRIVER("'packages': {'versions': {'packages': '1'}}"), "versions.packages"},
        {"{'stack': {'services': {'store': {'ready': [{'path': '@x/'}]}}}}", "store.ready"},
        {"{'stack': {'readers': {'spark': {'config': {'statements': {'scan': 'x'}}}}}}", "scan"},
        {"{'stack': {'rival': {'driver': {'command': ['x']}}}}", "stack.rival.driver.command"},
        {"{'stack': {'job': {'command': ['x']}}}", "stack.job.command"},
        {"{'stack': {'table_format': {'inspector': {'command': ['x']}}}}", "inspector.command"},
        {"{'stack': {" SERVERS "}}", "stack.servers.store.url"},
        {"{'stack': {'secrets': {'secret_key': 'TOKEN'}}}", "stack.secrets.secret_key"},
        {"{'stack': {'settings': {'bucket': 'a b'}}}", "stack.settings.bucket"},
        {"{'stack': {'settings': {'checkpoints': 'file:///a'}}}", "stack.settings.checkpoints"},
        {"{'stack': {'upgrade': {'package': 'a', 'from': '1', 'to': '2.zip'}}}", "upgrade.to"},
        {"{'stack': {'own_files': [{'path': '/a', 'sha256': '1'}]}}", "\"/a\", sha256 1"},
        {"{'scenario': {'settings': {'bucket': 'a.B'}}}", "scenario.settings.bucket"},
        {"{'scenario': {'stream': {'layers': [{'sql': 'SELECT x'}]}}}", "SELECT x"},
        {"{'tables': {'sinks': [{'properties': {'a.impl': 'x.Y'}}]}}", "properties.a.impl"},
        {"{'jobs': [{'sink': 'x.Y'}]}", "jobs.sink"},
    };
    forget_all();
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        assert_differs(changes[i][0], changes[i][1]);
}

static void test_versions_claims_and_plain_settings_are_free(void)
{
    forget_all();
    assert_differs("{'stack': {'about': 'x', 'claims': {'freshness': null}, 'readers': {'trino':"
                   " null}, 'settings': {'bucket': 'open'}, 'driver': {'start_ms': 500, 'packages':"
                   " {'pinned': ['iceberg'], 'versions': {'iceberg': '1.8.1'}}}}}",
                   "none");
}

static void test_what_has_run_is_known_only_as_it_ran(void)
{
    forget_all();
    g_autoptr(cJSON) own = make_plan(DRIVER("'command': ['sh', '-c', '${settings.bucket}']"));
    g_autoptr(cJSON) served = make_plan("{'stack': {" SERVERS ", 'readers': {'trino': null}}}");
    trust_remember(own);
    trust_remember(served);
    assert_differs(DRIVER("'command': ['sh', '-c', '${settings.bucket}']"), "none");
    assert_differs("{'stack': {" SERVERS ", 'readers': {'trino': null}}}", "none");
    assert_differs("{'stack': {" SERVERS "}}", "stack.readers.trino: bundled, but new");
    json_set_text(json_get(json_get(own, "stack"), "settings"), "bucket", "halt");
    g_autofree char *differences = list_differences(own);
    ASSERT_CONTAINS(differences, "stack.driver.command");
}

TESTING_MAIN(TEST(test_the_digests_have_every_bundled_program),
             TEST(test_the_plans_of_earlier_releases_are_trusted),
             TEST(test_whatever_can_run_code_is_shown),
             TEST(test_versions_claims_and_plain_settings_are_free),
             TEST(test_what_has_run_is_known_only_as_it_ran))
