#include "model/schema/pools.h"

#include "model/schema/values.h"

enum {
    FEW = 6,
    KEY_VARIANTS = 3,
    UNMATCHED_PERCENT = 5, /* they get the number -1, which no key has */
    DRAWS_OF_A_VALUE = 6,  /* in a pool with no key */
    /* Two primes, so that the multiples of one do not repeat below the other. */
    DISTINCT_STRIDE = 7919,
    DISTINCT_RANGE = 200003,
};

struct pool {
    int members;
    bool has_key;
    int64_t count; /* of the numbers in use, or else of the draws */
};

struct pools {
    uint64_t seed;
    struct pool *all;
    int64_t distinct;
};

struct pools *pools_new(const cJSON *tables, uint64_t seed)
{
    struct pools pools = {seed, g_new0(struct pool, cJSON_GetArraySize(json_get(tables, "pools")))};
    JSON_EACH (source, json_get(tables, "sources")) {
        JSON_EACH (member, json_get(source, "pools")) {
            pools.all[member->valueint].members++;
            pools.all[member->valueint].has_key |=
                json_lists(json_get(source, "key"), member->string) &&
                !json_get(source, "loaded_records");
        }
    }
    return g_memdup2(&pools, sizeof pools);
}

void pools_free(struct pools *pools)
{
    g_free(pools->all);
    g_free(pools);
}

static int64_t pick_recent(struct random *random, int64_t count)
{
    return count - 1 - random_below(random, MIN(count, FEW));
}

int64_t pools_pick_earlier(struct random *random, int64_t count)
{
    int64_t way = random_below(random, 3);
    return way == 0 ? pick_recent(random, count)
                    : random_below(random, way == 1 ? MIN(count, FEW) : count);
}

/* Each column of a composite key repeats, so a job that goes by only one of them is caught. */
static int64_t number_in_key(const cJSON *key, const char *name, int64_t number)
{
    int count = cJSON_GetArraySize(key);
    if (count == 1)
        return number;
    return g_str_equal(cJSON_GetArrayItem(key, count - 1)->valuestring, name)
               ? number / KEY_VARIANTS
               : number % KEY_VARIANTS;
}

/* Few values on both sides of a join would give rows without number. */
static int64_t pick(struct pool *pool, struct random *random)
{
    if (pool->has_key && random_chance(random, UNMATCHED_PERCENT))
        return -1;
    if (pool->has_key)
        return pools_pick_earlier(random, pool->count + FEW / 2);
    if (pool->members == 1)
        return random_below(random, FEW);
    return pick_recent(random, pool->count++ / DRAWS_OF_A_VALUE + 1);
}

cJSON *pools_choose(void *context, const cJSON *type, const char *path)
{
    const struct pools_draw *draw = context;
    const cJSON *key = json_get(draw->source, "key");
    const cJSON *member = json_get(json_get(draw->source, "pools"), path);
    struct pool *pool = member ? &draw->pools->all[member->valueint] : NULL;
    int64_t number = 0;
    if (json_lists(key, path)) {
        number = number_in_key(key, path, draw->key);
        if (pool)
            pool->count = MAX(pool->count, number + 1);
    } else if (pool) {
        if (values_draw_null(type, draw->random))
            return cJSON_CreateNull();
        number = pick(pool, draw->random);
    } else if (json_lists(json_get(draw->source, "distinct"), path)) {
        number = draw->pools->distinct++ * DISTINCT_STRIDE % DISTINCT_RANGE;
    } else {
        return NULL;
    }
    return values_numbered(type, json_get(json_get(draw->source, "values"), path),
                           draw->pools->seed, number);
}
