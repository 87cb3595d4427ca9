# SPDX-License-Identifier: GPL-2.0
---
- name: Require one package of each kind on the controller
  ansible.builtin.assert:
    that: query('fileglob', item) | length == 1
    fail_msg: There must be exactly one {{ item }}. Run 'make deb', or set pmuk_packages.
    quiet: true
  loop: "{{ pmuk_package_patterns }}"
  when: pmuk_packages | length > 0

- name: Learn the host's architecture and kernel
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", platform, pkg_mgr]

- name: Require arm64 and apt
  ansible.builtin.assert:
    that:
      - ansible_facts.architecture == 'aarch64'
      - ansible_facts.pkg_mgr == 'apt'
    fail_msg: >-
      pmuk's packages need arm64 and apt, and this host has
      {{ ansible_facts.architecture }} and {{ ansible_facts.pkg_mgr }}.
    quiet: true

- name: Look for the running kernel's headers
  ansible.builtin.stat:
    path: /lib/modules/{{ ansible_facts.kernel }}/build/Makefile
    get_checksum: false
    get_mime: false
    get_attributes: false
  register: pmuk_headers

- name: Refresh apt's lists
  ansible.builtin.apt:
    update_cache: true
    cache_valid_time: 3600
  changed_when: false

- name: Install the running kernel's headers
  ansible.builtin.apt:
    name: linux-headers-{{ ansible_facts.kernel }}
  when: not pmuk_headers.stat.exists

- name: Install the packages from the host's apt sources
  ansible.builtin.apt:
    name: [pmuk-dkms, pmuk]
  when: pmuk_packages | length == 0

# They go to apt's own cache, so that "apt clean" removes them.
- name: Send the packages
  ansible.builtin.copy:
    src: "{{ item }}"
    dest: /var/cache/apt/archives/
    mode: "0644"
  loop: "{{ pmuk_package_files }}"
  loop_control:
    label: "{{ item | basename }}"
  register: pmuk_sent

- name: Install the packages that were sent
  ansible.builtin.apt:
    deb: /var/cache/apt/archives/{{ item | basename }}
  loop: "{{ pmuk_package_files }}"
  loop_control:
    label: "{{ item | basename }}"
  when: not (ansible_check_mode and pmuk_sent is changed)
