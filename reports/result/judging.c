#include "reports/result/judging.h"

#include "model/schema/schema.h"

#define COMMON "reads see whole versions; the log and its files are sound"
#define GROWS "no row goes away; " COMMON
#define KEYED "no key is there twice; " COMMON
#define BY_EXPECT "it must equal its expect in SQLite"
#define BY_RUNS "it must equal what the same job leaves in runs with no fault"

static const struct judging traced = {
    "expect", "each version is its expect on a part of the source; " COMMON, BY_EXPECT};

/* By whether it has an "expect", and then a key. */
static const struct judging stateful[2][2] = {
    {{"fault-free-runs", GROWS, BY_RUNS}, {"fault-free-runs", KEYED, BY_RUNS}},
    {{"expect", GROWS, BY_EXPECT}, {"expect", KEYED, BY_EXPECT}},
};

const struct judging *judging_of(const cJSON *tables, const cJSON *sink)
{
    if (!schema_is_stateful(tables))
        return &traced;
    bool has_expect = json_get(sink, "expect") || json_get(tables, "source");
    return &stateful[has_expect][json_get(sink, "key") != NULL];
}
