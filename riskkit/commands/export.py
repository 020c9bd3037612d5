"""Write the lessons as web pages that work offline.

Each lesson is run, and becomes one HTML file with its figures, sliders and formulas inside it.
Pages of the same names in the folder are replaced.
"""

import argparse
from pathlib import Path

from riskkit.resources import shipped
from riskkit.storage import write_atomically


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path("riskkit-lessons"), help="default: ./riskkit-lessons"
    )
    parser.add_argument(
        "--only", nargs="+", metavar="LESSON", help="lesson numbers, or paths of your own notebooks"
    )
    parser.add_argument("--no-solutions", action="store_true", help="leave out the folded solutions")


def chosen_notebooks(wanted: list[str] | None) -> list[Path]:
    lessons = {
        int(path.name[:2]): path for path in sorted(shipped("notebooks").glob("lessons/[0-9][0-9]-*.ipynb"))
    }
    found: dict[str, Path] = {}
    for name in wanted or map(str, lessons):
        path = lessons.get(int(name)) if name.isdecimal() else Path(name).expanduser().resolve()
        if path is None or path.suffix.lower() != ".ipynb" or not path.is_file():
            raise ValueError(f"{name!r} is neither a lesson from 1 to {len(lessons)} nor an .ipynb file.")
        if path.stem.casefold() == "index" or found.setdefault(path.stem.casefold(), path) != path:
            raise ValueError(f"Two pages would be called {path.stem}.html. Rename {path}.")
    return list(found.values())


def run(args: argparse.Namespace) -> int:
    from riskkit.course.pages import executed, index_page, lesson_page, title_of

    notebooks, folder = chosen_notebooks(args.only), args.folder.expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    stems, titles = {path.stem for path in notebooks}, {}
    for path in notebooks:
        notebook = executed(path)
        titles[path.stem] = title_of(notebook) or path.stem
        page = lesson_page(notebook, titles[path.stem], stems, solutions=not args.no_solutions)
        write_atomically(folder / f"{path.stem}.html", page.encode())
        print(f"{path.stem}.html", flush=True)
    write_atomically(folder / "index.html", index_page(titles).encode())
    print(f"Open {(folder / 'index.html').resolve()}")
    return 0
