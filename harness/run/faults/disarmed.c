/* A fault that is disarmed keeps its place in the order of turns, and does nothing there. */
#include "run/faults/fault.h"

static bool start(struct fault *fault, struct error *error)
{
    return true;
}

static bool spares_everyone(const struct fault *fault)
{
    return true;
}

const struct injector *disarmed_injector(const struct injector *armed)
{
    static const struct injector sudden = {.is_sudden = true, .start = start};
    static const struct injector lasting = {.is_aimed = spares_everyone, .start = start};
    return armed->is_sudden ? &sudden : &lasting;
}
