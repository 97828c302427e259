/* Learns what the stack can do from one clean case, and then runs random ones (swarm.h). */
#pragma once

#include "search/search.h"

search_course hunt_course;

/* The same with faults on a timer alone: the baseline that aimed faults are measured against. */
search_course hunt_course_blind;
