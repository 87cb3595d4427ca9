# SPDX-License-Identifier: GPL-2.0
# How the tool's objects are built. The includer sets TOP (the source tree) and O (the output).

PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' $(TOP)/dkms.conf)
PACKAGES := json-c libdw libelf libdebuginfod libbpf libzstd

TOOL_CFLAGS = -std=gnu11 -pthread -Wall -Wextra -Wno-unused-parameter -Wshadow \
	-Wmissing-prototypes -Wstrict-prototypes $(if $(WERROR),-Werror) \
	-D_GNU_SOURCE -DPMUK_VERSION='"$(VERSION)"' \
	-I$(TOP)/userspace -I$(TOP)/module -I$(TOP)/module/include $(PACKAGE_CFLAGS)
PACKAGE_CFLAGS := $(shell $(PKG_CONFIG) --silence-errors --cflags $(PACKAGES))
TOOL_LIBS := -pthread -Wl,--as-needed \
	$(shell $(PKG_CONFIG) --silence-errors --libs $(PACKAGES)) -lm

TOOL_SOURCES := $(sort $(shell find $(TOP)/userspace $(TOP)/module/lib -name '*.c'))
TOOL_OBJECTS := $(TOOL_SOURCES:$(TOP)/%.c=$(O)/obj/%.o)

$(O)/obj/%.o: $(TOP)/%.c | libraries
	@mkdir -p $(@D)
	$(CC) $(TOOL_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

.PHONY: libraries
libraries:
	@$(PKG_CONFIG) --exists --print-errors $(PACKAGES) || { \
		echo 'The tool needs its libraries. On Debian: apt install pkgconf libjson-c-dev' \
		     'libdw-dev libelf-dev libdebuginfod-dev libbpf-dev libzstd-dev' >&2; exit 1; }

-include $(TOOL_OBJECTS:.o=.d)
