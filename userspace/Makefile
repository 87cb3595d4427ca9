# SPDX-License-Identifier: GPL-2.0
# Builds the tool as $(O)/pmuk.

TOP := $(abspath ..)
O ?= $(TOP)/build

.DEFAULT_GOAL := $(O)/pmuk
include rules.mk

$(O)/pmuk: $(TOOL_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS)
