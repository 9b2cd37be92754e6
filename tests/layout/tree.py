#!/usr/bin/env python3
"""Checks that folders depend on one another in one direction, and that files say what they are."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A file may include its own layer and those before it. The folders of one layer need one another.
LAYERS = [
    ["frontend/source", "frontend/bytecode"],
    ["frontend/lexer"],
    ["frontend/regexp"],
    ["frontend/ast"],
    ["frontend/parser"],
    ["frontend/resolver"],
    ["frontend/generator", "frontend"],
    ["frontend/typescript"],
    ["runtime"],
    ["runtime/tools"],
    ["analysis/facts"],
    ["analysis/inference"],
    ["analysis/profile"],
    ["analysis/lint"],
    ["codegen/ir", "codegen/tables"],
    ["codegen/passes"],
    ["codegen/builder"],
    ["codegen/lower"],
    ["codegen/regexp"],
    ["codegen/aot"],
    ["codegen/llvm"],
    ["jit/x64"],
    ["jit/feedback"],
    ["jit"],
    ["driver/executable"],
    ["driver/cli"],
    ["driver/graph"],
    ["driver/check"],
    ["driver/build"],
    ["driver"],
]
# No executable holds these, so nothing else may include them.
TOOLS = ("runtime/tools", "analysis/inference", "analysis/profile", "analysis/lint",
         "codegen/aot", "codegen/llvm",
         "driver/cli", "driver/graph", "driver/check", "driver/build", "driver/KilnMain.cpp")
# Their headers take long to compile.
LLVM_USERS = ("runtime/tools", "codegen/llvm", "driver/build")

SOURCES = {
    str(path.relative_to(ROOT)): path.read_text()
    for top in {layer[0].split("/")[0] for layer in LAYERS}
    for path in (ROOT / top).rglob("*") if path.suffix in (".h", ".cpp", ".def", ".js")
}


def layer_of(path: str) -> int:
    """The most exact folder decides."""
    return max((len(folder), index) for index, layer in enumerate(LAYERS)
               for folder in layer if path.startswith(folder + "/"))[1]


def fault_of(path: str, included: str) -> str | None:
    if re.match("(llvm|clang|lld)/", included):
        return None if path.startswith(LLVM_USERS) else "which is LLVM's"
    if included not in SOURCES:
        return "by a relative path" if ".." in included else None
    if layer_of(included) > layer_of(path):
        return "which is in a later layer"
    if included.startswith(TOOLS) and not path.startswith(TOOLS):
        return "which executables do not hold"
    return None


class Tree(unittest.TestCase):
    maxDiff = None

    def test_includes_go_one_way(self) -> None:
        self.assertEqual([f"{path} includes {included}, {fault}" for path, text in SOURCES.items()
                          for included in re.findall(r'^#include ["<](.*)[">]', text, re.M)
                          if (fault := fault_of(path, included))], [])

    def test_each_kind_of_fault_is_noticed(self) -> None:
        self.assertIsNone(fault_of("jit/tiering/Tiers.cpp", "runtime/vm/Runtime.h"))
        for path, included in [("runtime/vm/Runtime.cpp", "jit/tiering/Tiers.h"),
                               ("analysis/lint/Lint.cpp", "codegen/ir/Graph.h"),
                               ("jit/tiering/Tiers.cpp", "analysis/inference/Inference.h"),
                               ("codegen/ir/Graph.cpp", "llvm/IR/Module.h")]:
            self.assertIsNotNone(fault_of(path, included))

    def test_each_file_opens_with_its_job(self) -> None:
        def opening_of(path: str) -> str:
            return "//" if path.endswith(".js") else f"//===- {Path(path).name} - "

        self.assertEqual([path for path, text in SOURCES.items()
                          if not text.startswith(opening_of(path))], [])


if __name__ == "__main__":
    unittest.main()
