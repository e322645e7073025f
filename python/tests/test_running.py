"""Threads, signals, forks, and the command."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapeseek
from pages import SAMPLES

MUG = SAMPLES / "mug/mug-01.off"


def test_the_gil_is_released(tmp_path):
    # The call cannot end until this thread has written to the pipe that it reads.
    os.mkfifo(pipe := tmp_path / "mug.off")
    with ThreadPoolExecutor() as pool:
        code = pool.submit(shapeseek.describe, pipe)
        pipe.write_bytes(MUG.read_bytes())
    assert np.array_equal(code.result(), shapeseek.describe(MUG))


def test_ctrl_c_ends_a_batch():
    seen = []

    def note(stage, done, total):
        if not seen:
            threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
        seen.append(done)

    with pytest.raises(KeyboardInterrupt):
        shapeseek.describe_many([MUG] * 50_000, progress=note)
    assert seen[-1] < 25_000


def test_ctrl_c_ends_a_call_that_is_stuck_on_one_model(tmp_path):
    os.mkfifo(pipe := tmp_path / "slow.off")
    writers = []

    def interrupt():
        writers.append(pipe.open("wb"))
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        shapeseek.describe(pipe)
    writers[0].close()


def test_progress_rises_to_the_total_on_the_calling_thread(tmp_path):
    seen = []

    def note(stage, done, total):
        assert threading.current_thread() is threading.main_thread()
        seen.append((stage, done, total))

    shapeseek.describe_many([MUG] * 100, progress=note)
    assert seen == sorted(seen) and seen[-1] == ("describing", 100, 100)
    shapeseek.Library(SAMPLES, index=tmp_path / "index", progress=note)
    assert seen[-1][0] == "compacting"


def test_a_refresh_that_is_stopped_keeps_its_work(tmp_path):
    def stop(stage, done, total):
        if stage == "describing" and done:
            raise ZeroDivisionError

    library = shapeseek.Library(SAMPLES, index=tmp_path / "index", refresh=False)
    with pytest.raises(ZeroDivisionError):
        library.refresh(progress=stop)
    done = library.refresh()
    assert done.added < done.models


def test_the_thread_count_changes_no_result(samples):
    usual = samples.search(MUG)
    shapeseek.set_threads(1)
    try:
        assert samples.search(MUG) == usual
    finally:
        shapeseek.set_threads(None)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_describe():
    code = shapeseek.describe(MUG)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(shapeseek.describe, [MUG]).get(60), code)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_searches_through_a_connection_of_its_own(samples):
    ours, paths, fork = (
        samples._native,
        samples.search(MUG).paths,
        multiprocessing.get_context("fork"),
    )

    def search():
        assert samples.search(MUG).paths == paths and samples._native is not ours

    (child := fork.Process(target=search, daemon=True)).start()
    child.join(60)
    assert child.exitcode == 0


def test_the_command_keeps_its_statuses_and_needs_no_numpy():
    line = [sys.executable, "-X", "importtime", "-m", "shapeseek"]
    version = subprocess.run([*line, "--version"], capture_output=True, text=True, check=True)
    assert version.stdout == f"shapeseek {shapeseek.__version__}\n"
    assert "shapeseek._native" in version.stderr and "numpy" not in version.stderr
    assert subprocess.call([*line, "inspect", MUG, "gone.stl"]) == 1


def test_ctrl_c_ends_the_command(tmp_path):
    os.mkfifo(pipe := tmp_path / "slow.off")
    line = [sys.executable, "-m", "shapeseek", "inspect", pipe]
    with subprocess.Popen(line) as command, pipe.open("wb"):
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == -signal.SIGINT


def test_the_stubs_match_the_extension(tmp_path):
    (tmp_path / "allowed").write_text("shapeseek._native.__all__")
    line = [sys.executable, "-m", "mypy.stubtest", "shapeseek._native", "--allowlist", "allowed"]
    checked = subprocess.run(line, capture_output=True, text=True, cwd=tmp_path, check=False)
    assert checked.returncode == 0, checked.stdout
