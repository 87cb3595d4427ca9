# SPDX-License-Identifier: GPL-2.0

pmuk-y += $(addprefix module/sample/, sample.o files.o keys.o workload.o recording.o log.o \
	reader.o format_text.o format_binary.o describe.o api.o session.o probe.o)
pmuk-y += $(addprefix module/sample/, spe.o spe_caps.o spe_loan.o spe_unit.o interrupt.o)
pmuk-y += $(addprefix module/sample/tag/, tag.o names.o ranges.o image.o percpu.o slab.o \
	slab_layout.o stack.o vmalloc.o)
pmuk-y += $(addprefix module/lib/, spe_packet.o a64.o a64_sve.o)
