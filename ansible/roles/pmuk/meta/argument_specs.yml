# SPDX-License-Identifier: GPL-2.0
---
argument_specs:
  main:
    short_description: Install pmuk, run "pmuk validate" and gather its files
    options:
      pmuk_packages:
        type: str
        description: >-
          The controller's folder with the packages. If empty, they come from the host's apt sources.
      pmuk_results:
        type: str
        description: The controller's folder for each HOST.json.
      pmuk_validate_args:
        type: list
        elements: str
        description: More arguments for "pmuk validate".
      pmuk_keep_loaded:
        type: bool
        description: Leave the module loaded on a host where the role loaded it.
