/* A write that was lost is a victim. This finds the operation that did the harm, where the requests
 * show one. */
#pragma once

#include "oracles/expected/inquiry.h"

/* Blames such an anomaly on an operation that a fault misled into committing again, on top of the
 * victim's commit. The victim becomes the anomaly's `other`. Any other anomaly stays as it is. */
void culprit_blame(const struct inquiry *inquiry, struct anomaly *anomaly);
