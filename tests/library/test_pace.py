from types import SimpleNamespace

from explorer import progress


def test_time_without_progress_counts_and_a_stage_that_starts_again_has_a_new_clock(monkeypatch):
    clock = iter([0, 8, 10, 20, 100, 101])
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    pace = progress.Pace()
    left = [pace.seconds_left("Searching", done, 4) for done in (0, 0, 1, 2, 0, 1)]
    assert left == [None, None, 30, 20, None, 3]
