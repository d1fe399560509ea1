"""The rules of the architecture that import-linter cannot see."""

import ast

from conftest import ROOT

import termtool
from termtool.index import schema

PACKAGE = ROOT / "termtool"
TREES = {path: ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}


def nodes(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def test_only_the_index_package_reads_its_members_and_only_the_schema_names_them():
    members = {
        value
        for name, value in vars(schema).items()
        if name.isupper() and value != -1 and type(value) is str
    }
    for path, tree in TREES.items():
        for node in nodes(tree, ast.Subscript):
            if "archive" in ast.unparse(node.value):
                assert getattr(node.slice, "value", None) not in members, path
        if path.relative_to(PACKAGE).parts[0] not in ("index", "indexing"):
            names = {
                node.attr
                for node in nodes(tree, ast.Attribute)
                if ast.unparse(node.value) == "schema"
            }
            assert names <= {"WORD", "LEMMA", "NO_TAG", "GAP"}, path
            assert "index.archive[" not in ast.unparse(tree), path


def test_no_module_shadows_a_public_name():
    assert not {path.stem for path in PACKAGE.iterdir()} & set(termtool.__all__)
