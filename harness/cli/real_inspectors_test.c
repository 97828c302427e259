/* The inspectors, on tables that real libraries wrote. The cases are in fixtures/tests, and each
 * file of them runs in the Python environment of its writer. */
#include "base/each.h"
#include "base/files.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"
#include "spec/cache/cache.h"
#include "spec/stack/stack.h"
#include "system/installer/installer.h"

static void export_packages(const char *tests)
{
    struct error error;
    g_autofree char *path = g_build_filename(tests, "packages.json", NULL);
    g_autofree char *name = NULL;
    g_autoptr(cJSON) stack = stack_load(path, &name, &error);
    REQUIRE(stack, &error);
    g_autoptr(cJSON) versions = installer_install_stack(stack, &error);
    REQUIRE(versions, &error);
    g_autoptr(GPtrArray) programs = stack_programs(stack);
    POINTERS_EACH (cJSON, program, programs) {
        g_autoptr(cJSON) variables = cJSON_CreateObject();
        REQUIRE(cache_set_variables(program, variables, &error), &error);
        g_autofree char *packages = g_strconcat("PACKAGES_", program->string, NULL);
        g_autofree char *classpath = g_strconcat("CLASSPATH_", program->string, NULL);
        g_setenv(packages, json_text(variables, "packages"), TRUE);
        g_setenv(classpath, json_text(variables, "classpath"), TRUE);
    }
}

static void run_cases(const char *packages, const char *module)
{
    g_autofree char *tests = files_bundled("fixtures/tests");
    export_packages(tests);
    g_setenv("TESTS", tests, TRUE);
    g_autofree char *script = g_strdup_printf(
        "set -- \"$PACKAGES_snappy\"/lib/python*/site-packages; "
        "AWS_EC2_METADATA_DISABLED=true PYTHONPATH=\"$TESTS:$TESTS/../drivers/python:$1\" "
        "\"$PACKAGES_%s/bin/python\" -B -m unittest %s",
        packages, module);
    g_autofree char *output = program_expect(script, 0, __FILE__, __LINE__);
    CU_ASSERT(g_regex_match_simple("^Ran [1-9]", output, G_REGEX_MULTILINE, 0));
}

static void test_iceberg(void)
{
    run_cases("pyiceberg", "test_iceberg test_pyiceberg_filters");
    run_cases("inspector", "test_iceberg_log");
}

static void test_delta(void)
{
    run_cases("deltalake", "test_delta test_deltalake_driver");
}

static void test_paimon(void)
{
    run_cases("inspector", "test_paimon");
}

static void test_hudi(void)
{
    run_cases("inspector", "test_hudi test_avro_file");
}

TESTING_MAIN(TEST(test_iceberg), TEST(test_delta), TEST(test_paimon), TEST(test_hudi))
