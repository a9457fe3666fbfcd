"""The table on Windows Python under Wine, in a scratch Trixie. The steps are in inside/windows.py."""

from pathlib import Path

from scripts.portability import debian
from scripts.portability.tools import PROJECT, cached, copy_clone, install_wheel, packages, run

PYTHON = "3.11"
NUMPY = "numpy==1.26.4"  # numpy 2 calls C functions that Wine lacks.
# pip decides by this machine what else a package needs, so what they need only on Windows is named here.
ONLY_ON_WINDOWS = ("colorama", "tzdata")


def check(work: Path) -> str:
    recipe = ("trixie", ("wine", "wine64", "passwd"))
    system = cached("wine", recipe, lambda root: debian.bootstrap(root, *recipe))
    create = ("micromamba", "create", "--quiet", "--yes", "--platform=win-64", "-c", "conda-forge", f"python={PYTHON}")
    python = cached("windows-python", create, lambda folder: run(*create, "--prefix", folder / "python"))
    for_windows = ("--only-binary=:all:", "--platform=win_amd64", f"--python-version={PYTHON}")
    libraries = packages("windows-libraries", *for_windows, *PROJECT["dependencies"], NUMPY, *ONLY_ON_WINDOWS)
    stage = work / "stage"
    copy_clone(stage / "pi-table")
    run("cp", "-a", python / "python", stage)
    site = stage / "python" / "Lib" / "site-packages"
    install_wheel(work, work / "wheel")
    run("cp", "-aT", libraries, site)
    run("cp", "-aT", work / "wheel", site)
    script = r"""
        export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' WINEPATH='Z:\srv\python\Library\bin'
        rm -f /etc/mime.types  # Python would read it, and Windows has none.
        wine reg add 'HKCR\.js' /v 'Content Type' /d text/plain /f >&2
        wine /srv/python/python.exe -m scripts.portability.inside.windows </dev/null
    """
    return debian.run_inside(system, work, "sh", "-ec", script)
