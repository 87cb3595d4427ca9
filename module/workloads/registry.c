// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/wait.h>

#include "registry.h"
#include "workloads.h"

static const struct pmuk_kind *const tables[] = {
	pmuk_dtlb_kinds,   pmuk_itlb_kinds,   pmuk_tlbi_kinds,
	pmuk_dcache_kinds, pmuk_icache_kinds, pmuk_mix_kinds,
};

static DEFINE_MUTEX(registry_lock);
static LIST_HEAD(foreigners);
static DECLARE_WAIT_QUEUE_HEAD(released);

static void visit_all(void (*visit)(const struct pmuk_kind *kind, void *data), void *data)
{
	const struct pmuk_foreign *foreign;

	lockdep_assert_held(&registry_lock);
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		for (const struct pmuk_kind *kind = tables[i]; kind->name; kind++)
			visit(kind, data);
	list_for_each_entry(foreign, &foreigners, node)
		visit(&foreign->kind, data);
}

void pmuk_kinds_visit(void (*visit)(const struct pmuk_kind *kind, void *data), void *data)
{
	mutex_lock(&registry_lock);
	visit_all(visit, data);
	mutex_unlock(&registry_lock);
}

struct search {
	const char *name;
	const struct pmuk_kind *found;
};

static void match(const struct pmuk_kind *kind, void *data)
{
	struct search *search = data;

	if (!strcasecmp(kind->name, search->name))
		search->found = kind;
}

static const struct pmuk_kind *find(const char *name)
{
	struct search search = { .name = name };

	visit_all(match, &search);
	return search.found;
}

static void try_name(const struct pmuk_kind *kind, void *nearest)
{
	pmuk_nearest_try(nearest, kind->name, strlen(kind->name));
}

static void list_name(const struct pmuk_kind *kind, void *error)
{
	pmuk_error_add(error, "%s%s", kind == tables[0] ? "; the workloads are " : ", ",
		       kind->name);
}

static int refuse(const char *name, struct pmuk_error *error)
{
	struct pmuk_nearest nearest = { .word = name, .len = strlen(name) };

	visit_all(try_name, &nearest);
	pmuk_fail(error, -EINVAL, "unknown workload '%.*s'", PMUK_SHOWN_MAX, name);
	pmuk_nearest_suggest(&nearest, error);
	visit_all(list_name, error);
	return -EINVAL;
}

const struct pmuk_kind *pmuk_kind_get(const char *name, struct pmuk_error *error)
{
	const struct pmuk_kind *kind;
	struct pmuk_foreign *foreign;

	mutex_lock(&registry_lock);
	kind = find(name);
	foreign = kind ? pmuk_foreign_of(kind) : NULL;
	if (!kind)
		kind = ERR_PTR(refuse(name, error));
	else if (foreign && !try_module_get(foreign->owner))
		kind = ERR_PTR(pmuk_fail(error, -EBUSY, "%s: its module is unloading", kind->name));
	else if (foreign)
		atomic_inc(&foreign->users);
	mutex_unlock(&registry_lock);
	return kind;
}

void pmuk_kind_put(const struct pmuk_kind *kind)
{
	struct pmuk_foreign *foreign = pmuk_foreign_of(kind);

	if (!foreign)
		return;
	module_put(foreign->owner);
	if (atomic_dec_and_test(&foreign->users))
		wake_up_all(&released);
}

int __pmuk_workload_register(const struct pmuk_workload *workload, struct module *owner)
{
	struct pmuk_foreign *foreign = kzalloc(sizeof(*foreign), GFP_KERNEL);
	struct pmuk_error error;
	int ret;

	if (!foreign)
		return -ENOMEM;
	foreign->owner = owner;

	mutex_lock(&registry_lock);
	ret = pmuk_foreign_init(foreign, workload, &error);
	if (!ret && find(workload->name))
		ret = pmuk_fail(&error, -EEXIST, "the name is taken");
	if (!ret)
		list_add_tail(&foreign->node, &foreigners);
	mutex_unlock(&registry_lock);

	if (ret) {
		pr_err("cannot register workload %s: %s\n", workload->name, error.message);
		kfree(foreign);
	}
	return ret;
}
EXPORT_SYMBOL_GPL(__pmuk_workload_register);

static struct pmuk_foreign *unlist(const struct pmuk_workload *workload)
{
	struct pmuk_foreign *foreign, *found = NULL;

	mutex_lock(&registry_lock);
	list_for_each_entry(foreign, &foreigners, node)
		if (foreign->workload == workload)
			found = foreign;
	if (found)
		list_del(&found->node);
	mutex_unlock(&registry_lock);
	return found;
}

void pmuk_workload_unregister(const struct pmuk_workload *workload)
{
	struct pmuk_foreign *foreign = unlist(workload);

	if (!foreign)
		return;
	wait_event(released, !atomic_read_acquire(&foreign->users));
	kfree(foreign);
}
EXPORT_SYMBOL_GPL(pmuk_workload_unregister);
