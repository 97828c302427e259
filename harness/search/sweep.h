/* Learns each operation's requests from a clean run, and then tries the cells (cells.h) in order.
 * A case's number depends only on the clean runs, so a sweep can go on in its own folder. */
#pragma once

#include "search/search.h"

search_course sweep_course;
