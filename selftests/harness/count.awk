# SPDX-License-Identifier: GPL-2.0
# Reads the KTAP of a program that ended with "status", and prints "PASSED FAILED SKIPPED", then a
# line for each failure and skip. Nested KTAP is indented by two blanks a level. Only the innermost
# results count, so that a suite is not counted again on top of its tests.

function remark(text) {
	remarks = remarks text "\n"
}

function fail(text) {
	failed++
	remark(text)
}

# Ends the list of tests at "level", and says whether it held any result.
function end_level(level,    held) {
	held = results[level] > 0
	if (!(level in plan))
		fail("no plan: the tests stopped after " (level in last ? last[level] : "none"))
	else if (plan[level] != results[level])
		fail("planned " plan[level] " tests, ran " results[level])
	else if (!held && reason == "")
		fail("no test ran")
	delete plan[level]
	delete results[level]
	delete last[level]
	return held
}

# Ends every list that is deeper than "level".
function end_nested(level,    held) {
	for (; deepest > level; deepest--)
		if (deepest in results)
			held = end_level(deepest) || held
	return held
}

{
	match($0, /^ */)
	level = int(RLENGTH / 2)
	line = substr($0, RLENGTH + 1)
}

line !~ /^(K?TAP version |1\.\.[0-9]+|(not )?ok [0-9]+)/ {
	next
}

{
	results[level] += 0
	if (level > deepest)
		deepest = level
}

line ~ /^1\.\./ {
	plan[level] = substr(line, 4) + 0
	if (line ~ /# SKIP/)
		reason = " " substr(line, index(line, "# SKIP") + 7)
}

line ~ /^(not )?ok / {
	parent = end_nested(level)
	results[level]++
	last[level] = "'" line "'"
	if (line ~ /^not /) {
		# A parent's failure is news only if none of its children failed.
		if (failed == failed_before[level])
			fail(line)
	} else if (!parent && line ~ /# SKIP/) {
		skipped++
		remark(line reason)
	} else if (!parent && failed == failed_before[level]) {
		passed++
	}
	reason = ""
	for (below = level; below < level + 16; below++)
		failed_before[below] = failed
}

END {
	end_nested(0)
	results[0] += 0
	if (!end_level(0) && !failed) {
		skipped++
		remark("SKIP" reason)
	}
	if (status != 0 && status != 4 && !failed)
		fail("exit status " status)
	printf "%d %d %d\n%s", passed, failed, skipped, remarks
}
