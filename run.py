"""Set up riskkit in .venv and run it, with nothing but Python installed.

python run.py lab     open JupyterLab (any other riskkit command works too)
python run.py test    run the tests (further arguments go to pytest)
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the checkout, unless it has been since the dependencies last changed."""
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed{extras}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing riskkit in .venv. The first time takes a minute or two.", flush=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The install failed; pip's message above says why.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this file runs before pip can check)
        sys.exit("riskkit needs Python 3.11 or later.")
    if not arguments:
        sys.exit(__doc__)
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    if arguments[0] == "test":
        install("[test]")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("")
    process = subprocess.Popen([PYTHON, "-m", "riskkit", *arguments])
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the server got it too, and asks whether to stop
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
