/* What is learnt from the lists that JVMs write. longest_stream_steps_test.c has real ones. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"
#include "system/installer/class_archive.h"

#define CLASSPATH "modules/classes.jar:jars/classes:jars/lib/*"

static cJSON *make_variables(void)
{
    g_setenv("LAKEQUAKE_CACHE", "cache", TRUE);
    ASSERT_SHELL("mkdir -p node jars", 0);
    return json_literal("{'classpath': '" CLASSPATH "', 'packages': 'jars', 'java': 'sh'}");
}

static bool learn(const cJSON *variables)
{
    g_autoptr(GString) news = g_string_new(NULL);
    class_archive_gather(variables, "node", news);
    class_archive_store(news->str);
    return news->len > 0;
}

static void test_lists_of_any_jvm_are_joined_and_a_link_is_not_followed(void)
{
    g_autoptr(cJSON) variables = make_variables();
    ASSERT_SHELL(
        "printf '# note\\na/A\\n@lambda-proxy a/A run\\n/etc/x\\na/Cut' > node/loaded-classes-1;"
        " printf 'a/A id: 0\\na/B id: 1\\na/C id: 2 source: c.jar\\n' > node/loaded-classes-2;"
        " echo secret > secret; ln -s ../secret node/loaded-classes-3",
        0);
    CU_ASSERT_TRUE(learn(variables));
    ASSERT_SHELL("test \"$(LC_ALL=C sort cache/class-archives/*.lst | tr '\\n' ,)\" ="
                 " '@lambda-proxy a/A run,a/A,a/B,' && test -z \"$(ls node)\"",
                 0);
    ASSERT_SHELL("seq -f 'b/B%g' 100 > node/loaded-classes-4", 0);
    CU_ASSERT_TRUE(learn(variables));
    ASSERT_SHELL("seq -f 'b/B%g' 105 > node/loaded-classes-5", 0);
    CU_ASSERT_FALSE(learn(variables));
}

static void test_only_a_class_path_of_jars_is_shared(void)
{
    g_autoptr(cJSON) variables = make_variables();
    g_autoptr(cJSON) plain = json_literal("{'command': ['java', '-cp', '" CLASSPATH "']}");
    g_autoptr(cJSON) longer = json_literal("{'command': ['java', '-cp', 'own:" CLASSPATH "']}");
    g_autofree char *options = class_archive_options(plain, variables, "node");
    ASSERT_CONTAINS(options, "-XX:DumpLoadedClassList=\"node/");
    g_autofree char *with_more = class_archive_options(longer, variables, "node");
    ASSERT_TEXT(with_more, "");
    ASSERT_SHELL("mkdir jars/classes", 0);
    g_autofree char *with_folder = class_archive_options(plain, variables, "node");
    ASSERT_TEXT(with_folder, "");
}

TESTING_MAIN(TEST(test_lists_of_any_jvm_are_joined_and_a_link_is_not_followed),
             TEST(test_only_a_class_path_of_jars_is_shared))
