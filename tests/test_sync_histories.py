"""Three machines and a phone app, with kills and outages. TEST_HISTORIES=1000 is the long run."""

import os

import pytest

from tests.support.caldav_histories import History


@pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_HISTORIES", 5))))
def test_machines_converge_with_no_lost_edit_and_no_twin(seed, tmp_path):
    History(seed, tmp_path).run()
