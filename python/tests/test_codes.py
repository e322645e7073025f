import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import shapeseek
import trimesh
from pages import SAMPLES

MUG = SAMPLES / "mug/mug-01.off"


def test_every_form_of_a_model_gives_its_code(samples):
    mesh, loaded = shapeseek.read(MUG), trimesh.load(MUG, process=False)
    vertices, faces = mesh.vertices, mesh.faces
    forms = [
        str(MUG),
        MUG.read_bytes(),
        samples.model(MUG),
        mesh,
        loaded,
        trimesh.Scene(loaded),
        (vertices.astype(np.float32), faces.astype(np.int32)),
        (np.asfortranarray(vertices), faces.astype(np.uint64)),
        (vertices.astype(">f8"), faces.astype(">i2")),
        (np.hstack([vertices, vertices])[:, :3] + 1e9, faces[::-1]),
        [vertices.tolist(), faces.tolist()],
    ]
    code = shapeseek.describe(MUG)
    assert np.array_equal(code, samples.codes([MUG])[0])
    assert shapeseek.distances(code, shapeseek.describe_many(forms), rerank=False).max() < 0.1


def with_cell(array, value):
    changed = array.copy()
    changed[2, 1] = value
    return changed


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda v, f: (v[:, :2], f), r"vertices must have shape \(n, 3\), not \(4, 2\)"),
        (lambda v, f: (v.ravel(), f), r"vertices must have shape \(n, 3\), not \(12,\)"),
        (lambda v, f: (v, f.reshape(3, 4)), r"faces must have shape \(n, 3\), not \(3, 4\)"),
        (lambda v, f: (v, f[:0]), "faces must not be empty"),
        (lambda v, f: (v, [[0, 1, 2], [0, 1, 2, 3]]), "faces must have rows of one length"),
        (lambda v, f: (f, v), "faces must have an integer dtype, not float64"),
        (lambda v, f: (v.astype(complex), f), "vertices must have a real dtype, not complex128"),
        (lambda v, f: (v.astype(object), f), "vertices must have a real dtype, not object"),
        (lambda v, f: (with_cell(v, np.nan), f), "vertex 2 is NaN"),
        (lambda v, f: (with_cell(v, np.inf).astype("f4"), f), "vertex 2 is NaN, infinite"),
        (lambda v, f: (with_cell(v, 1e300), f), "vertex 2 .* too large"),
        (lambda v, f: (v, with_cell(f, 4)), "out of range: triangle 2 uses vertex 4, .* only 4"),
        (lambda v, f: (v, with_cell(f, -1)), r"out of range: triangle 2 is \[1, -1, 3\]"),
        (lambda v, f: (v, with_cell(f, 2**32)), "out of range: triangle 2 .*4294967296"),
        (lambda v, f: (v * 0, f), "no surface"),
        (lambda v, f: trimesh.PointCloud(v), "faces must not be empty"),
    ],
)
def test_bad_arrays_raise_a_value_error_that_names_the_cause(tetrahedron, samples, spoil, cause):
    bad = spoil(*tetrahedron)
    for call in (shapeseek.describe, samples.search, lambda it: shapeseek.compare(MUG, it)):
        with pytest.raises(ValueError, match=cause):
            call(bad)
    with pytest.raises(shapeseek.InputError, match="^model 1: "):
        shapeseek.describe_many([tetrahedron, bad])


def test_python_copies_no_arrays():
    ball = trimesh.creation.icosphere(5)
    shapeseek.describe(ball)
    # Other threads' allocations are traced too, but only a copy would show in every call.
    peaks = []
    for _ in range(5):
        tracemalloc.start()
        shapeseek.describe(ball)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    peak = min(peaks)
    assert peak < ball.vertices.nbytes / 10


def test_a_bad_file_raises_or_is_passed_on(tmp_path):
    (damaged := tmp_path / "damaged.off").write_text("OFF\n3 1 0\n0 0")
    with pytest.raises(shapeseek.ReadError, match="damaged.off"):
        shapeseek.describe_many([MUG, damaged])
    with pytest.raises(FileNotFoundError, match="gone.stl: no such file"):
        shapeseek.describe("gone.stl")
    failed = {}
    codes = shapeseek.describe_many([damaged, MUG, "gone.stl"], on_error=failed.__setitem__)
    assert np.array_equal(codes, [shapeseek.describe(MUG)])
    assert {at: type(it) for at, it in failed.items()} == {
        0: shapeseek.ReadError,
        2: shapeseek.MissingFileError,
    }


