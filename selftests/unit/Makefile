# SPDX-License-Identifier: GPL-2.0
# Builds each test_*.c, and the tool for the test_*.sh scripts, under ASan and UBSan.

TOP := $(abspath ../..)
O ?= $(TOP)/build/unit
CFLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

PROGRAMS := $(patsubst %.c,$(O)/%,$(wildcard test_*.c))

.PHONY: all
all: $(PROGRAMS) $(O)/pmuk

include $(TOP)/userspace/rules.mk

$(O)/pmuk: $(TOOL_OBJECTS)
	$(CC) $(CFLAGS) -o $@ $^ $(TOOL_LIBS)

$(O)/libpmuk.a: $(filter-out %/userspace/main.o,$(TOOL_OBJECTS))
	$(RM) $@
	$(AR) qcs $@ $^

$(PROGRAMS): $(O)/%: $(O)/obj/selftests/unit/%.o $(O)/obj/selftests/unit/ktap.o $(O)/libpmuk.a
	$(CC) $(CFLAGS) -o $@ $^ $(TOOL_LIBS)

-include $(wildcard $(O)/obj/selftests/unit/*.d)
