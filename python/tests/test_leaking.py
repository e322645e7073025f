import os
import shutil
import tempfile
import zipfile

import numpy as np
import pytest
import shapeseek
import trimesh
from pages import SAMPLES

TEST = ["bolt/bolt-01.off", "chair/chair-01.off", "mug/mug-01.off", "vase/vase-01.off"]
RELATIONS = ["scaled", "same-shape", "same-shape", "identical"]


@pytest.fixture
def sets(tmp_path):
    """A training set of two clean models, then a leak of each of the test set's."""
    (train := tmp_path / "train").mkdir()
    (test := tmp_path / "test").mkdir()
    originals = [shutil.copy(SAMPLES / name, test) for name in TEST]
    bolt, chair, mug, _ = (trimesh.load(path, process=False) for path in originals)
    turn = trimesh.transformations.rotation_matrix(1, [1, 2, 3], [50, 0, 0])
    shutil.copy(SAMPLES / "gear/gear-01.off", train / "0.off")
    shutil.copy(SAMPLES / "table/table-01.off", train / "1.off")
    bolt.apply_scale(0.01).export(train / "2.ply")
    chair.apply_transform(turn).export(train / "3.stl")
    mug.subdivide().export(train / "4.obj")
    shutil.copy(originals[3], train / "5.off")
    return train, test


def files(folder):
    return sorted(map(str, folder.iterdir()))


def test_folders_are_named_by_path(sets):
    train, test = sets
    os.link(train / "3.stl", train / "6.stl")
    found = shapeseek.leaks(train, against=shapeseek.Library(test))
    assert found.clean == files(train)[:2] and not found.unread
    expected = list(zip(files(train)[2:], files(test), RELATIONS, strict=False))
    assert [leak[:3] for leak in found.leaked] == [*expected, (files(train)[6], *expected[1][1:])]
    assert found.leaked[0].scale == pytest.approx(0.01)


@pytest.mark.parametrize("form", [str, shapeseek.read, trimesh.load])
def test_lists_are_named_by_place_and_leave_nothing_behind(sets, form, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr("shapeseek.inputs.BATCH_MODELS", 4)
    train, test = map(files, sets)
    found = shapeseek.leaks(map(form, train + train[3:4]), against=test)
    assert found.clean == [0, 1] and files(scratch) == []
    assert [leak[:2] for leak in found.leaked] == [(2, 0), (3, 1), (4, 2), (5, 3), (6, 1)]


def test_members_of_an_archive_count_singly_and_the_archive_as_one(sets, tmp_path):
    train, test = sets
    with zipfile.ZipFile(pack := tmp_path / "pack.zip", "w") as archive:
        for name in ("0.off", "3.stl"):
            archive.write(train / name, name)
    found = shapeseek.leaks([f"{pack}!0.off", f"{pack}!3.stl", pack], against=test)
    assert found.clean == [0] and [leak.model for leak in found.leaked] == [1, 2]


def test_what_cannot_be_read_is_never_clean(sets, tetrahedron):
    train, test = sets
    (train / "empty.stl").touch()
    vertices, faces = tetrahedron
    bad = [train / "empty.stl", "gone.stl", (vertices * np.nan, faces), trimesh.Trimesh()]
    with pytest.warns(UserWarning, match="all 4"):
        found = shapeseek.leaks([*bad, tetrahedron], against=test)
    assert found.clean == [4] and not found.leaked
    with pytest.raises(ValueError, match="no model to check against: .*gone.stl"):
        shapeseek.leaks(test, against=["gone.stl"])


def test_a_test_set_inside_the_training_folder_is_not_clean(sets):
    train, test = sets
    assert shapeseek.leaks(train, against=test.rename(train / "test")).clean == files(train)[:2]


def test_a_dismissed_pair_still_leaks(sets, tmp_path, monkeypatch):
    train, test = sets
    monkeypatch.setenv("SHAPESEEK_HOME", str(tmp_path / "home"))
    pair = [files(train)[3], files(test)[1]]
    assert shapeseek._native.main(["shapeseek", "duplicates", str(train), "--dismiss", *pair]) == 0
    assert shapeseek.leaks(train, against=test).clean == files(train)[:2]
