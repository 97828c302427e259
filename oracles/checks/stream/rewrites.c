/* A commit that changes no file, or only rewrites files, leaves every row as it was. */
#include "oracles/checks/stream/checks.h"

#include "base/each.h"
#include "oracles/expected/stream/runs.h"

#include <inttypes.h>

static void compare(struct inquiry *inquiry, const struct version *version,
                    const struct query *before, const struct query *after)
{
    bool rewrites = version->commit->rewrites;
    const char *commit_op = rewrites ? "only rewrote files" : "changed no file";
    struct trace row = {.write_id = runs_first_difference(before->runs, after->runs)};
    struct anomaly anomaly = {UNREPEATABLE_READ, after->op, before->op};
    if (rewrites)
        anomaly = (struct anomaly){MAINTENANCE_CHANGED_DATA, version->op};
    if (row.write_id >= 0) {
        anomaly.row = &row;
        anomaly.expected = runs_copies(before->runs, row.write_id);
        anomaly.actual = runs_copies(after->runs, row.write_id);
        g_autofree char *name = stream_name_row(inquiry, row.write_id, "record");
        anomalies_add(inquiry->anomalies, anomaly,
                      "version %s %s, yet it has %" PRId64 " copies of %s"
                      ", and the version before it %" PRId64,
                      version->commit->version, commit_op, anomaly.actual, name, anomaly.expected);
    } else if (answer_values_differ(before, after)) {
        anomalies_add(inquiry->anomalies, anomaly,
                      "version %s %s, yet its rows have other values than in the version before it",
                      version->commit->version, commit_op);
    }
}

/* Several such commits in a row are decided together if the versions between them were not read. */
void rewrites_check(struct inquiry *inquiry)
{
    const struct scan *before = contents_at(inquiry->contents, 0);
    const struct version *rewrite = NULL; /* the first since `before` */
    for (int position = 1; position < (int)inquiry->versions->len; position++) {
        const struct version *version = inquiry_version(inquiry, position);
        const struct commit *commit = version->commit;
        const struct scan *after = contents_at(inquiry->contents, position);
        if (commit->parent != version[-1].commit->version || !(commit->rewrites || commit->empty))
            before = NULL;
        if (commit->rewrites && !rewrite)
            rewrite = version;
        if (before && after && before != after)
            compare(inquiry, rewrite ? rewrite : version, before->query, after->query);
        inquiry->unverified[PROPERTY_INTEGRITY] += commit->rewrites && !(before && after);
        if (after || !before) {
            before = after;
            rewrite = NULL;
        }
    }
}
