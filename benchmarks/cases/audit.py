"""The audit from a cold cache: one entry, all of them, and all of them with wider ranges."""

import os
import shutil

import hsproof
from benchmarks.harness import Case, Setting


def audit_case(setting: Setting, *ids: str, deep: bool = False, goal: float | None = None) -> Case:
    cache = setting.scratch / "audit-cache"

    def reset() -> None:
        os.environ["HSPROOF_CACHE"] = str(cache)
        shutil.rmtree(cache, ignore_errors=True)

    def run() -> None:
        report = hsproof.audit(*ids, deep=deep)
        if report.failed:
            raise RuntimeError(report.headline())

    command = ["audit", *ids, *["--deep"] * deep]
    return Case(f"{' '.join(command)}, cold cache", run, command, goal_seconds=goal, reset=reset)


def one_entry(setting: Setting) -> Case:
    return audit_case(setting, "kos-16")


def whole_audit(setting: Setting) -> Case:
    return audit_case(setting, goal=60)


def deep_audit(setting: Setting) -> Case:
    return audit_case(setting, deep=True)


CASES = [one_entry, whole_audit, deep_audit]
