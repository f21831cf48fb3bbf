import gzip
import random

import brute
import numpy as np
import pytest

import hsproof
from hsproof.kernel.errors import InputError
from hsproof.readers import pla, read_function

SAMPLES = {
    "f.txt": ("# a rule\nx1 &\n  (x2 | ~x3)\n", "01010001"),
    "f.cnf": ("c a rule\np cnf 3 2\n1 0\n2 -3 0\n", "01010001"),
    "f.opb": ("* #variable= 3\n+2 x1 >= 1 ;\n+1 x2 +1 ~x3 >= 1 ;\n", "01010001"),
    "f.pla": ("# a rule\n.i 3\n.o 1\n11- 1\n1-0 1\n.e\n", "01010001"),
}
SAVED_AS = {
    "clean": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: text.replace("rule", "règle").encode("latin-1"),
    "upper": lambda text: text.upper().encode(),
    "spaced": lambda text: ("\n " + text.replace(" ", " \t").replace("\n", " \n\n ")).encode(),
    "unended": lambda text: text.rstrip().encode(),
}


@pytest.fixture
def read(tmp_path):
    def from_lines(name, lines, **options):
        (tmp_path / name).write_text(lines.replace(" / ", "\n"))
        return hsproof.function(tmp_path / name, **options)

    return from_lines


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name):
    text, table = SAMPLES[name]
    for save in SAVED_AS.values():
        (tmp_path / name.upper()).write_bytes(save(text))
        assert hsproof.function(str(tmp_path / name.upper())).table == table
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    assert hsproof.function(tmp_path / f"{name}.gz").table == table


@pytest.mark.parametrize(
    ("name", "lines", "table"),
    [
        ("f.cnf", "p cnf 3 1 / 1 2 / 3 0", "01111111"),
        ("f.cnf", "p cnf 2 2 / 1 0 2 0", "0001"),
        ("f.cnf", "p cnf 2 2 / 1 0 / c between / -2", "0100"),
        ("f.cnf", "p cnf 1 1 / 1 0 / % / 0", "01"),
        ("f.cnf", "p cnf 1 0", "11"),
        ("f.cnf", "p cnf 1 1 / 0", "00"),
        ("f.cnf", "p cnf 1 1 / 1 -1 1 0", "11"),
        ("f.opb", "1 x1 1 x1 -1 x2>=+2;", "0100"),
        ("f.opb", "* #variable= 2 #constraint= 9 / +1 x1 > 0;", "0101"),
        ("f.opb", "* #variable= 1 / +1 x1 +1 x2 != 1;", "1001"),
        ("f.opb", "min: 1 x2 ; / 1 x1 < 1 ; * why", "1010"),
        ("f.opb", "2 x1 ~x2 / >= 1 ;", "0100"),
        ("f.opb", "+1*x1 + 1*x2 <= 1;", "1110"),
        ("f.pla", ".i 3 / .o 1 / 1-- 1", "01010101"),
        ("f.pla", ".i 2 / .o 1 / 12|4 / 11 2 / 00 3", "010-"),
        ("f.pla", ".i 2 / .o 1 / .type f / 1- 1 / 11 -", "0101"),
        ("f.pla", ".i 2 / .o 1 / .type fr / 10 1 / 00 0 / 11 -", "01--"),
        ("f.pla", ".i 2 / .o 1 / .type fdr / 1- 1 / 00 0 / 11 -", "01--"),
        ("f.pla", ".i 2 / .o 1 / 1 / 0 1", "0100"),
    ],
)
def test_meaning(read, name, lines, table):
    assert read(name, lines).table == table


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("f.cnf", "p cnf 2 1 / 1 x 0", "line 2: 'x' is not a literal"),
        ("f.cnf", "p wcnf 2 1 9", "p cnf"),
        ("f.cnf", "1 0 / p cnf 1 1", "before the clauses"),
        ("f.cnf", "", "no p line"),
        ("f.cnf", "p cnf 1000000000 0", "limit"),
        ("f.opb", "soft: 6 ; / [2] +1 x1 >= 1 ;", "WBO"),
        ("f.opb", "1 x1 >= 1; / 1 y2 >= 1;", "line 2, column 1"),
        ("f.opb", "1 x1 >= 1.5;", "expected ;"),
        ("f.opb", "1 x1 >= 1", "expected ;"),
        ("f.opb", "", "no constraint"),
        ("f.pla", "1 1", ".i and .o"),
        ("f.pla", ".i 1 / .o 2 / 1 11", "--column"),
        ("f.pla", ".mv 3 2 4", ".mv"),
        ("f.pla", ".i 2 / .o 1 / 101 1", "line 3"),
        ("f.pla", ".i 2 / .o 1 / 1 1", "incomplete"),
        ("f.pla", ".i 2 / .o 1 / 1x 1", "unexpected 'x'"),
        ("f.pla", ".i 2 / .o 1 / .type fr / 1- 1 / -0 0", "lines 4 and 5"),
        ("f.npy", "not numpy", "not a readable .npy"),
        ("f.txt", "x1 & / & x2", "f.txt: line 2, column 1"),
    ],
)
def test_a_bad_file_is_named_with_its_place(read, name, lines, message):
    with pytest.raises(InputError, match=message):
        read(name, lines)


