/* Which of the stack's replies a search may give to a request. */
#pragma once

#include "search/search.h"

/* The names of those that fit the position, for the request fault with that name. They are
 * borrowed. Those that ask the client to try again come first, and else the stack's order holds. */
GPtrArray *search_replies_at(const struct search *search, const char *fault,
                             const struct position *position);

/* The same for an outage of that service: those that fit all of its requests. */
GPtrArray *search_replies_of(const struct search *search, const char *service);
