# SPDX-License-Identifier: GPL-2.0
---
- name: Load the module
  ansible.builtin.shell: |
    test -d /sys/module/pmuk && exit
    modprobe pmuk || { pmuk doctor; exit 1; }
    echo loaded
  register: pmuk_load
  changed_when: pmuk_load.stdout == 'loaded'

- name: Run pmuk validate, and leave the host as it was
  block:
    # Not in /tmp: what was written before a crash must outlive the reboot.
    - name: Make a folder for the result
      ansible.builtin.tempfile:
        path: /var/tmp
        prefix: pmuk-validate.
        state: directory
      register: pmuk_folder
      changed_when: false

    - name: Run pmuk validate
      ansible.builtin.command:
        argv: "{{ ['pmuk', 'validate', '-o', pmuk_folder.path ~ '/result.json'] + pmuk_validate_args }}"
      register: pmuk_run
      changed_when: false
      failed_when: false

    # Status 3 is a finding about the core, and its file is whole.
    - name: Gather the result
      ansible.builtin.fetch:
        src: "{{ pmuk_folder.path }}/result.json"
        dest: "{{ pmuk_result }}{{ '' if pmuk_run.rc in [0, 3] else '.partial' }}"
        flat: true
        fail_on_missing: "{{ pmuk_run.rc in [0, 3] }}"

    - name: Remove the host's copy
      ansible.builtin.file:
        path: "{{ pmuk_folder.path }}"
        state: absent
      changed_when: false

    - name: Report a failure of pmuk validate
      ansible.builtin.fail:
        msg: "pmuk validate ended with status {{ pmuk_run.rc }}: {{ pmuk_run.stderr or pmuk_run.msg }}"
      when: pmuk_run.rc not in [0, 3]

  always:
    - name: Unload the module
      ansible.builtin.command: rmmod pmuk
      changed_when: true
      when: pmuk_load.stdout == 'loaded' and not pmuk_keep_loaded | bool
