#include "model/schema/trial.h"

#include "base/each.h"
#include "base/names.h"
#include "model/schema/transform.h"

enum { TRIAL_RECORDS = 300 };

/* The query on many records must give what it gives on each of them. */
static bool check_row_by_row(const cJSON *tables, const struct traced_batch *batch,
                             struct error *error)
{
    g_autoptr(transform_t) transform = transform_open(tables, error);
    if (!transform)
        return false;
    transform_load(transform, (char **)batch->records->pdata, batch->records->len);
    for (guint i = 0; i < batch->sinks->len; i++) {
        const GPtrArray *singly = batch->sinks->pdata[i];
        g_autoptr(GPtrArray) together = transform_run(transform, (int)i, error);
        if (!together)
            return false;
        bool agree = together->len == singly->len;
        POINTERS_EACH (struct traced_row, row, singly)
            agree = agree && names_find(names_of(together), row->line) >= 0;
        if (!agree)
            return error_input(
                error,
                "sink \"%s\": expect must treat each source row by itself, and the same each time; "
                "to keep the last row of each key, give the sink a key",
                json_text(cJSON_GetArrayItem(json_get(tables, "sinks"), (int)i), "name"));
    }
    return true;
}

bool trial_run(const struct tracer_setting *setting, struct error *error)
{
    g_autoptr(tracer_t) tracer = tracer_open(setting, error);
    const struct traced_batch *batch =
        tracer ? tracer_make_batch(tracer, 1, 0, TRIAL_RECORDS, error) : NULL;
    return batch && check_row_by_row(setting->tables, batch, error) &&
           tracer_make_batch(tracer, 2, setting->partitions - 1, 1, error);
}
