"""Files whose verdicts must never change."""

import json
from typing import get_args

import pytest
from hardening.corpus import FROZEN, REJECTED, frozen, frozen_names, manifest, places
from hardening.formulas import ORACLES

import hsproof
from hsproof.kernel import checker
from hsproof.kernel.composition.nodes import Node
from hsproof.kernel.composition.shapes import Shape
from hsproof.kernel.function import Gate
from hsproof.kernel.rulebook import CLAIM_TYPES, STEP_SCHEMAS

RULES = {(goal, rule) for goal, some in STEP_SCHEMAS.items() for rule in get_args(some) or [some]}


def rows(folder):
    return [pytest.param(*row, id=row[0]) for row in manifest(folder)]


@pytest.mark.parametrize(("name", "statement"), rows(FROZEN))
def test_a_frozen_certificate_proves_its_statement(name, statement):
    (result,) = hsproof.check(FROZEN / name).results
    assert (result.valid, result.statement) == (True, statement), result.reason


@pytest.mark.parametrize(("name", "status", "reason"), rows(REJECTED))
def test_a_forged_certificate_is_turned_down(name, status, reason):
    report = hsproof.check(REJECTED / name)
    assert (report.exit_status, report.results[0].statement) == (int(status), None)
    assert reason in report.results[0].reason


@pytest.mark.parametrize("folder", [FROZEN, REJECTED], ids=lambda folder: folder.name)
def test_the_manifest_lists_every_file(folder):
    assert sorted(row[0] for row in manifest(folder)) == sorted(
        path.name for path in folder.glob("*.json")
    )


def test_every_rule_is_frozen_with_every_goal_that_it_serves(monkeypatch):
    used, parse_step = set(), checker.parse_step

    def recording(goal, proof):
        step = parse_step(goal, proof)
        used.add((type(goal), type(step)))
        return step

    monkeypatch.setattr(checker, "parse_step", recording)
    assert hsproof.check(FROZEN).valid
    assert RULES - used == set()
    assert {frozen(name)["kind"] for name in frozen_names()} == CLAIM_TYPES.keys()


def test_every_gate_node_and_shape_is_frozen():
    values = [value for name in frozen_names() for _, value in places(frozen(name))]
    for record in (*get_args(Gate), *get_args(Node), *get_args(Shape)):
        field, tag = record.__struct_config__.tag_field, record.__struct_config__.tag
        assert any(isinstance(each, dict) and each.get(field) == tag for each in values), tag


def test_every_rule_turns_down_a_file():
    blamed = {part for _, _, reason in manifest(REJECTED) for part in reason.split(": ")}
    assert {rule.__struct_config__.tag for _, rule in RULES} - blamed == set()


def test_every_kind_has_a_false_claim_that_brute_force_sees_through():
    forged = [json.loads(path.read_bytes()) for path in REJECTED.glob("false-*.json")]
    assert {each["kind"] for each in forged} == CLAIM_TYPES.keys()
    assert [each for each in forged if ORACLES[each["kind"]](each["claim"])] == []
