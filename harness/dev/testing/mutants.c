#include "dev/testing/mutants.h"

#include "base/files.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

const char mutants_no_evidence[] = "no evidence";

/* `command` with one mutation, into the folder "out". */
static cJSON *try_mutation(const char *command, const char *name, bool is_silent, int status)
{
    g_autofree char *script = g_strdup_printf(
        "\"$LAKEQUAKE\" %s --out out --jobs 1 --set settings.mutation=%s --set settings.driver=%s"
        " --set limits.backoff_ms=5 --set limits.recovery_ms=%d%s",
        command, name, is_silent ? "silent" : "tagged", status == 0 ? 10000 : 1000,
        strstr(name, "-hang-") ? " --set limits.call_ms=4000" : "");
    files_remove_tree("out");
    ASSERT_SHELL(script, status);
    return program_result("out");
}

void mutants_assert_caught(const char *command, const struct mutant *mutant, bool is_silent)
{
    const char *kinds = is_silent && mutant->silent ? mutant->silent : mutant->kinds;
    if (kinds == mutants_no_evidence)
        return;
    g_autoptr(cJSON) result = try_mutation(command, mutant->name, is_silent, 1);
    g_autoptr(cJSON) found = cJSON_CreateArray();
    bool is_named = false;
    JSON_EACH (anomaly, json_get(result, "anomalies")) {
        json_push_once(found, json_text(anomaly, "kind"));
        is_named |= strstr(kinds, json_text(anomaly, "kind")) != NULL;
    }
    g_autofree char *listed = json_join(found);
    g_autofree char *line =
        g_strdup_printf("%s, %s: %s, from %s", mutant->name, is_silent ? "silent" : "tagged",
                        listed, json_text(json_first(json_get(result, "anomalies")), "case"));
    printf("\n    %s", line);
    if (!is_named)
        ASSERT_TEXT(line, kinds);
}

bool mutants_is_sampled(const char *name, size_t index, size_t stride)
{
    const char *only = g_getenv("MUTANT");
    return only ? g_str_equal(name, only) : g_getenv("EVERY_MUTANT") || index % stride == 0;
}

void mutants_assert_no_alarm(const char *command, const char *name, bool is_silent)
{
    cJSON_Delete(try_mutation(command, name, is_silent, 0));
    ASSERT_SHELL("grep -rq strikes out --include=store.log", g_str_equal(name, "none"));
}

void mutants_assert_listed(const char *server, const struct mutant *mutants, size_t count,
                           const char *const *oddities)
{
    g_autofree char *script = g_strconcat("python3 -B " MUTANTS, server, NULL);
    g_autofree char *printed = program_expect(script, 0, __FILE__, __LINE__);
    g_auto(GStrv) names = g_strsplit(g_strstrip(printed), "\n", -1);
    CU_ASSERT_EQUAL(g_strv_length(names), count + g_strv_length((char **)oddities));
    for (size_t i = 0; i < count; i++)
        ASSERT_CONTAINS(printed, mutants[i].name);
    for (; *oddities; oddities++)
        ASSERT_CONTAINS(printed, *oddities);
}
