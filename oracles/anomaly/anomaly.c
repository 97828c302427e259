#include "oracles/anomaly/anomaly.h"

#include <inttypes.h>

struct op_label anomaly_label(const struct operation *op)
{
    struct op_label label = {"an unknown operation"};
    if (op)
        g_snprintf(label.text, sizeof label.text, "%s %" PRId64 "%s by %.40s", op_name(op->kind),
                   op->id, op->of_sibling ? " of the sibling" : "", op->actor);
    return label;
}
