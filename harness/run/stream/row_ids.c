#include "run/stream/row_ids.h"

#include "history/stream_history.h"
#include "model/row.h"
#include "model/schema/spelling.h"

struct row_ids {
    GHashTable *by_line; /* the sink's number and the line, to a GArray with the id of each copy */
    GArray *counts;      /* by sink */
    bool are_used_up;
};

struct row_ids *row_ids_new(void)
{
    struct row_ids ids = {
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        g_array_new(FALSE, TRUE, sizeof(int64_t))};
    return g_memdup2(&ids, sizeof ids);
}

void row_ids_free(struct row_ids *ids)
{
    if (!ids)
        return;
    g_hash_table_unref(ids->by_line);
    g_array_unref(ids->counts);
    g_free(ids);
}

int64_t row_ids_take(struct row_ids *ids, const struct cluster *cluster, int sink, const char *line,
                     GHashTable *copies)
{
    bool fits = false;
    g_autofree char *spelled = spelling_of_read(
        json_get(cJSON_GetArrayItem(cluster->sinks, sink), "columns"), line, &fits);
    g_autofree char *name = g_strdup_printf("%d %s", sink, spelled);
    GArray *known = g_hash_table_lookup(ids->by_line, name);
    if (!known)
        g_hash_table_insert(ids->by_line, g_steal_pointer(&name),
                            known = g_array_new(FALSE, FALSE, sizeof(int64_t)));
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(copies, known));
    g_hash_table_insert(copies, known, GUINT_TO_POINTER(earlier + 1));
    if (earlier < known->len)
        return g_array_index(known, int64_t, earlier);
    g_array_set_size(ids->counts, (guint)cluster_count_sinks(cluster));
    int64_t *count = &g_array_index(ids->counts, int64_t, sink);
    ids->are_used_up |= *count == ROW_IDS_PER_OPERATION;
    if (ids->are_used_up)
        return ROW_NULL;
    g_array_append_val(known, *count);
    stream_history_sink_row(cluster->history, sink, *count, spelled, earlier + 1);
    return (*count)++;
}

bool row_ids_are_used_up(const struct row_ids *ids)
{
    return ids && ids->are_used_up;
}
