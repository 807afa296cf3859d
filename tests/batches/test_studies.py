import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial

import polars as pl
import pytest

from skygram.batches import montecarlo
from skygram.batches.estimates import rate
from skygram.situations import read_situation
from skygram.workers import Workers

RUNS = 24


def study(hop, folder, **options):
    return montecarlo("hop", folder, grammar=[hop], **{"runs": RUNS, "looks": 1, "workers": 1, **options}).runs


@pytest.fixture(scope="module")
def expected(hop, tmp_path_factory):
    return study(hop, tmp_path_factory.mktemp("alone"))


def test_a_grid_gives_a_row_for_each_regime_and_seed_and_a_report(cli, hop, tmp_path):
    grid = (
        "--vary",
        "reach=12 nm, 70 nm",
        "--sensor",
        "clean",
        "--sensor",
        "gps",
        "--looks",
        2,
        "--keep",
        "--workers",
        1,
    )
    result = cli("montecarlo", "hop", "--grammar", hop, "--runs", 3, "--seed", 7, *grid, "-o", tmp_path)
    assert result.status == 0, result.err
    runs = pl.read_parquet(tmp_path / "runs.parquet")
    assert runs.select("set_reach", "sensor", "seed").rows() == [
        (reach, sensor, seed) for reach in ("12 nm", "70 nm") for sensor in ("clean", "gps") for seed in (7, 8, 9)
    ]
    assert runs["scored_quick"].to_list() == ["achieved"] * 6 + ["failed"] * 6
    assert "100% (44% to 100%)" in result.out
    assert "How early the mission is recognised" in (tmp_path / "report.html").read_text()
    assert read_situation(tmp_path / "recordings" / f"{runs['run'][0]}.truth.json").trees[0].mission == "hop"


def test_a_study_is_extended_but_never_mixed_with_another(cli, hop, tmp_path, expected):
    study(hop, tmp_path, runs=5)
    with (tmp_path / "journal.jsonl").open("a") as journal:
        journal.write('["001-000005",{"dura')
    assert study(hop, tmp_path, runs=8).equals(expected.head(8))
    assert len((tmp_path / "journal.jsonl").read_text().splitlines()) == 8
    result = cli(
        "montecarlo", "hop", "--grammar", hop, "--runs", 8, "--looks", 1, "--set", "reach=9 nm", "-o", tmp_path
    )
    assert (result.status, "another study" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        (["--sensor", "radr"], "radar"),
        (["--vary", "raech=1 nm,2 nm"], "reach"),
        (["--vary", "reach=1 nm,2 s"], "reach"),
    ],
)
def test_a_slip_in_the_command_stops_it_before_any_run(cli, hop, tmp_path, option, complaint):
    result = cli("montecarlo", "hop", "--grammar", hop, "--runs", 2, *option, "-o", tmp_path / "study")
    assert (result.status, complaint in result.err, (tmp_path / "study").exists()) == (2, True, False)


def test_a_failed_run_is_recorded_with_its_seed(hop, tmp_path):
    (tmp_path / "hard.sky").write_text(hop.read_text().replace("2 nm) }", "2 nm)  require speed > 2000 kt }"))
    runs = study(tmp_path / "hard.sky", tmp_path / "study", runs=2, seed=4)
    assert runs["seed"].to_list() == [4, 5]
    assert runs["error"].str.contains("speed > 2000 kt").all()
    assert "Failed runs" in (tmp_path / "study/report.html").read_text()


def test_a_killed_driver_resumes_on_other_workers_with_nothing_lost_or_repeated(hop, tmp_path, expected):
    journal = tmp_path / "journal.jsonl"
    options = ["--grammar", hop, "--runs", str(RUNS), "--looks", "1", "--workers", "1", "-o", tmp_path]
    with subprocess.Popen([sys.executable, "-m", "skygram", "montecarlo", "hop", *options]) as driver:
        while driver.poll() is None and not (journal.exists() and journal.read_bytes().count(b"\n") > 2):
            time.sleep(0.005)
        driver.kill()
    assert not (tmp_path / "runs.parquet").exists()
    assert study(hop, tmp_path, workers=2).equals(expected)
    assert len(journal.read_text().splitlines()) == RUNS


def test_a_dead_worker_costs_only_the_job_that_keeps_killing_it(tmp_path):
    def job(name):
        mark = tmp_path / name
        if name == "always" or (name == "once" and not mark.exists()):
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return {"name": name}

    names = ["a", "once", "b", "always", "c", "d"]
    rows = list(Workers(2).run({name: partial(job, name) for name in names}))
    assert sorted(key for key, _ in rows) == sorted(names)
    assert [key for key, row in rows if row != {"name": key}] == ["always"]


def test_a_dask_cluster_gives_the_same_rows(hop, tmp_path, expected):
    pytest.importorskip("distributed")
    info = tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", info]
    worker = ["worker", *common, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
    with ExitStack() as stack:
        for arguments in (["scheduler", *common, "--port", "0"], worker, worker):
            process = stack.enter_context(
                subprocess.Popen([sys.executable, "-m", "dask", *arguments], stderr=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
        deadline = time.monotonic() + 90
        while not (info.exists() and info.read_text().endswith("}")) and time.monotonic() < deadline:
            time.sleep(0.05)
        address = pl.read_json(info)["address"].item()
        assert study(hop, tmp_path / "study", runs=12, scheduler=address).equals(expected.head(12))


def test_wilsons_interval():
    found = rate(pl.Series([True] * 8 + [False] * 2 + [None]))
    assert (found.value, found.low, found.high, found.count) == pytest.approx((0.8, 0.4902, 0.9433, 10), abs=1e-4)


def test_a_study_in_which_every_run_fails_says_why(cli, hop, tmp_path):
    options = "--grammar", hop, "--sensor", "radar", "--set", "radar_period=0 s", "--workers", 1
    result = cli("montecarlo", "hop", "--runs", 2, *options, "-o", tmp_path)
    assert result.status == 2
    assert "radar_period" in result.err


def test_workers_leave_an_interrupt_to_the_driver():
    def handler():
        return {"handler": signal.getsignal(signal.SIGINT)}

    assert [row["handler"] for _, row in Workers(2).run({"a": handler, "b": handler})] == [signal.SIG_IGN] * 2
