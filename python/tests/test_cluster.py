import logging
import os
import shutil
import zipfile

import dask
import numpy as np
import psutil
import pytest
import shapeseek
import trimesh
from clusters import PASSWORD, TOKEN, listening
from distributed import Client
from pages import SAMPLES
from shapeseek import cluster
from shapeseek.cluster.shards import Plan, spread


@pytest.fixture
def shelf(shelf):
    """With an archive, a model in parts, a bad file, an odd name, and a reference upwards."""
    with zipfile.ZipFile(shelf / "pack.zip", "w") as pack:
        for name in ("chair/chair-01.off", "table/table-01.off", "table/desk.ply"):
            pack.write(SAMPLES / name, name)
    box, ring = trimesh.creation.box([1, 2, 3]), trimesh.creation.torus(3, 1)
    trimesh.Scene([box, ring.apply_translation([20, 0, 0])]).export(shelf / "plate.glb")
    (shelf / "empty.stl").touch()
    (shelf / "work.blend").touch()
    shutil.copy(SAMPLES / "vase/vase-01.off", shelf / "caf\udce9.off")
    files = trimesh.exchange.gltf.export_gltf(trimesh.creation.cone(1, 3), merge_buffers=True)
    (shelf / "gltf_buffer.bin").write_bytes(files["gltf_buffer.bin"])
    (shelf / "mug/cone.gltf").write_bytes(files["model.gltf"].replace(b"gltf_buf", b"../gltf_buf"))
    return shelf


def unindexed(folder, name="cluster"):
    return shapeseek.Library(folder, index=folder.with_name(name), refresh=False)


def assert_as_on_one_machine(library, duplicates):
    alone = unindexed(library.folder, "alone")
    alone.refresh()
    models, expected = library.models(parts=True), alone.models(parts=True)
    assert models == expected and any(model.is_part for model in models)
    assert np.array_equal(library.codes(models), alone.codes(expected))
    assert library.skipped() == alone.skipped() != []
    assert duplicates == alone.duplicates() and len(duplicates) >= 5


def test_the_documented_cluster_listens_only_where_told_and_wants_a_certificate(scheduler, client):
    assert listening(scheduler.processes()) == {"127.0.0.1"}
    with pytest.raises(OSError):
        Client(scheduler.address.replace("tls", "tcp"), timeout=0.5)


def test_the_index_and_the_groups_are_those_of_one_machine(shelf, client):
    library = unindexed(shelf)
    done = cluster.index(library, client=client, shard_size=4)
    assert done.models == done.added == done.described == len(library)
    assert_as_on_one_machine(library, cluster.duplicates(library, client=client, shard_size=2))


def test_workers_that_are_killed_midway_change_nothing(shelf, client):
    library = unindexed(shelf)
    (in_indexing := shelf / "mug/mug-03.ply.once").touch()
    cluster.index(library, client=client, shard_size=4)
    (in_verifying := shelf / "mug/coffee-cup.stl.once").touch()
    duplicates = cluster.duplicates(library, client=client)
    assert not in_indexing.exists() and not in_verifying.exists()
    assert_as_on_one_machine(library, duplicates)


def test_a_file_that_kills_workers_is_reported_and_left_alone(shelf, client):
    library, fatal = unindexed(shelf), shelf / "gear/gear-03.ply"
    fatal.with_suffix(".ply.fatal").touch()
    done = cluster.index(library, client=client, shard_size=4)
    assert [file.path for file in done.skipped if "killed" in file.cause] == [str(fatal)]

    client.wait_for_workers(2)
    workers = set(client.nthreads())
    assert cluster.index(library, client=client).skipped == done.skipped
    assert set(client.nthreads()) == workers

    fatal.unlink()
    assert cluster.index(library, client=client).models == done.models
    assert_as_on_one_machine(library, cluster.duplicates(library, client=client))


def test_a_pair_that_kills_workers_is_reported(shelf, client):
    library = unindexed(shelf)
    (shelf / "bolt/bolt-large.obj.fatal").touch()
    for other in shelf.glob("bolt/bolt-0[2-5].*"):
        other.unlink()
    library.refresh()
    found = cluster.duplicates(library, client=client)
    assert found.unread and all("bolt-large.obj" in it and "killed" in it for it in found.unread)
    assert len(found) >= 4


def test_a_job_that_is_run_again_does_only_what_is_left(shelf, client):
    library, files = unindexed(shelf), sorted(shelf.glob("*/*.ply"))
    cluster.index(library, files[:7], client=client)
    assert cluster.index(library, files[::-1], client=client).described == len(files) - 7
    assert cluster.index(library, files, client=client).described == 0

    shutil.copy(SAMPLES / "chair/chair-05.ply", files[0])
    done = cluster.index(library, files, client=client)
    assert (done.described, done.changed) == (1, 1)
    by_dbs = shapeseek.Library(shelf, index=library.index, descriptor="dbs", refresh=False)
    assert cluster.index(by_dbs, files, client=client).described == len(files)


