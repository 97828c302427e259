/* Class data sharing for the JVMs of a package set. Each JVM lists the classes that it loads. The
 * cache gathers those lists, and before a later start they are made into one archive, which every
 * JVM of the set maps instead of reading, parsing and verifying the classes.
 *
 * It only saves time, so nothing here fails: a JVM runs without an archive that does not fit.
 * `variables` are those of cache_set_variables. */
#pragma once

#include "base/json.h"

/* Options for the JVMs of a program, with its variables expanded, that runs in `folder`. They may
 * be empty. The caller frees them. */
char *class_archive_options(const cJSON *program, const cJSON *variables, const char *folder);

/* Takes the lists out of `folder`. If they have much that the cache lacks, adds that to `news`. */
void class_archive_gather(const cJSON *variables, const char *folder, GString *news);

/* Stores what was gathered. A worker cannot, since its cache is read-only. */
void class_archive_store(const char *news);

/* Makes the archives of these programs' sets, where their lists have grown. */
void class_archive_make(const GPtrArray *programs);

/* The same before a stack starts, once enough starts have gone without to pay for it. */
void class_archive_note_start(const GPtrArray *programs);
