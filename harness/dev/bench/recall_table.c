#include "dev/bench/recall_table.h"

#include "base/each.h"
#include "dev/bench/bench.h"

#include <inttypes.h>
#include <math.h>

static int compare_rows(const void *a, const void *b)
{
    const cJSON *left = *(const cJSON *const *)a;
    const cJSON *right = *(const cJSON *const *)b;
    if (json_bool(left, "found") != json_bool(right, "found"))
        return json_bool(left, "found") ? -1 : 1;
    return (int)(json_int(left, "cases") - json_int(right, "cases"));
}

const cJSON *recall_table_median(const cJSON *rows, const cJSON *bug, const char *method,
                                 int *seeds, int *found)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    *found = 0;
    JSON_EACH (row, rows) {
        if (json_is(row, "report", json_text(bug, "report")) && json_is(row, "search", method) &&
            !json_get(row, "error")) {
            g_ptr_array_add(own, row);
            *found += json_bool(row, "found");
        }
    }
    g_ptr_array_sort(own, compare_rows);
    *seeds = (int)own->len;
    return own->len > 0 ? own->pdata[own->len / 2] : NULL;
}

static int compare_ratios(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double recall_table_gain(const cJSON *bugs, const cJSON *rows, bool is_fresh, const char *figure,
                         int *count)
{
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    JSON_EACH (bug, bugs) {
        int seeds = 0;
        int found = 0;
        const cJSON *guided = recall_table_median(rows, bug, "hunt", &seeds, &found);
        const cJSON *unguided = recall_table_median(rows, bug, "unguided", &seeds, &found);
        double ratio = json_bool(guided, "found") ? (double)json_int(guided, figure) /
                                                        (double)MAX(json_int(unguided, figure), 1)
                                                  : INFINITY;
        if (json_bool(bug, "fresh") == is_fresh && guided && unguided &&
            (json_bool(guided, "found") || json_bool(unguided, "found")))
            g_array_append_val(ratios, ratio);
    }
    g_array_sort(ratios, compare_ratios);
    *count = (int)ratios->len;
    const double *sorted = (double *)ratios->data;
    return *count > 0 ? (sorted[(*count - 1) / 2] + sorted[*count / 2]) / 2 : 0;
}

static void print_median(const cJSON *rows, const cJSON *bug, const char *method)
{
    int seeds = 0;
    int found = 0;
    const cJSON *median = recall_table_median(rows, bug, method, &seeds, &found);
    printf("%-28s %-8s", json_text(bug, "report"), method);
    if (median)
        printf(" %2d of %-2d %4s %5" PRId64 " %8.0f\n", found, seeds,
               json_bool(median, "found") ? "" : "over", json_int(median, "cases"),
               (double)json_int(median, "ms") / 1000);
    else
        puts(" could not run; bench.json says why");
}

void recall_table_print(const GPtrArray *methods, const cJSON *bugs, const cJSON *rows,
                        bool is_fresh)
{
    bool has_heading = false;
    JSON_EACH (bug, bugs) {
        if (json_bool(bug, "fresh") != is_fresh)
            continue;
        if (!has_heading)
            printf("\n%-28s search    seeds        cases  seconds (of the median seed)\n",
                   is_fresh ? "fresh bug" : "known bug");
        has_heading = true;
        POINTERS_EACH (const struct bench_method, method, methods)
            print_median(rows, bug, method->name);
    }
    int count = 0;
    double cases = recall_table_gain(bugs, rows, is_fresh, "cases", &count);
    double time = recall_table_gain(bugs, rows, is_fresh, "ms", &count);
    if (count > 0)
        printf("hunt to unguided, by the median of %d bugs: %.2f times the cases, %.2f times the "
               "seconds\n",
               count, cases, time);
}
