"""The script that measures winnable shares."""

import pytest
import winnability
from winnability import Outcome, Study


def study_of(game, won, lost, unknown):
    verdicts = ["won"] * won + ["lost"] * lost + ["unknown"] * unknown
    return Study(game, outcomes=dict(enumerate(Outcome(each, 0.01, 1) for each in verdicts)))


def test_a_run_resumes_and_stops_once_the_interval_is_narrow(tmp_path):
    path, first, again = tmp_path / "shares.jsonl", Study("Clock"), Study("Clock")
    winnability.measure([first], 20, 1, 1, path)
    assert first.is_narrow()
    assert first.interval()[0] < 1 / 13 < first.interval()[1]

    written = path.read_text()
    winnability.read(path, [again])
    winnability.measure([again], 20, 1, 1, path)
    assert (again.outcomes, path.read_text()) == (first.outcomes, written)


def test_undecided_deals_widen_the_interval_until_no_sample_will_do():
    assert study_of("Golf", 450, 550, 0).seconds_to_finish() == pytest.approx(3, abs=2.5)
    assert study_of("Golf", 450, 480, 70).seconds_to_finish() == float("inf")


def test_the_page_marks_shuffles_and_disagreements():
    text = winnability.page([study_of("Golf", 900, 100, 0), study_of("Gaps", 9, 0, 1)])
    assert "45.109 (disagrees)" in text
    assert "| Gaps † |" in text
    assert "**95.0%**" in text
