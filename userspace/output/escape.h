/* SPDX-License-Identifier: GPL-2.0 */
/* Writing text so that it stays text. */
#ifndef PMUK_OUTPUT_ESCAPE_H
#define PMUK_OUTPUT_ESCAPE_H

#include "lib/base.h"

/* For XML, SVG and HTML: both content and quoted attributes. */
void escape_xml(FILE *out, const char *text);

/* One CSV field. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
void escape_csv(FILE *out, const char *text);

/* A label's value in Prometheus's text format, with its quotes. */
void escape_prometheus(FILE *out, const char *text);

/* With '?' for whatever a terminal would take as a command. */
void escape_terminal(FILE *out, const char *text);

#endif
