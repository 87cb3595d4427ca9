# SPDX-License-Identifier: GPL-2.0
---
# A relative folder starts where ansible-playbook was run.
pmuk_package_folder: "{{ [lookup('env', 'PWD'), pmuk_packages | expanduser] | path_join | normpath }}"
pmuk_result_folder: "{{ [lookup('env', 'PWD'), pmuk_results | expanduser] | path_join }}"
pmuk_result: "{{ pmuk_result_folder }}/{{ inventory_hostname }}.json"

pmuk_package_patterns:
  - "{{ pmuk_package_folder }}/pmuk-dkms_*_all.deb"
  - "{{ pmuk_package_folder }}/pmuk_*_arm64.deb"
pmuk_package_files: "{{ query('fileglob', *pmuk_package_patterns) if pmuk_packages else [] }}"
