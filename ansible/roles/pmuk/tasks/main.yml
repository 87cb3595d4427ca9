# SPDX-License-Identifier: GPL-2.0
---
# First, so that a host that fails in any way has no result that could pass for a new one.
- name: Set the last result aside
  ansible.builtin.command:
    argv: [mv, -f, "{{ pmuk_result }}", "{{ pmuk_result }}.old"]
    removes: "{{ pmuk_result }}"
  delegate_to: localhost
  vars:
    ansible_become: false
  tags: pmuk_validate

- name: Install
  ansible.builtin.import_tasks: install.yml
  tags: pmuk_install

- name: Validate
  ansible.builtin.import_tasks: validate.yml
  when: not ansible_check_mode
  tags: pmuk_validate
