#include "reports/result/comparison.h"

#include "base/each.h"
#include "base/names.h"
#include "reports/result/matrix.h"

const char *const finding_state_names[] = {
    [FINDING_NEW] = "new",
    [FINDING_FIXED] = "fixed",
    [FINDING_NOT_RETESTED] = "not-retested",
    [FINDING_STILL_THERE] = "still-there",
};

/* The findings, or the causes, of the two runs. */
struct lists {
    const GPtrArray *now, *then;
};

/* A case that now shows something new may only have changed its symptom, so it clears nothing.
 * Nor does one with doubts, such as a fault that never hit. */
static bool clears(const struct case_entry *entry, const struct lists *lists)
{
    POINTERS_EACH (struct finding, finding, lists->now) {
        if (!findings_find(lists->then, finding->name) &&
            names_have(finding->cases, entry->listed->folder))
            return false;
    }
    return (entry->verdict == VERDICT_PASS || entry->verdict == VERDICT_VIOLATION) &&
           entry->result->doubts->len == 0;
}

/* `plans` lead from the folder of each earlier case that was complete to its plan's digest. */
static struct finding_change explain_gone(const struct finding *finding, const GPtrArray *entries,
                                          const struct lists *lists, GHashTable *plans)
{
    g_autoptr(GPtrArray) showed = names_new();
    POINTERS_EACH (char, folder, finding->cases)
        names_add(showed, g_hash_table_lookup(plans, folder));
    struct finding_change change = {finding, FINDING_NOT_RETESTED};
    POINTERS_EACH (struct case_entry, entry, entries) {
        if (entry_is_complete(entry) && names_have(showed, entry->result->plan_digest) &&
            clears(entry, lists)) {
            change.state = FINDING_FIXED;
            change.retests++;
            change.is_exact |= entry->result->is_exact;
        }
    }
    return change;
}

static GArray *list_changes(const struct lists *lists, const GPtrArray *entries,
                            const GArray *earlier_cases)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(struct finding_change));
    g_autoptr(GHashTable) plans = g_hash_table_new(g_str_hash, g_str_equal);
    ARRAY_EACH (struct stored_case, stored, earlier_cases) {
        if (stored->is_complete)
            g_hash_table_insert(plans, (char *)stored->folder, (char *)stored->plan_digest);
    }
    POINTERS_EACH (struct finding, finding, lists->now) {
        bool was_there = findings_find(lists->then, finding->name);
        struct finding_change change = {finding, was_there ? FINDING_STILL_THERE : FINDING_NEW};
        g_array_append_val(changes, change);
    }
    POINTERS_EACH (struct finding, finding, lists->then) {
        if (findings_find(lists->now, finding->name))
            continue;
        struct finding_change change = explain_gone(finding, entries, lists, plans);
        g_array_append_val(changes, change);
    }
    return changes;
}

/* A stack with several builds has several versions of a package. */
static char *versions_of(const GPtrArray *builds, const char *stack, const char *package)
{
    g_autoptr(GPtrArray) versions = names_new();
    POINTERS_EACH (struct build, build, builds) {
        if (g_str_equal(build->stack, stack))
            names_add(versions, json_text(build->versions, package));
    }
    return names_join(versions, ", ");
}

static void clear_version_change(void *pointer)
{
    struct version_change *change = pointer;
    g_free(change->from);
    g_free(change->to);
}

static void add_versions(GArray *changes, const GPtrArray *builds, const GPtrArray *earlier_builds)
{
    g_autoptr(GHashTable) stacks = g_hash_table_new(g_str_hash, g_str_equal);
    POINTERS_EACH (struct build, build, builds) {
        if (!g_hash_table_add(stacks, build->stack))
            continue;
        JSON_EACH (version, build->versions) {
            struct version_change change = {
                build->stack, version->string,
                versions_of(earlier_builds, build->stack, version->string),
                versions_of(builds, build->stack, version->string)};
            if (*change.from && !g_str_equal(change.from, change.to))
                g_array_append_val(changes, change);
            else
                clear_version_change(&change);
        }
    }
}

/* Those with one plan count once. */
static void count_cases(struct comparison *comparison, const GPtrArray *entries,
                        const GArray *earlier_cases)
{
    g_autoptr(GHashTable) now = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) then = g_hash_table_new(g_str_hash, g_str_equal);
    ARRAY_EACH (struct stored_case, stored, earlier_cases) {
        if (stored->is_complete && stored->plan_digest)
            g_hash_table_add(then, (char *)stored->plan_digest);
    }
    POINTERS_EACH (struct case_entry, entry, entries) {
        if (entry_is_complete(entry) && g_hash_table_add(now, (char *)entry->result->plan_digest))
            comparison->cases_repeated += g_hash_table_contains(then, entry->result->plan_digest);
    }
    comparison->cases_added = g_hash_table_size(now) - comparison->cases_repeated;
    comparison->cases_dropped = g_hash_table_size(then) - comparison->cases_repeated;
}

struct comparison *comparison_new(const struct comparand *now, const struct stored_result *earlier)
{
    struct comparison *comparison = g_new0(struct comparison, 1);
    comparison->findings = list_changes(&(struct lists){now->findings, earlier->findings},
                                        now->entries, earlier->cases);
    if (earlier->causes)
        comparison->causes = list_changes(&(struct lists){now->causes, earlier->causes},
                                          now->entries, earlier->cases);
    comparison->versions = g_array_new(FALSE, FALSE, sizeof(struct version_change));
    g_array_set_clear_func(comparison->versions, clear_version_change);
    add_versions(comparison->versions, now->builds, earlier->builds);
    count_cases(comparison, now->entries, earlier->cases);
    return comparison;
}

const GArray *comparison_changes(const struct comparison *comparison)
{
    return comparison->causes ? comparison->causes : comparison->findings;
}

void comparison_free(struct comparison *comparison)
{
    g_array_unref(comparison->findings);
    g_clear_pointer(&comparison->causes, g_array_unref);
    g_array_unref(comparison->versions);
    g_free(comparison);
}
