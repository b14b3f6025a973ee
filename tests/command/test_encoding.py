import os
import subprocess
import sys

from tests.dashboard import ROOT

PROGRAM = "from prognostica.cli import main; main(); print(chr(0x2265))"


def test_redirected_output_keeps_signs_that_the_code_page_lacks(tmp_path):
    table = tmp_path / "risks.csv"
    rows = "".join(f"{n / 50},{int(n % 5 < n / 10)}\n" for n in range(1, 50))
    table.write_text(f"risk,died\n{rows}")
    command = [sys.executable, "-c", PROGRAM, "validate", table, "--risk=risk", "--outcome=died"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "≥" in subprocess.check_output(command, cwd=ROOT, env=environment).decode()
