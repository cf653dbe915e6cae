"""SQL for what the records say of a unit in QA or Done: who built it, its grades, and where its commit is.

`memory.branch_watch` and `memory.builds` write those records.
"""

OFF_BRANCH = "off-branch"  # by a unit's number, its commit, which no checkout has
GIVEN_UP = "given-up-commit"  # the same, once the unit has been put back to be built again
TRAILER = "trailer"  # by a task's UUID, the last commit that names it

OFF_BRANCH_UNITS = f"(SELECT CAST(key AS INTEGER) FROM records WHERE kind = '{OFF_BRANCH}')"
# An import marks a task as skippable if others wait on it only because its phase comes first.
_SKIPPED = "needed.status IN ('cancelled', 'deferred') AND json_type(needed.details, '$.skippable') IS 'true'"
# Whether the task `needed` keeps its dependants waiting.
IS_LACKING = f"(NOT needed.built AND NOT ({_SKIPPED}) OR needed.root IN {OFF_BRANCH_UNITS})"

_OWN = "key = CAST(tasks.number AS TEXT)"
_BUILD = f"kind = 'build' AND {_OWN} AND json_valid(data)"

# A `Standing`. A build that was learnt from another machine has no time of finishing.
STANDING = f"""CASE WHEN NOT built THEN ''
    WHEN root IN {OFF_BRANCH_UNITS} THEN 'off-branch'
    WHEN parent IS NOT NULL THEN ''
    WHEN proof <> '' THEN 'verified'
    WHEN EXISTS (SELECT 1 FROM records WHERE kind = '{GIVEN_UP}' AND {_OWN}) THEN ''
    ELSE coalesce(
        (SELECT iif(json_extract(data, '$.finished') = '', 'built-elsewhere', 'built-here') FROM records
            WHERE {_BUILD} AND json_array_length(data, '$.commits')),
        (SELECT 'built-elsewhere' FROM records WHERE kind = '{TRAILER}' AND key = tasks.uuid), '') END"""

# Each criterion's grade, with commas between.
GRADES = f"""CASE WHEN proof = '' OR parent IS NOT NULL THEN '' ELSE coalesce((
    SELECT group_concat(json_extract(entry.value, '$.grade'))
    FROM records, json_each(data, iif(proof LIKE 'audited%', '$.audited', '$.evidence')) entry
    WHERE kind = 'build' AND records.{_OWN} AND json_valid(data)), '') END"""
