# SPDX-License-Identifier: GPL-2.0
---
pmuk_packages: "{{ role_path }}/../../../build"
pmuk_results: pmuk-results
pmuk_validate_args: []
pmuk_keep_loaded: false