def test_a_long_batch_is_taken_a_little_at_a_time(tetrahedron, samples, monkeypatch):
    monkeypatch.setattr("shapeseek.inputs.BATCH_BYTES", 300)
    given, failed, seen = [tetrahedron] * 4 + [trimesh.Trimesh(), MUG], {}, []
    rest = iter(given)
    note = lambda stage, done, total: seen.append((done, total, rest.__length_hint__()))
    codes = shapeseek.describe_many(rest, on_error=failed.__setitem__, progress=note)
    assert len(codes) == 5 and np.array_equal(codes[4], shapeseek.describe(MUG))
    assert (2, 6, 4) in seen and seen[-1] == (6, 6, 0) and str(failed[4]).startswith("model 4: ")
    found = samples.search_many(given, k=1, on_error=failed.__setitem__)
    assert list(map(len, found)) == [1, 1, 1, 1, 0, 1] and list(failed) == [4]


def test_a_mesh_keeps_the_unit_of_its_file(samples, tmp_path):
    trimesh.load(MUG).apply_scale(0.001).export(in_metres := tmp_path / "mug.glb")
    for mesh in (shapeseek.read(in_metres), trimesh.load(in_metres)):
        assert shapeseek.compare(mesh, MUG).relation == "same-shape"
        assert "mug" in samples.search(mesh, size_within=0.01)[0].location


def test_what_is_no_model_is_a_type_error():
    with pytest.raises(TypeError, match="not int"):
        shapeseek.describe(3)
    with pytest.raises(TypeError, match="in a list"):
        shapeseek.describe_many("mug.stl")
    assert shapeseek.describe_many([]).shape == (0, 1024)


def test_the_matrix_and_scores_are_those_of_the_command(samples, tmp_path):
    line = ["eval", SAMPLES, "--matrix", tmp_path / "matrix", "--format", "json"]
    printed = json.loads(subprocess.check_output([sys.executable, "-m", "shapeseek", *line]))
    matrix = shapeseek.distances(samples.codes())
    assert np.allclose(matrix.ravel(), np.fromfile(tmp_path / "matrix", "<f4"), atol=1e-5)
    scores = shapeseek.score(matrix, [Path(it.location).parent for it in samples.models()])
    expected = [printed[measure] for measure in ("nn", "ft", "st", "e", "dcg", "map")]
    assert scores.to_array() == pytest.approx(expected, abs=0.06)


def test_scores_of_a_known_ranking():
    # The one query finds its class second and third.
    scores = shapeseek.score([[1, 2, 3]], [7.0], [5, 7, 7])
    assert (scores.queries, scores.nn, scores.ft, scores.st) == (1, 0, 50, 100)
    assert scores.map == pytest.approx(100 * (1 / 2 + 2 / 3) / 2)
    assert scores.classes["label"].tolist() == ["7"] and scores.precision.shape == (20,)


def test_bad_codes_and_matrices_are_refused():
    code, by_dbs = shapeseek.describe(MUG), shapeseek.describe(MUG, "dbs")
    assert shapeseek.distances(by_dbs) == 0
    for call, cause in [
        (lambda: shapeseek.distances(code, by_dbs), "dbs-plus codes, but the gallery's are dbs"),
        (lambda: shapeseek.distances(code[:100]), r"shape \(1, 100\)"),
        (lambda: shapeseek.distances(code.astype(float)), "uint8"),
        (lambda: shapeseek.describe(MUG, "best"), "'best' is not one of"),
        (lambda: shapeseek.score(np.eye(3), "aa"), r"labels call for \(2, 2\)"),
        (lambda: shapeseek.score(with_cell(np.eye(3), np.nan), "aaa"), "NaN in row 2, column 1"),
        (lambda: shapeseek.score(np.eye(3), "abc"), "nothing to score"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
