"""Checks the two rules of docs/architecture.md that the compiler cannot.

1. Sibling modules import each other in no circle. A module counts with all that lies inside it.
2. Only `host` touches the clock, threads, mapped memory and files on the libraries' behalf.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# A module or an item in one, as its path from the crate's root.
RustPath = tuple[str, ...]

ROOT = Path(__file__).parent.parent
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|r(#+)".*?"\1|'(?:\\.|[^\\'])'|"(?:\\.|[^\\"])*\"""", re.DOTALL
)
USE = re.compile(r"\buse\s+([^;]+);")
ITEM_KINDS = "const|enum|fn|mod|static|struct|trait|type"
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")
MACHINE = re.compile(
    r"std::(fs|thread|time::(Instant|SystemTime))\b|\b(memmap2|rayon|rayon_core|tempfile)::"
    r"|\.(exists|is_dir|is_file|canonicalize)\(\)"
)


def code_of(file: Path) -> str:
    """The file without its comments, literals and unit tests."""
    text = COMMENT_OR_LITERAL.sub("", file.read_text(encoding="utf-8"))
    return re.split(r"#\[cfg\((?:all\()?test\b[^\n]*\s+mod tests", text)[0]


def used_paths(code: str) -> Iterator[RustPath]:
    """Each path that the `use` lines name, with their braces multiplied out."""
    for tree in USE.findall(code):
        prefixes: list[RustPath] = [()]
        path: RustPath = ()
        for token in re.findall(r"\bas\s+\w+|\w+|[{},*]", tree) + [","]:
            if token == "{":
                prefixes.append(prefixes[-1] + path)
                path = ()
            elif token in (",", "}"):
                if path:
                    yield prefixes[-1] + path
                path = ()
                if token == "}":
                    prefixes.pop()
            elif not token.startswith("as "):
                path += (token,)


class Crate:
    """The modules under one `src` folder."""

    def __init__(self, source: Path) -> None:
        self.code: dict[RustPath, str] = {}
        for file in sorted(source.rglob("*.rs")):
            module = file.relative_to(source).with_suffix("").parts
            if module[-1] in ("mod", "lib", "main"):
                module = module[:-1]
            self.code[module] = code_of(file)

    def home(self, module: RustPath, path: RustPath) -> RustPath | None:
        """The module that defines what `path` means in `module`, if it is one of this crate's."""
        if path[0] not in ("crate", "super", "self") and module + path[:1] not in self.code:
            return None
        for name in path:
            if name == "crate":
                module = ()
            elif name == "super":
                module = module[:-1]
            elif module + (name,) in self.code:
                module += (name,)
            elif name != "self":
                # An item: it is defined here, or else this module only passes it on.
                if re.search(rf"\b({ITEM_KINDS})\s+{re.escape(name)}\b", self.code[module]):
                    return module
                passed_on = [use for use in used_paths(self.code[module]) if use[-1] == name]
                return self.home(module, passed_on[0]) if passed_on else module
        return module

    def sibling_imports(self) -> dict[RustPath, set[RustPath]]:
        """For each module, the siblings that it or anything inside it imports from."""
        imports: dict[RustPath, set[RustPath]] = {}
        for module, code in self.code.items():
            inline = [tuple(path.split("::")) for path in INLINE_PATH.findall(USE.sub("", code))]
            for path in [*used_paths(code), *inline]:
                home = self.home(module, path) or ()
                for depth, (ours, theirs) in enumerate(zip(module, home, strict=False), start=1):
                    if ours != theirs:
                        imports.setdefault(module[:depth], set()).add(home[:depth])
                        break
        return imports

    def circles(self) -> Iterator[str]:
        """Circles of imports. Each one is broken once found, so that the others show too."""
        imports = self.sibling_imports()
        while True:
            try:
                TopologicalSorter(imports).prepare()
                return
            except CycleError as error:
                circle: list[RustPath] = error.args[1][::-1]
                imports[circle[0]].remove(circle[1])
                yield "a circle of imports: " + " -> ".join("::".join(step) for step in circle)

    def uses_of_the_machine(self) -> Iterator[str]:
        """Whatever should have been asked of `host`."""
        for module, code in self.code.items():
            paths = ["::".join(path) for path in used_paths(code)]
            for found in sorted({use[0] for use in MACHINE.finditer("\n".join([*paths, code]))}):
                yield f"{'::'.join(module) or 'the root'} uses {found}, which is for host to do"


def faults() -> Iterator[str]:
    for circle in Crate(ROOT / "src").circles():
        yield f"the program: {circle}"
    for folder in sorted((ROOT / "crates").iterdir()):
        crate = Crate(folder / "src")
        found = list(crate.circles())
        if folder.name != "host":
            found += crate.uses_of_the_machine()
        yield from (f"{folder.name}: {fault}" for fault in found)


if __name__ == "__main__":
    report = list(faults())
    print("\n".join(report) or "No circles of imports, and only host touches the machine.")
    sys.exit(1 if report else 0)
