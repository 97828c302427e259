#include "system/cluster/passing.h"

#include "base/each.h"
#include "system/clock/vdso.h"

static const int64_t year_ms = INT64_C(365) * 24 * 3600 * 1000;

/* Clocks count nanoseconds in 64 bits, which last until 2262. */
enum { YEARS_OF_A_CLUSTER = 5, YEAR_LIMIT = 100 };

const char *passing_obstacle(const struct stack *stack)
{
    if (stack->has_servers)
        return "the clocks of your own servers cannot be moved";
    if (stack->services->len == 0)
        return "the stack has no service, and the times of local files cannot be moved";
    return vdso_obstacle();
}

bool cluster_pass_time(struct cluster *cluster, int64_t ms, struct error *error)
{
    const char *obstacle = passing_obstacle(cluster->stack);
    if (obstacle)
        return error_set(error, ERROR_UNSUPPORTED, "time cannot pass: %s", obstacle);
    if (ms < 0 || ms > (YEAR_LIMIT * year_ms) - cluster->ahead_ms)
        return error_input(error, "time passes forward, and by at most %d years in all",
                           YEAR_LIMIT);
    cluster->ahead_ms += ms;
    struct jump jump = {passing_now_ms(cluster), cluster->ahead_ms};
    g_array_append_val(cluster->jumps, jump);
    POINTERS_EACH (struct node, node, cluster->nodes) {
        if (node->pid > 0 && !cluster->platform->set_clock(node, error))
            return error_prefix(error, "time cannot pass for %s", node->name);
    }
    return true;
}

int64_t passing_now_ms(const struct cluster *cluster)
{
    return (g_get_real_time() / 1000) + cluster->ahead_ms;
}

void passing_make_real(const struct cluster *cluster, cJSON *object, const char *key)
{
    gint64 at_ms = 0;
    int64_t ahead_ms = 0;
    const char *text = json_text(object, key);
    if (!text || !g_ascii_string_to_signed(text, 10, 0, INT64_MAX, &at_ms, NULL))
        return;
    ARRAY_EACH (struct jump, jump, cluster->jumps) {
        if (jump->to_ms <= at_ms)
            ahead_ms = jump->ahead_ms;
    }
    json_set_long(object, key, at_ms - ahead_ms);
}

bool passing_has_gone_far(const struct cluster *cluster)
{
    return cluster->ahead_ms > YEARS_OF_A_CLUSTER * year_ms;
}
