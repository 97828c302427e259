/* How soon the searches find a bug, beside faults on a timer. And how many more cases a hunt runs
 * on a job that it steps. */
#include "base/files.h"
#include "base/interrupt.h"
#include "base/names.h"
#include "dev/bench/bench.h"
#include "search/hunt.h"
#include "search/sweep.h"

#include <inttypes.h>

const struct bench_method bench_methods[] = {{"timer", hunt_course_blind},
                                             {"unguided", hunt_course_unguided},
                                             {"hunt", hunt_course},
                                             {"sweep", sweep_course},
                                             {0}};

bool bench_write(const struct bench *bench, const cJSON *figures, struct error *error)
{
    g_autofree char *path = g_build_filename(bench->folder, "bench.json", NULL);
    return json_write(path, figures, error);
}

/* Where the baseline found nothing, its whole time is a lower bound. */
static void print_row(const cJSON *figures, const cJSON *baseline)
{
    double found_ms = (double)json_int(figures, "first_finding_ms");
    double baseline_ms =
        (double)json_int_or(baseline, "first_finding_ms", json_int(baseline, "elapsed_ms"));
    printf("%-8s %14" PRId64 " %9" PRId64, json_text(figures, "command"),
           json_int(figures, "cases_per_minute"), json_int(figures, "causes"));
    if (found_ms > 0)
        printf(" %11.1f s   %s%.1f\n", found_ms / 1000,
               json_get(baseline, "first_finding_ms") ? "" : "over ", baseline_ms / found_ms);
    else
        printf(" %13s\n", "none");
}

static bool measure(struct search search, const char *folder, const struct bench_method *method,
                    cJSON *rows, struct error *error)
{
    g_autofree char *own = g_build_filename(folder, method->name, NULL);
    search.folder = own;
    g_autoptr(summary_t) summary = files_make_folder(own, error)
                                       ? search_run(&search, method->name, method->course, error)
                                       : NULL;
    if (!summary || !interrupt_check(error))
        return false;
    if (summary->conclusion.verdict == VERDICT_ERROR)
        return error_harness(error, "%s", names_of(summary->conclusion.reasons)[0]);
    cJSON *row = search_figures_to_json(summary_search(summary));
    cJSON_AddItemToArray(rows, row);
    json_set_int(row, "cases", summary->entries->len);
    json_set_int(row, "findings", summary->findings->len);
    json_set_int(row, "causes", summary->causes->len);
    return true;
}

bool bench_searches(const struct bench *bench, cJSON *figures, struct error *error)
{
    cJSON *rows = json_array_at(figures, "searches");
    for (const struct bench_method *method = bench_methods; method->name; method++) {
        if (!measure(*bench->search, bench->folder, method, rows, error))
            return false;
    }
    printf("\nsearch   cases a minute    causes first finding   times sooner than the timer\n");
    JSON_EACH (row, rows)
        print_row(row, json_first(rows));
    return true;
}

static double pace_of(const cJSON *row)
{
    return (double)json_int(row, "cases") * 60000 / (double)MAX(json_int(row, "elapsed_ms"), 1);
}

bool bench_lockstep(const struct bench *bench, cJSON *figures, struct error *error)
{
    if (!search_steps_job(bench->search))
        return error_input(error,
                           "lockstep: this needs a --stack whose job can be stepped, such as "
                           "flink-iceberg, and no \"schedule\": \"free\"");
    cJSON *rows = json_array_at(figures, "lockstep");
    struct search free = *bench->search;
    free.has_timers = true;
    if (!measure(free, bench->folder, &(struct bench_method){"free", hunt_course}, rows, error) ||
        !measure(*bench->search, bench->folder, &(struct bench_method){"lockstep", hunt_course},
                 rows, error))
        return false;
    printf("\nhunt       cases   seconds   cases a minute   times the free one's\n");
    JSON_EACH (row, rows)
        printf("%-8s %7" PRId64 " %9" PRId64 " %16.1f   %.1f\n", json_text(row, "command"),
               json_int(row, "cases"), json_int(row, "elapsed_ms") / 1000, pace_of(row),
               pace_of(row) / pace_of(json_first(rows)));
    return true;
}
