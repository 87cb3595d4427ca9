# SPDX-License-Identifier: GPL-2.0
# The lab's CPU model, a QEMU plugin: make O=DIR PLUGIN_INCLUDE=DIR_WITH_qemu-plugin.h

O ?= .
PLUGIN_INCLUDE ?= /usr/include
CFLAGS ?= -O2 -g

# Link-time inlining matters: every guest load and store passes through four of these files.
model_flags := -std=gnu11 -Wall -Wextra -Wno-unused-parameter -Wshadow -Wmissing-prototypes \
	-Werror -flto -fPIC -fvisibility=hidden -isystem $(PLUGIN_INCLUDE) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0))

$(O)/model.so: $(wildcard *.c *.h) Makefile
	@mkdir -p $(O)
	$(CC) $(model_flags) $(CFLAGS) -shared -o $@.new $(filter %.c,$^)
	@mv $@.new $@
