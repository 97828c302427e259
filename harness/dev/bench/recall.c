/* How many cases and seconds each search needs to meet bugs that others have reported. */
#include "base/clock.h"
#include "base/each.h"
#include "base/names.h"
#include "base/progress.h"
#include "dev/bench/bench.h"
#include "dev/bench/public_bugs.h"
#include "dev/bench/pursuit.h"

#include <inttypes.h>

/* The searches share this. What is left of two hours is for installing and for the replays. */
enum { WHOLE_MS = 100 * 60 * 1000 };

/* Lists of the bugs that one search can meet. */
static GPtrArray *group_by_release(const cJSON *bugs)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    JSON_EACH (bug, bugs) {
        GPtrArray *own = NULL;
        POINTERS_EACH (GPtrArray, group, groups)
            own = public_bugs_share_release(group->pdata[0], bug) ? group : own;
        if (!own)
            g_ptr_array_add(groups, own = g_ptr_array_new());
        g_ptr_array_add(own, bug);
    }
    return groups;
}

/* A seed that missed ranks after all that did not. */
static int compare_rows(const void *a, const void *b)
{
    const cJSON *left = *(const cJSON *const *)a;
    const cJSON *right = *(const cJSON *const *)b;
    if (json_bool(left, "found") != json_bool(right, "found"))
        return json_bool(left, "found") ? -1 : 1;
    return (int)(json_int(left, "cases") - json_int(right, "cases"));
}

static void print_median(const cJSON *rows, const cJSON *bug, const char *method)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    int found = 0;
    JSON_EACH (row, rows) {
        if (json_is(row, "report", json_text(bug, "report")) && json_is(row, "search", method) &&
            !json_get(row, "error")) {
            g_ptr_array_add(own, row);
            found += json_bool(row, "found");
        }
    }
    g_ptr_array_sort(own, compare_rows);
    printf("%-28s %-7s", json_text(bug, "report"), method);
    const cJSON *median = own->len > 0 ? own->pdata[own->len / 2] : NULL;
    if (median)
        printf(" %2d of %-2u %4s %5" PRId64 " %8.0f\n", found, own->len,
               json_bool(median, "found") ? "" : "over", json_int(median, "cases"),
               (double)json_int(median, "ms") / 1000);
    else
        puts(" could not run; bench.json says why");
}

static void print_table(const struct bench *bench, const cJSON *bugs, const cJSON *rows,
                        bool is_fresh)
{
    bool has_heading = false;
    JSON_EACH (bug, bugs) {
        if (json_bool(bug, "fresh") != is_fresh)
            continue;
        if (!has_heading)
            printf("\n%-28s search   seeds        cases  seconds (of the median seed)\n",
                   is_fresh ? "fresh bug" : "known bug");
        has_heading = true;
        POINTERS_EACH (const struct bench_method, method, bench->methods)
            print_median(rows, bug, method->name);
    }
}

/* What one search leaves of its share goes to the later ones. */
bool bench_recall(const struct bench *bench, cJSON *figures, struct error *error)
{
    g_autoptr(cJSON) bugs = public_bugs_read(bench->bugs, error);
    if (!bugs)
        return false;
    g_autoptr(GPtrArray) groups = group_by_release(bugs);
    cJSON *rows = json_array_at(figures, "recall");
    int64_t end_us = clock_after_ms(WHOLE_MS);
    int64_t methods = bench->methods->len;
    int64_t count = bench->seeds * groups->len * methods;
    for (int64_t i = 0; i < count; i++) {
        const struct bench_method *method = bench->methods->pdata[i % methods];
        struct pursuit pursuit = {*bench->search, method->name, method->course,
                                  groups->pdata[i / methods % groups->len]};
        const cJSON *first = pursuit.bugs->pdata[0];
        g_autofree char *folder = g_strdup_printf("%s/recall/%" PRId64, bench->folder, i + 1);
        pursuit.search.folder = folder;
        pursuit.search.seed += (uint64_t)(i / methods / groups->len);
        pursuit.search.budget_ms =
            CLAMP((end_us - clock_now_us()) / 1000 / (count - i), 1, bench->search->budget_ms);
        progress_note("%s on %s %s, seed %" PRIu64 ", into %s", method->name,
                      json_text(first, "package"), json_text(first, "affected"),
                      pursuit.search.seed, folder);
        if (!pursuit_run(&pursuit, rows, error) || !bench_write(bench, figures, error))
            return false;
    }
    print_table(bench, bugs, rows, false);
    print_table(bench, bugs, rows, true);
    return true;
}
