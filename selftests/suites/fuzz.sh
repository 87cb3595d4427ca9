#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each fuzzer, briefly and with the same inputs every time.
exec selftests/fuzz/run -runs=20000
