/* Runs the cells of a sweep, as far as its budget goes: one of each class (classes.h), and then the
 * others in an order that the seed draws.
 *
 * A cell's case has the same number whenever it runs, so a sweep can be resumed and sharded. */
#pragma once

#include "search/cells.h"

struct tour {
    struct search *search;
    GArray *visits; /* one for each cell */
    bool has_stopped;
};

struct tour tour_new(struct search *search);
void tour_clear(struct tour *tour);

/* Adds the cells from `first` on, and numbers them after `*number`, which is moved on. What they
 * point to must outlast it. */
void tour_add(struct tour *tour, const GArray *cells, guint first, int64_t *number);

/* Each begins the cells so far that have not begun: in their order, or by class. The second also
 * recalls, and counts the classes. */
bool tour_run_in_order(struct tour *tour, struct error *error);
bool tour_run_by_class(struct tour *tour, struct error *error);

/* Waits for its cases, and takes those that an earlier run got to and this one did not. */
void tour_recall(struct tour *tour);

/* Begins a cell, or a clean run, as the case with this number. Returns its index, or -1. */
int tour_begin_cell(struct search *search, int64_t number, const struct cell *cell,
                    struct error *error);
