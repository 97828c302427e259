#include "spec/plan/suite.h"

#include "spec/plan/scenario.h"
#include "spec/stack/stack.h"

enum { DEPTH_LIMIT = 4, RETRY_LIMIT = 5 };

static const struct shape case_members[] = {
    {"scenario", SHAPE_TEXT, .required = true},
    {"stack", SHAPE_TEXT},
    {"expect", SHAPE_TEXTS, .min = 1},
    {"on", SHAPE_TEXTS, .min = 1, .choices = stack_writer_names},
    {"seeds", SHAPE_INT, .min = 1, .max = SUITE_CASE_LIMIT},
    {0},
};

static const struct shape suite_members[] = {
    DOCUMENT_MEMBERS,
    {"seed", SHAPE_INT, .min = 0, .max = SCENARIO_SCHEDULE_SEED_LIMIT},
    {"adapts", SHAPE_BOOL},
    {"retries", SHAPE_INT, .fallback = "0", .min = 0, .max = RETRY_LIMIT},
    {"cases", SHAPE_LIST, .required = true, .min = 1,
     .members = SHAPE_OF(.type = SHAPE_OBJECT, .members = case_members)},
    {0},
};

const struct document_kind suite_kind = {"suite", "scenarios",
                                         SHAPE_OF(.type = SHAPE_OBJECT, .members = suite_members)};

/* A misspelt "cases" still makes a suite, so that its error suggests the right key. */
bool suite_is_one(const char *path)
{
    struct error ignored;
    g_autoptr(cJSON) document = json_read(path, DOCUMENT_LIMIT_BYTES, &ignored);
    JSON_EACH (member, document) {
        if (g_strcmp0(member->string, "cases") == 0 || json_get(json_first(member), "scenario"))
            return true;
    }
    return false;
}

/* What the entry of a nested suite says holds for each case in it. */
struct nesting {
    GArray *cases;
    const char *writer;
    const char *place, *stack;
    int64_t seeds; /* 0 leaves it to each entry */
    int depth;
    bool adapts;
};

static bool add_entries(struct nesting nesting, const char *path, const cJSON *document,
                        struct error *error);

static bool add_nested(struct nesting nesting, const char *path, const cJSON *listed,
                       struct error *error)
{
    if (json_get(listed, "expect"))
        return error_input(error, "expect: %s is a suite, and only a scenario can be a control",
                           path);
    if (++nesting.depth > DEPTH_LIMIT)
        return error_input(error, "more than %d suites deep; does one list itself?", DEPTH_LIMIT);
    g_autoptr(cJSON) document = document_load(&suite_kind, path, NULL, error);
    return document && add_entries(nesting, path, document, error);
}

static bool add_entry(struct nesting nesting, const char *folder, const cJSON *listed,
                      struct error *error)
{
    g_autofree char *path =
        document_find(&scenario_kind, json_text(listed, "scenario"), folder, error);
    if (!path)
        return error_prefix(error, "scenario");
    g_autofree char *stack = NULL;
    if (json_text(listed, "stack") &&
        !(stack = document_find(&stack_kind, json_text(listed, "stack"), folder, error)))
        return error_prefix(error, "stack");
    nesting.stack = stack ? stack : nesting.stack;
    if (json_get(listed, "on") && !stack_writer_is_among(nesting.writer, json_get(listed, "on")))
        return true;
    nesting.seeds = nesting.seeds ? nesting.seeds : json_int(listed, "seeds");
    if (suite_is_one(path))
        return add_nested(nesting, path, listed, error);
    if (nesting.cases->len + MAX(nesting.seeds, 1) > SUITE_CASE_LIMIT)
        return error_input(error, "more than the limit of %d cases", SUITE_CASE_LIMIT);
    for (int64_t i = 0; i < MAX(nesting.seeds, 1); i++) {
        struct suite_case added = {g_strdup(nesting.place),
                                   g_strdup(path),
                                   g_strdup(nesting.stack),
                                   cJSON_Duplicate(json_get(listed, "expect"), true),
                                   i,
                                   nesting.adapts};
        g_array_append_val(nesting.cases, added);
    }
    return true;
}

static bool add_entries(struct nesting nesting, const char *path, const cJSON *document,
                        struct error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int index = 0;
    nesting.adapts |= json_bool(document, "adapts");
    JSON_EACH (listed, json_get(document, "cases")) {
        g_autofree char *place = g_strdup_printf("%s: cases[%d]", path, index++);
        nesting.place = place;
        if (!add_entry(nesting, folder, listed, error))
            return error_prefix(error, "%s", place);
    }
    return true;
}

static void clear_case(void *pointer)
{
    struct suite_case *cleared = pointer;
    g_free(cleared->place);
    g_free(cleared->path);
    g_free(cleared->stack);
    cJSON_Delete(cleared->expect);
}

bool suite_open(struct suite *suite, const char *path, const char *writer, struct error *error)
{
    *suite = (struct suite){document_name(&suite_kind, path),
                            document_load(&suite_kind, path, NULL, error),
                            g_array_new(FALSE, FALSE, sizeof(struct suite_case))};
    g_array_set_clear_func(suite->cases, clear_case);
    return suite->document &&
           add_entries((struct nesting){suite->cases, writer}, path, suite->document, error);
}

void suite_clear(struct suite *suite)
{
    g_free(suite->name);
    cJSON_Delete(suite->document);
    g_clear_pointer(&suite->cases, g_array_unref);
}
