#include "release/requirement.h"

#include "base/each.h"
#include "base/names.h"
#include "history/identity.h"
#include "release/definition.h"
#include "run/worker/folder.h"
#include "spec/stack/stack.h"

#include <inttypes.h>
#include <stdlib.h>

/* One stack, build and seed that the suite must be whole for. */
struct demand {
    const char *base; /* the folder that the summary's paths start from */
    const char *suite;
    const char *stack;
    const GPtrArray *builds; /* their digests; NULL if it never ran there */
    const char *writer;
    const char *seed; /* NULL for the suite's own */
};

static bool has_build(const GPtrArray *digests, const char *digest)
{
    POINTERS_EACH (char, own, digests) {
        if (identity_builds_agree(own, digest))
            return true;
    }
    return false;
}

static bool is_as_defined(const struct case_entry *entry, const struct demand *demand,
                          const struct defined_case *defined)
{
    struct error ignored;
    if (entry->run->set || !listing_expects_as(entry->listed, defined))
        return false;
    g_autofree char *folder = g_canonicalize_filename(entry->listed->folder, demand->base);
    g_autoptr(cJSON) plan = folder_read_json(folder, "plan.json", &ignored);
    return definition_is_planned(defined, plan);
}

/* A case that was cut off has not run. One that the stack does not support is there, as a gap.
 * Marks `wanted` as changed if it ran only in another form than `defined`. */
static const struct case_entry *find_case(const struct summary *summary,
                                          const struct demand *demand,
                                          const struct defined_case *defined,
                                          struct missing_case *wanted)
{
    g_autofree char *seed = g_strdup_printf("%" PRIu64, wanted->seed);
    POINTERS_EACH (struct case_entry, entry, summary->entries) {
        if (g_strcmp0(entry_seed(entry), seed) != 0 ||
            !g_str_equal(entry->listed->name, defined->name) ||
            !(entry_is_complete(entry) || entry->verdict == VERDICT_UNSUPPORTED ||
              entry->verdict == VERDICT_ERROR) ||
            !has_build(demand->builds, entry_build(entry)) ||
            (defined->stack && !g_str_equal(entry->listed->stack, defined->stack)))
            continue;
        if (is_as_defined(entry, demand, defined))
            return entry;
        wanted->is_changed = true;
    }
    return NULL;
}

/* False if it is there already. */
static bool add_missing(struct summary *summary, struct missing_case wanted)
{
    ARRAY_EACH (struct missing_case, other, summary->missing) {
        if (other->seed == wanted.seed && other->is_changed == wanted.is_changed &&
            g_str_equal(other->suite, wanted.suite) && g_str_equal(other->name, wanted.name) &&
            g_str_equal(other->stack, wanted.stack))
            return false;
    }
    wanted.suite = names_keep(summary->texts, wanted.suite);
    wanted.name = names_keep(summary->texts, wanted.name);
    wanted.stack = names_keep(summary->texts, wanted.stack);
    g_array_append_val(summary->missing, wanted);
    return true;
}

static void hold_to(struct summary *summary, const GPtrArray *definition, uint64_t first_seed,
                    const struct demand *demand)
{
    g_autoptr(GPtrArray) names = names_new();
    int total = 0;
    int count = 0;
    int changed = 0;
    int gaps = 0;
    POINTERS_EACH (struct defined_case, defined, definition) {
        for (int64_t offset = 0; offset < defined->seeds; offset++, total++) {
            struct missing_case wanted = {demand->suite, defined->name,
                                          defined->stack ? defined->stack : demand->stack,
                                          first_seed + offset};
            const struct case_entry *found = find_case(summary, demand, defined, &wanted);
            gaps += found && found->outcome == CASE_UNSUPPORTED;
            if (found || !add_missing(summary, wanted))
                continue;
            count++;
            changed += wanted.is_changed;
            names_add(names, wanted.name);
        }
    }
    g_autofree char *joined = names_join(names, ", ");
    g_autofree char *why = g_strdup_printf(
        "; %d of them ran, but with --set or not as the suite defines them", changed);
    if (count > 0)
        conclusion_object(
            &summary->conclusion, VERDICT_INCONCLUSIVE,
            "%d of the %d cases of the required suite %s are missing on %s, seed %" PRIu64 ": %s%s",
            count, total, demand->suite, demand->stack, first_seed, joined, changed ? why : "");
    if (gaps > 0 && gaps == total)
        conclusion_object(&summary->conclusion, VERDICT_INCONCLUSIVE,
                          "no case of the required suite %s could run on %s", demand->suite,
                          demand->stack);
}

static bool enforce(struct summary *summary, const char *path, const struct demand *demand,
                    struct error *error)
{
    g_auto(suite_t) suite;
    g_autoptr(GPtrArray) definition =
        suite_open(&suite, path, demand->writer, error) ? definition_of_suite(&suite, error) : NULL;
    if (!definition)
        return false;
    if (definition->len == 0)
        conclusion_object(&summary->conclusion, VERDICT_INCONCLUSIVE,
                          "the required suite %s has no case for %s", demand->suite, demand->stack);
    hold_to(summary, definition,
            demand->seed ? g_ascii_strtoull(demand->seed, NULL, 10)
                         : (uint64_t)json_int(suite.document, "seed"),
            demand);
    return true;
}

