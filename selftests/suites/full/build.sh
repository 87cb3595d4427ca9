#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The ways in which a user builds and installs: make, make install, make clean and dkms.

# shellcheck source=selftests/lab/lib/check.sh
. selftests/lab/lib/check.sh

headers=$(selftests/lab/run --print headers)
release=$(selftests/lab/run --print release)
version=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' dkms.conf)
src=$tmp/src/pmuk-$version
copy_checkout "$src"
pristine=$(cd "$src" && find . | sort)

build() {
	capture make -s -j2 -C "$src" CFLAGS=-O0 "$@"
}

# is_module FILE: it was built for the lab's kernel.
is_module() {
	ended 0 && contains "$(modinfo -F vermagic "$1")" "$release" aarch64
}

name="on another architecture, make builds the tool alone and says so"
if [ "$(uname -m)" = aarch64 ]; then
	skip "$name" "this is arm64"
else
	build
	check "$name" contains "$status $out" "0 Built the tool alone"
fi
build KDIR="$tmp/none" module
check "missing kernel headers get the package's name" ended 2 "apt install linux-headers-"
build KDIR="$headers" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-
check "make cross-builds the module" is_module "$src/pmuk.ko"

build clean
# Debian configures its kernel for GCC, with flags that clang lacks.
build -j"$(nproc)" KDIR="$headers" ARCH=arm64 LLVM=1 CC=clang LD=ld.lld CONFIG_CC_IS_GCC= CONFIG_CC_IS_CLANG=y \
	CONFIG_AS_IS_GNU= CONFIG_AS_IS_LLVM=y CONFIG_CC_HAS_MIN_FUNCTION_ALIGNMENT= CONFIG_UBSAN= \
	KCFLAGS='-Werror -Wno-unknown-warning-option' module
check "clang builds the module without a warning" is_module "$src/pmuk.ko"
check "and it was clang that did" contains "$(readelf -p .comment "$src/pmuk.ko")" "clang version"

build install DESTDIR="$tmp/a root" PREFIX=/opt/p
prefix="$tmp/a root/opt/p"
check "make install gives a tool that runs" contains "$("$prefix/bin/pmuk" --help)" doctor
check "make install gives the manual and completion" \
	test -s "$prefix/share/man/man1/pmuk.1" -a -s "$prefix/share/bash-completion/completions/pmuk"
check "make install gives programs their header" diff -r module/include/uapi "$prefix/include"
check "make install gives modules every header" diff -r module/include "$prefix/share/pmuk/include"

build clean
check "make clean leaves the sources and nothing else" \
	diff <(echo "$pristine") <(cd "$src" && find . | sort)

mkdir "$tmp/dkms"
capture dkms build "pmuk/$version" --dkmstree "$tmp/dkms" --sourcetree "$tmp/src" \
	--installtree "$tmp/modules" -k "$release" -a aarch64 --kernelsourcedir "$headers"
check "dkms builds the module" is_module "$tmp/dkms/pmuk/$version/$release"/aarch64/module/pmuk.ko*

finish
