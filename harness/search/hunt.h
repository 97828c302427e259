/* Learns what the stack can do from one clean case, and then runs random ones (swarm.h). */
#pragma once

#include "search/search.h"

/* Steered by guide/guide.h. */
search_course hunt_course;

/* Each case depends on the seed and its number alone. */
search_course hunt_course_unguided;

/* The same with faults on a timer alone: the baseline that aimed faults are measured against. */
search_course hunt_course_blind;
