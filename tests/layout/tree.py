#!/usr/bin/env python3
"""Checks that folders depend on one another in one direction, and that files say what they are."""

import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def within(parent: str, folders: str) -> list[str]:
    """A dot stands for the files of the parent itself."""
    return [str(Path(parent, folder)) for folder in folders.split()]


# A file may include its own folder and those before it.
LAYERS = [
    *within("frontend", "source bytecode lexer regexp ast parser resolver generator . typescript"),
    *within("runtime", "system"),
    *within("runtime/core", "value gc string shape state bigint object vm interpreter"),
    *within("runtime", "regexp"),
    *within("runtime/builtins",
            ". text regexp core iterator array collections date json math async binary js"),
    *within("runtime/node", ". bindings intl"),
    *within("runtime", "modules program tools tools/hazards"),
    *within("analysis", "facts inference profile lint/report lint/program lint/rules lint"),
    *within("codegen", "tables ir passes builder lower regexp aot llvm"),
    *within("jit", "code x64 feedback regexp compiler baseline tiering profiler helpers deopt"),
    *within("driver", "executable cli graph check build ."),
]
# Its headers keep to the order above. Its functions call one another freely, as the language does:
# reading a property may run a getter, which may allocate, which may trace every kind of cell.
CORE = "runtime/core/"
# The one kind of header that declares what a later folder defines.
UPCALLS = "Upcalls.h"
# No executable holds these, so nothing else may include them.
TOOLS = ("runtime/tools", "analysis/inference", "analysis/profile", "analysis/lint",
         "codegen/aot", "codegen/llvm",
         "driver/cli", "driver/graph", "driver/check", "driver/build", "driver/KilnMain.cpp")
# Their headers take long to compile.
LLVM_USERS = ("runtime/tools", "codegen/llvm", "driver/build")

TOPS = {layer.split("/")[0] for layer in LAYERS}
SOURCES = {
    str(path.relative_to(ROOT)): path.read_text()
    for top in TOPS
    for path in (ROOT / top).rglob("*") if path.suffix in (".h", ".cpp", ".def", ".js")
}
CPP_SOURCES = {path: text for path, text in SOURCES.items() if not path.endswith(".js")}


def folder_of(path: str) -> str:
    return str(Path(path).parent)


def is_before(path: str, other: str) -> bool:
    return LAYERS.index(folder_of(path)) < LAYERS.index(folder_of(other))


def both_in_core(path: str, other: str) -> bool:
    return path.startswith(CORE) and other.startswith(CORE)


def functions_in(text: str, ending: str) -> list[str]:
    """The free functions whose parameters are followed by `ending`, each with its result type."""
    return re.findall(rf"^(\w[^(){{}};=\n]*[ *&]\w+)\([^(){{}};]*\){ending}", text, re.M)


def hidden_upcalls(sources: dict[str, str]) -> list[str]:
    """What a header declares, and only files of later folders define."""
    definers = defaultdict(list)
    for path, text in sources.items():
        for function in functions_in(text, " {"):
            definers[function].append(path)
    return [f"{path} declares {function}, which {definers[function][0]} defines"
            for path, text in sources.items() if not path.endswith(UPCALLS)
            for function in functions_in(text, ";")
            if definers[function] and all(is_before(path, other) and not both_in_core(path, other)
                                          for other in definers[function])]


def fault_of(path: str, included: str) -> str | None:
    if re.match("(llvm|clang|lld)/", included):
        return None if path.startswith(LLVM_USERS) else "which is LLVM's"
    if included not in SOURCES:
        is_ours = ".." in included or included.split("/")[0] in TOPS
        return "which is no file's path from the root" if is_ours else None
    if is_before(path, included) and not (path.endswith(".cpp") and both_in_core(path, included)):
        return "which is in a later folder"
    if included.startswith(TOOLS) and not path.startswith(TOOLS):
        return "which executables do not hold"
    return None


class Tree(unittest.TestCase):
    maxDiff = None

    def test_each_folder_has_a_place(self) -> None:
        self.assertCountEqual({folder_of(path) for path in CPP_SOURCES}, LAYERS)

    def test_includes_go_one_way(self) -> None:
        self.assertEqual([f"{path} includes {included}, {fault}"
                          for path, text in CPP_SOURCES.items()
                          for included in re.findall(r'^#include ["<](.*)[">]', text, re.M)
                          if (fault := fault_of(path, included))], [])

    def test_no_declaration_hides_a_cycle(self) -> None:
        self.assertEqual(hidden_upcalls(CPP_SOURCES), [])

    def test_each_kind_of_fault_is_noticed(self) -> None:
        state = "runtime/core/state/Runtime.h"
        self.assertIsNone(fault_of("jit/tiering/Tiers.cpp", state))
        self.assertIsNone(fault_of("runtime/core/gc/Heap.cpp", state))
        for path, included in [("runtime/core/gc/Heap.h", state),
                               ("runtime/core/vm/Calls.cpp", "runtime/builtins/Builtin.h"),
                               ("runtime/builtins/text/Text.h", "runtime/builtins/json/Json.h"),
                               ("jit/baseline/Frames.cpp", "jit/tiering/Tiers.h"),
                               ("jit/tiering/Tiers.cpp", "analysis/inference/Inference.h"),
                               ("jit/tiering/Tiers.cpp", "runtime/Missing.h"),
                               ("codegen/ir/Graph.cpp", "llvm/IR/Module.h")]:
            self.assertIsNotNone(fault_of(path, included))
        definition = {"jit/tiering/Tiers.cpp": "void wake(int times) {}"}
        for header, count in [("jit/code/CodeMap.h", 1), ("jit/code/Upcalls.h", 0)]:
            self.assertEqual(len(hidden_upcalls({header: "void wake(int);", **definition})), count)

    def test_each_file_opens_with_its_job(self) -> None:
        def opening_of(path: str) -> str:
            return "//" if path.endswith(".js") else f"//===- {Path(path).name} - "

        self.assertEqual([path for path, text in SOURCES.items()
                          if not text.startswith(opening_of(path))], [])


if __name__ == "__main__":
    unittest.main()