def test_a_pla_that_lists_every_point_is_total(read):
    assert not read("f.pla", ".i 1 / .o 1 / .type fr / 1 1 / 0 0").circuit.is_partial


def test_a_long_pla_reads_as_a_short_one_does(read, monkeypatch):
    rng = random.Random(1)
    for kind in ["f", "fd", "fr", "fdr"] * 5:
        ends = rng.choices(["11", "00", "--"], k=6)
        rows = [f"{first}{''.join(rng.choices('01-', k=4))} {output}" for first, output in ends]
        lines = " / ".join([".i 5", ".o 1", f".type {kind}", *rows])
        monkeypatch.setattr(pla, "_TABLE_ROWS", 1000)
        expected = brute.table(read("f.pla", lines).circuit)
        monkeypatch.setattr(pla, "_TABLE_ROWS", 0)
        assert brute.table(read("f.pla", lines).circuit) == expected


def test_npy(tmp_path):
    np.save(tmp_path / "f.npy", np.array([-1, 1, -1, -1], np.int8))
    assert hsproof.function(tmp_path / "f.npy").table == "0100"


@pytest.mark.parametrize(
    ("name", "n", "models"),
    [
        ("example-lin.opb", 5, 2),
        ("example-lin-nospaces.opb", 5, 2),
        ("example-nlc-1.opb", 5, 0),
        ("pigeonhole_5_4.opb", 20, 0),
        ("gophersat-ex1.opb", 12, 0),
        ("rustsat-small-max.opb", 4, 4),
        ("veripb-large_coeffs.opb", 3, 6),
        ("stein15.opb", 15, 2809),
        ("uf20-01.cnf", 20, 8),
        ("cadical-ph3.cnf", 12, 0),
        ("empty-clause.cnf", 0, 0),
        ("Z9sym.pla", 9, 420),
        ("canada.txt", 10, 167),
        ("un-security-council.txt", 15, 848),
        ("eu-nice.txt", 27, 2718752),
        ("eu-lisbon.txt", 27, 17196173),
        ("us-electoral-college.txt", 51, 1117411666560589),
    ],
)
def test_public_files(inputs, name, n, models):
    function = hsproof.function(inputs / name)
    assert (function.n, function.models) == (n, models)


@pytest.mark.parametrize(
    ("name", "n", "halfspaces"),
    [("mod008.opb", 319, 6), ("p0033.opb", 33, 16), ("market-split_4_30_2.opb", 94, 8)],
)
def test_large_public_files(inputs, name, n, halfspaces):
    function = read_function(inputs / name)
    assert (function.n, len(function.output.inputs)) == (n, halfspaces)


@pytest.mark.parametrize(
    ("name", "on", "free"),
    [
        ("rd53.pla", [6, 16, 20], 0),
        ("wim.pla", [9, 6, 8, 4, 8, 9, 7], 6),
        ("dekoder.pla", [8, 8, 9, 7, 4, 6, 7], 6),
        ("mytest-fdr.pla", [2], 1),
    ],
)
def test_public_plas(inputs, name, on, free):
    tables = [hsproof.function(inputs / name, column=k + 1).table for k in range(len(on))]
    assert [(table.count("1"), table.count("-")) for table in tables] == [(k, free) for k in on]
