#include "gate/requirement.h"

#include "base/each.h"
#include "plan/suite.h"
#include "reports/identity.h"
#include "reports/matrix.h"
#include "reports/summary.h"
#include "stack/stack.h"

#include <inttypes.h>

/* One stack, build and seed that the suite must be whole for. */
struct demand {
    const char *stack;
    const cJSON *builds; /* their digests; NULL if it never ran there */
    const char *writer;
    const char *seed; /* NULL for the suite's own */
};

static bool has_build(const cJSON *digests, const char *digest)
{
    JSON_EACH (own, digests) {
        if (identity_builds_agree(own->valuestring, digest))
            return true;
    }
    return false;
}

/* A case that was cut off has not run. One that the stack does not support has said all it can. */
static bool has_case(const cJSON *summary, const struct demand *demand, const cJSON *wanted,
                     bool names_stack)
{
    JSON_EACH (entry, json_get(summary, "results")) {
        if (json_is(entry, "name", json_text(wanted, "name")) &&
            json_is(entry, "seed", json_text(wanted, "seed")) &&
            (json_bool(entry, "complete") || json_is(entry, "verdict", "unsupported") ||
             json_is(entry, "verdict", "error")) &&
            has_build(demand->builds, json_text(entry, "build")) &&
            (!names_stack || json_is(entry, "stack", json_text(wanted, "stack"))))
            return true;
    }
    return false;
}

static cJSON *describe(const struct suite *suite, const struct suite_case *listed,
                       const struct demand *demand)
{
    uint64_t first = demand->seed ? g_ascii_strtoull(demand->seed, NULL, 10)
                                  : (uint64_t)json_int(suite->document, "seed");
    g_autofree char *name = document_name(&suite_kind, listed->path);
    g_autofree char *stack = listed->stack ? document_name(&stack_kind, listed->stack) : NULL;
    cJSON *wanted = json_literal("{'seed': '%" PRIu64 "'}", first + listed->seed_offset);
    json_set_text(wanted, "suite", suite->name);
    json_set_text(wanted, "name", name);
    json_set_text(wanted, "stack", stack ? stack : demand->stack);
    return wanted;
}

static bool is_listed(const cJSON *missing, const cJSON *wanted)
{
    JSON_EACH (other, missing) {
        if (cJSON_Compare(other, wanted, true))
            return true;
    }
    return false;
}

static bool enforce(cJSON *summary, const char *path, const struct demand *demand,
                    struct error *error)
{
    g_auto(suite_t) suite;
    if (!suite_open(&suite, path, demand->writer, error))
        return false;
    g_autoptr(cJSON) names = cJSON_CreateArray();
    cJSON *missing = json_array_at(summary, "missing");
    int count = 0;
    ARRAY_EACH (struct suite_case, listed, suite.cases) {
        g_autoptr(cJSON) wanted = describe(&suite, listed, demand);
        if (has_case(summary, demand, wanted, listed->stack != NULL) || is_listed(missing, wanted))
            continue;
        count++;
        json_push_once(names, json_text(wanted, "name"));
        cJSON_AddItemToArray(missing, g_steal_pointer(&wanted));
    }
    g_autofree char *joined = json_join(names);
    if (count > 0)
        summary_object(summary, VERDICT_INCONCLUSIVE,
                       "%d of the %u cases of the required suite %s are missing on %s: %s", count,
                       suite.cases->len, suite.name, demand->stack, joined);
    return true;
}

static const cJSON *first_build(const cJSON *summary, const cJSON *run)
{
    return matrix_find(json_get(summary, "builds"),
                       cJSON_GetStringValue(json_first(json_get(run, "builds"))));
}

/* The runs of that name. Without any, a larger suite or single cases may have done its work. */
static GPtrArray *choose_runs(const cJSON *summary, const char *name)
{
    GPtrArray *runs = g_ptr_array_new();
    bool is_named = json_find(json_get(summary, "runs"), "name", name);
    JSON_EACH (run, json_get(summary, "runs")) {
        if (first_build(summary, run) &&
            (is_named ? json_is(run, "name", name) : !json_get(run, "search")))
            g_ptr_array_add(runs, run);
    }
    return runs;
}

static bool enforce_on_stack(cJSON *summary, const char *path, const GPtrArray *runs,
                             const char *reference, struct error *error)
{
    g_autofree char *name = NULL;
    g_autoptr(cJSON) stack = stack_load(reference, &name, error);
    POINTERS_EACH (cJSON, run, runs) {
        if (stack && json_is(first_build(summary, run), "stack", name))
            return true;
    }
    return stack &&
           enforce(summary, path, &(struct demand){name, NULL, stack_writer(stack)}, error);
}

static char *find_suite(const char *reference, struct error *error)
{
    g_autofree char *path = document_find(&suite_kind, reference, NULL, error);
    if (path && g_file_test(path, G_FILE_TEST_EXISTS) && !suite_is_one(path)) {
        error_input(error, "%s lists no cases, so it is not a suite", reference);
        return NULL;
    }
    return g_steal_pointer(&path);
}

bool requirement_apply(cJSON *summary, const char *suite, const GPtrArray *stacks,
                       struct error *error)
{
    g_autofree char *path = find_suite(suite, error);
    if (!path)
        return false;
    g_autofree char *name = document_name(&suite_kind, path);
    g_autoptr(GPtrArray) runs = choose_runs(summary, name);
    POINTERS_EACH (cJSON, run, runs) {
        struct demand demand = {json_text(first_build(summary, run), "label"),
                                json_get(run, "builds"),
                                json_text(run, "writer") ? json_text(run, "writer") : "library",
                                json_text(run, "seed")};
        if (!enforce(summary, path, &demand, error))
            return false;
    }
    POINTERS_EACH (char, reference, stacks) {
        if (!enforce_on_stack(summary, path, runs, reference, error))
            return false;
    }
    if (runs->len > 0 || stacks->len > 0)
        return true;
    summary_object(summary, VERDICT_INCONCLUSIVE, "the required suite %s did not run", name);
    return enforce(summary, path, &(struct demand){"any stack", NULL, "library"}, error);
}

bool requirement_check_input(const char *suite, const GPtrArray *stacks, struct error *error)
{
    g_autoptr(cJSON) nothing = summary_new();
    return requirement_apply(nothing, suite, stacks, error);
}
