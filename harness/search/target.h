/* A stored violation that shrink and bisect try to bring back. */
#pragma once

#include "reports/result/result.h"
#include "spec/plan/plan.h"

struct target {
    const char *folder; /* borrowed */
    struct plan *plan;
    struct result *result;
    GPtrArray *kinds; /* of anomaly, by name */
};

/* `kinds` are those to look for; with none, all that the case has. Close it after a failure too. */
bool target_open(struct target *target, const char *folder, const GPtrArray *kinds,
                 struct error *error);
void target_close(struct target *target);

typedef struct target target_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(target_t, target_close)

/* How many of the kinds `result` has. It may be NULL. A library has many bugs of one kind in its
 * statements, so in a statement case each must also be in the same kind of statement, with the same
 * trait. */
guint target_count_shown(const struct target *target, const struct result *result);
