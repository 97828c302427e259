#include "reports/result/finding.h"

#include "base/each.h"
#include "base/names.h"

static void free_finding(void *pointer)
{
    struct finding *finding = pointer;
    g_free(finding->name);
    g_ptr_array_unref(finding->signatures);
    g_ptr_array_unref(finding->kinds);
    g_ptr_array_unref(finding->cases);
    g_ptr_array_unref(finding->builds);
    g_free(finding->copy);
    g_free(finding);
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func(free_finding);
}

struct finding *findings_find(const GPtrArray *findings, const char *name)
{
    POINTERS_EACH (struct finding, finding, findings) {
        if (g_str_equal(finding->name, name))
            return finding;
    }
    return NULL;
}

struct finding *findings_at(GPtrArray *findings, const char *name)
{
    struct finding *finding = findings_find(findings, name);
    if (finding)
        return finding;
    finding = g_new(struct finding, 1);
    *finding = (struct finding){g_strdup(name), names_new(), .kinds = names_new(),
                                .cases = names_new(), .builds = names_new()};
    g_ptr_array_add(findings, finding);
    return finding;
}

static void free_gap(void *pointer)
{
    struct gap *gap = pointer;
    g_free(gap->name);
    g_ptr_array_unref(gap->cases);
    g_ptr_array_unref(gap->reasons);
    g_free(gap);
}

GPtrArray *gaps_new(void)
{
    return g_ptr_array_new_with_free_func(free_gap);
}

struct gap *gaps_at(GPtrArray *gaps, const char *name)
{
    POINTERS_EACH (struct gap, gap, gaps) {
        if (g_str_equal(gap->name, name))
            return gap;
    }
    struct gap *gap = g_new(struct gap, 1);
    *gap = (struct gap){g_strdup(name), names_new(), names_new()};
    g_ptr_array_add(gaps, gap);
    return gap;
}

char *gap_describe(const struct gap *gap)
{
    g_autofree char *reasons = names_join(gap->reasons, ", ");
    return g_strdup_printf("the gap %s is %saccepted: %u case%s did not run, since %s", gap->name,
                           gap->accepted ? "" : "not ", gap->cases->len,
                           gap->cases->len == 1 ? "" : "s", reasons);
}

static void free_damage(void *pointer)
{
    struct damage *damage = pointer;
    g_free(damage->folder);
    g_free(damage->reason);
    g_free(damage);
}

GPtrArray *damages_new(void)
{
    return g_ptr_array_new_with_free_func(free_damage);
}

void damages_add(GPtrArray *damages, const char *folder, const char *reason)
{
    POINTERS_EACH (struct damage, damage, damages) {
        if (g_str_equal(damage->folder, folder))
            return;
    }
    struct damage damage = {g_strdup(folder), g_strdup(reason)};
    g_ptr_array_add(damages, g_memdup2(&damage, sizeof damage));
}