/* NULL if none of its cases has a result. */
static const struct build *first_build(const struct summary *summary, const struct summary_run *run)
{
    return matrix_find(summary->builds, names_of(run->builds)[0]);
}

/* The runs of that name. Without any, a larger suite or single cases may have done its work. */
static GPtrArray *choose_runs(const struct summary *summary, const char *name)
{
    GPtrArray *runs = g_ptr_array_new();
    bool is_named = names_have(summary->names, name);
    ARRAY_EACH (struct summary_run, run, summary->runs) {
        if (first_build(summary, run) &&
            (is_named ? g_str_equal(run->listing->name, name) : !run->listing->search))
            g_ptr_array_add(runs, run);
    }
    return runs;
}

/* Results name a stack that ran with --with or --rival as STACK+PART, and so may a requirement. */
static cJSON *load_required(const char *reference, char **name, struct error *error)
{
    if (!*reference || g_file_test(reference, G_FILE_TEST_EXISTS))
        return stack_load(reference, name, error);
    g_auto(GStrv) words = g_strsplit(reference, "+", -1);
    g_autoptr(GPtrArray) with = names_new();
    const char *rival = NULL;
    for (char **part = words + 1; *part; part++) {
        if (g_str_has_prefix(*part, STACK_RIVAL_PREFIX))
            rival = *part + strlen(STACK_RIVAL_PREFIX);
        else
            names_push(with, *part);
    }
    return stack_load_against(words[0], with, rival, name, error);
}

static bool enforce_on_stack(struct summary *summary, const char *path, const GPtrArray *runs,
                             struct demand demand, const char *reference, struct error *error)
{
    g_autofree char *name = NULL;
    g_autoptr(cJSON) stack = load_required(reference, &name, error);
    POINTERS_EACH (struct summary_run, run, runs) {
        if (stack && g_strcmp0(first_build(summary, run)->stack, name) == 0)
            return true;
    }
    demand.stack = name;
    demand.writer = stack_file_writer(stack);
    return stack && enforce(summary, path, &demand, error);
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

/* A suite gives its cases seeds from its own on, so single cases of one build go by their lowest.
 */
static const char *first_seed_of(const struct summary *summary, const struct summary_run *run)
{
    const char *seed = run->listing->seed;
    ARRAY_EACH (struct summary_run, other, summary->runs) {
        if (run->listing->is_made_up && other->listing->is_made_up &&
            first_build(summary, other) == first_build(summary, run) &&
            g_ascii_strtoull(other->listing->seed, NULL, 10) < g_ascii_strtoull(seed, NULL, 10))
            seed = other->listing->seed;
    }
    return seed;
}

/* A run is held to the definition that it stored as well, so that taking a case out of the suite's
 * file does not make it whole afterwards. */
static bool enforce_on_run(struct summary *summary, const char *path, struct demand demand,
                           const struct summary_run *run, struct error *error)
{
    const struct listing *listing = run->listing;
    demand.stack = first_build(summary, run)->label;
    demand.builds = run->builds;
    demand.writer = listing->writer ? listing->writer : demand.writer;
    demand.seed = first_seed_of(summary, run);
    if (!enforce(summary, path, &demand, error))
        return false;
    if (g_str_equal(listing->name, demand.suite))
        hold_to(summary, listing->definition, g_ascii_strtoull(listing->seed, NULL, 10), &demand);
    return true;
}

bool requirement_apply(struct summary *summary, const char *folder, const char *suite,
                       const GPtrArray *stacks, struct error *error)
{
    g_autofree char *path = find_suite(suite, error);
    if (!path)
        return false;
    if (!summary->missing)
        summary->missing = g_array_new(FALSE, FALSE, sizeof(struct missing_case));
    g_autofree char *name = document_name(&suite_kind, path);
    g_autofree char *base = realpath(folder, NULL);
    struct demand anywhere = {base, name, .stack = "any stack", .writer = "library"};
    g_autoptr(GPtrArray) runs = choose_runs(summary, name);
    POINTERS_EACH (struct summary_run, run, runs) {
        if (!enforce_on_run(summary, path, anywhere, run, error))
            return false;
    }
    POINTERS_EACH (char, reference, stacks) {
        if (!enforce_on_stack(summary, path, runs, anywhere, reference, error))
            return false;
    }
    if (runs->len > 0 || stacks->len > 0)
        return true;
    conclusion_object(&summary->conclusion, VERDICT_INCONCLUSIVE,
                      "the required suite %s did not run", name);
    return enforce(summary, path, &anywhere, error);
}

bool requirement_check_input(const char *suite, const GPtrArray *stacks, struct error *error)
{
    g_autoptr(summary_t) nothing = summary_new();
    return requirement_apply(nothing, ".", suite, stacks, error);
}
