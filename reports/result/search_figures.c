#include "reports/result/search_figures.h"

static enum search_kind kind_of(const char *command)
{
    if (g_strcmp0(command, "bisect") == 0)
        return SEARCH_BISECTS;
    return g_strcmp0(command, "replay") == 0 ? SEARCH_REPLAYS : SEARCH_EXPLORES;
}

struct search_figures *search_figures_new(const char *command)
{
    struct search_figures search = {
        .command = g_strdup(command),
        .kind = kind_of(command),
        .may_miss = kind_of(command) != SEARCH_REPLAYS,
        .jobs = FIGURE_UNKNOWN,
        .cells = FIGURE_UNKNOWN,
        .first_finding_ms = FIGURE_UNKNOWN,
        .covered = FIGURE_UNKNOWN,
        .classes = FIGURE_UNKNOWN,
        .classes_covered = FIGURE_UNKNOWN,
        .classes_ms = FIGURE_UNKNOWN,
        .beyond = FIGURE_UNKNOWN,
        .causes_beyond = FIGURE_UNKNOWN,
        .elapsed_ms = FIGURE_UNKNOWN,
        .cases_per_minute = FIGURE_UNKNOWN,
    };
    return g_memdup2(&search, sizeof search);
}

void search_figures_free(struct search_figures *search)
{
    g_free(search->command);
    g_free(search->package);
    g_free(search->absent_in);
    g_free(search->first_in);
    g_free(search->last_in);
    g_free(search->fixed_in);
    cJSON_Delete(search->versions);
    g_free(search);
}

struct search_figures *search_figures_from_json(const cJSON *json)
{
    struct search_figures *search = search_figures_new(json_text(json, "command"));
    search->may_miss = json_bool(json, "may_miss");
    search->jobs = json_int_or(json, "jobs", FIGURE_UNKNOWN);
    search->cells = json_int_or(json, "cells", FIGURE_UNKNOWN);
    search->first_finding_ms = json_int_or(json, "first_finding_ms", FIGURE_UNKNOWN);
    search->covered = json_int_or(json, "covered", FIGURE_UNKNOWN);
    search->classes = json_int_or(json, "classes", FIGURE_UNKNOWN);
    search->classes_covered = json_int_or(json, "classes_covered", FIGURE_UNKNOWN);
    search->classes_ms = json_int_or(json, "classes_ms", FIGURE_UNKNOWN);
    search->beyond = json_int_or(json, "beyond", FIGURE_UNKNOWN);
    search->causes_beyond = json_int_or(json, "causes_beyond", FIGURE_UNKNOWN);
    search->elapsed_ms = json_int_or(json, "elapsed_ms", FIGURE_UNKNOWN);
    search->cases_per_minute = json_int_or(json, "cases_per_minute", FIGURE_UNKNOWN);
    search->package = g_strdup(json_text(json, "package"));
    search->absent_in = g_strdup(json_text(json, "absent_in"));
    search->first_in = g_strdup(json_text(json, "first_in"));
    search->last_in = g_strdup(json_text(json, "last_in"));
    search->fixed_in = g_strdup(json_text(json, "fixed_in"));
    search->versions = cJSON_Duplicate(json_get(json, "versions"), true);
    return search;
}

cJSON *search_figures_to_json(const struct search_figures *search)
{
    cJSON *json = cJSON_CreateObject();
    json_set_any_text(json, "command", search->command);
    if (search->may_miss)
        json_set_bool(json, "may_miss", true);
    figure_set(json, "jobs", search->jobs);
    figure_set(json, "cells", search->cells);
    figure_set(json, "first_finding_ms", search->first_finding_ms);
    figure_set(json, "covered", search->covered);
    figure_set(json, "classes", search->classes);
    figure_set(json, "classes_covered", search->classes_covered);
    figure_set(json, "classes_ms", search->classes_ms);
    figure_set(json, "beyond", search->beyond);
    figure_set(json, "causes_beyond", search->causes_beyond);
    figure_set(json, "elapsed_ms", search->elapsed_ms);
    figure_set(json, "cases_per_minute", search->cases_per_minute);
    json_set_any_text(json, "package", search->package);
    json_set_any_text(json, "absent_in", search->absent_in);
    json_set_any_text(json, "first_in", search->first_in);
    json_set_any_text(json, "last_in", search->last_in);
    json_set_any_text(json, "fixed_in", search->fixed_in);
    json_set_copy(json, "versions", search->versions);
    return json;
}

static void add(int64_t *sum, int64_t figure)
{
    if (figure_is_known(figure))
        *sum = figure_or_zero(*sum) + figure;
}

void search_figures_merge(struct search_figures *search, const struct search_figures *other)
{
    add(&search->covered, other->covered);
    add(&search->classes_covered, other->classes_covered);
    if (figure_is_known(search->classes) && figure_is_known(other->classes))
        search->classes =
            MIN(search->classes, other->classes); /* of the one that has learnt most */
    /* One shard cannot tell which causes the others' classes have shown. */
    search->classes_ms = search->beyond = search->causes_beyond = FIGURE_UNKNOWN;
    add(&search->jobs, other->jobs);
    add(&search->cases_per_minute, other->cases_per_minute);
    search->elapsed_ms = MAX(search->elapsed_ms, other->elapsed_ms);
    if (figure_is_known(other->first_finding_ms) &&
        (!figure_is_known(search->first_finding_ms) ||
         other->first_finding_ms < search->first_finding_ms))
        search->first_finding_ms = other->first_finding_ms;
}
