import configparser
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

UNIT = Path(__file__).parents[1] / "deploy" / "brierpatch.service"


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit(tmp_path):
    # It checks that the program exists, so name one that does.
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace("/opt/brierpatch/bin/brierpatch", sys.executable))
    result = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert UNIT.name not in result.stdout + result.stderr  # A misspelt setting is only a warning.


def test_a_crash_loop_stays_under_discords_thousand_logins_a_day():
    unit = configparser.ConfigParser()
    unit.read(UNIT)
    assert 86_400 / unit.getint("Service", "RestartSec") < 1000
