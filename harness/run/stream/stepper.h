/* The `lockstep` schedule of a stream: its operations are steps, which run one after another.
 *
 * The jobs take a checkpoint only at a `trigger`. They settle after each batch, trigger and fault,
 * so what a checkpoint holds does not depend on time. Two steps overlap only while a fault holds a
 * request of the first for its rival. */
#pragma once

#include "run/stream/stream_load.h"

/* Borrows `load`, whose other parts are there. */
struct stepper *stepper_new(struct stream_load *load);
void stepper_free(struct stepper *stepper); /* accepts NULL */

bool stepper_collect(struct stepper *stepper, struct error *error);
bool stepper_dispatch(struct stepper *stepper, struct error *error);

struct frontier stepper_frontier(const struct stepper *stepper);

/* When a step of the load last ended, or 0. */
int64_t stepper_progress_us(const struct stepper *stepper);

/* Drops the triggers that wait, and stops waiting for the jobs. */
void stepper_give_up(struct stepper *stepper);