def test_an_interrupted_job_keeps_its_finished_shards(tmp_path, client):
    def interrupt(stage, done, total):
        if done:
            raise KeyboardInterrupt

    library = shapeseek.Library(SAMPLES, index=tmp_path / "index", refresh=False)
    with pytest.raises(KeyboardInterrupt):
        cluster.index(library, client=client, shard_size=1, progress=interrupt)
    kept = len(library)
    done = cluster.index(library, client=client)
    assert 0 < kept < done.models == kept + done.described


def test_members_that_have_left_an_archive_leave_the_index(shelf, client):
    library, pack = unindexed(shelf), shelf / "pack.zip"
    assert cluster.index(library, [pack], client=client).models == 3
    with zipfile.ZipFile(pack, "w") as smaller:
        smaller.write(SAMPLES / "chair/chair-01.off", "chair/chair-01.off")
    assert cluster.index(library, [pack], client=client).removed == 2


def test_urls_are_indexed_and_verified_and_their_credentials_go_nowhere(
    tmp_path, store, scheduler, client, caplog
):
    trimesh.creation.cone(1, 3).export(store.folder / "a cone.gltf")
    urls = [
        f"http://me:{PASSWORD}@{store.host}/mug/mug-01.off",
        f"http://{store.host}/mug/coffee-cup.stl?token={TOKEN}",
        f"http://{store.host}/a%20cone.gltf?token={TOKEN}",
        f"http://me:{PASSWORD}@{store.host}/gone.stl?token={TOKEN}",
    ]
    client.run(lambda: logging.basicConfig() or logging.getLogger("fsspec").setLevel("DEBUG"))
    (tmp_path / "shop").mkdir()
    library = unindexed(tmp_path / "shop")
    done = cluster.index(library, urls, client=client)
    names = ["a%20cone.gltf", "mug/coffee-cup.stl", "mug/mug-01.off"]
    assert library.models().paths == [f"http://{store.host}/{name}" for name in names]
    gone = f"http://{store.host}/gone.stl", "cannot be fetched: HTTP status 404", False
    assert done.skipped == [shapeseek.Skipped(*gone)]
    assert cluster.index(library, urls[:2], client=client).described == 0
    assert library.refresh().models == 3

    refused = cluster.duplicates(library, client=client)
    assert len(refused) == 0 and "403" in refused.unread[0]
    (group,) = cluster.duplicates(library, urls, client=client)
    assert group.members[0].comparison.relation == "same-shape"

    log = (scheduler.folder / "log").read_bytes()
    assert b"mug-01.off" in log
    files = [path.read_bytes() for path in library.index.rglob("*") if path.is_file()]
    for kept in [*files, log, caplog.text.encode(), repr(client.get_events()).encode()]:
        assert PASSWORD.encode() not in kept and TOKEN.encode() not in kept


def test_a_failed_task_shows_no_credentials(tmp_path, scheduler, client):
    (tmp_path / "shop").mkdir()
    url, options = f"nowhere://me:{PASSWORD}@host/a.stl", {"key": TOKEN}
    with pytest.raises(shapeseek.ClusterError, match="reads nowhere://host/a.stl"):
        cluster.index(unindexed(tmp_path / "shop"), [url], client=client, storage_options=options)
    log = (scheduler.folder / "log").read_text()
    assert "Compute Failed" in log and PASSWORD not in log and TOKEN not in log


def test_a_local_cluster_is_on_loopback_and_wants_its_certificate(shelf):
    before = set(psutil.Process().children(recursive=True))
    with cluster.local_cluster(1) as client:
        ours = set(psutil.Process().children(recursive=True)) - before
        assert listening([psutil.Process(), *ours]) == {"127.0.0.1"}
        assert cluster.index(unindexed(shelf), client=client).models > 20
        with pytest.raises(OSError):
            Client(client.scheduler.address.replace("tls", "tcp"), timeout=0.5)

        client.sync(client.cluster.workers[0].close)
        with pytest.raises(shapeseek.ClusterError, match="no worker"):
            cluster.index(unindexed(shelf), client=client, patience=0.1)


def test_a_scheduler_is_reached_by_its_address(shelf, scheduler, client):
    cert, key = str(scheduler.folder / "cert.pem"), str(scheduler.folder / "key.pem")
    tls = {"ca-file": cert, "client.cert": cert, "client.key": key}
    with dask.config.set({f"distributed.comm.tls.{name}": path for name, path in tls.items()}):
        assert cluster.index(unindexed(shelf), client=scheduler.address).models > 20


def test_workers_that_die_of_anything_convict_nothing(client):
    shards = spread(Plan(client, 8, 60), lambda _: os._exit(1), [1, 2], pytest.fail)
    with pytest.raises(shapeseek.ClusterError, match="even of an empty task"):
        list(shards)
