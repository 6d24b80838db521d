"""libm's definitions, and the headers that keep its standard names in the user's objects."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NOTICE = "Generated from frontends/libm/functions.toml."


@dataclass(frozen=True)
class MathFunction:
    family: str
    group: str
    real: str  # float or double
    result: str
    parameters: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.family + ("f" if self.real == "float" else "")

    def prototype(self, name: str, prefix: str = "") -> str:
        """The prefix goes before each parameter's name."""
        parameters = (re.sub(r"(\w+)$", rf"{prefix}\1", each) for each in self.parameters)
        text = f"{self.result} {name}({', '.join(parameters)})"
        return re.sub(r"\bR\b", self.real, re.sub(r"\bZ\b", "R _Complex", text))

    def arguments(self, prefix: str = "") -> str:
        def value(parameter: str) -> str:
            name = prefix + re.split(r"[ *]", parameter)[-1]
            return f"from_c({name})" if parameter.startswith("Z") else name

        return ", ".join(map(value, self.parameters))

    def definition(self) -> str:
        call = f"{self.family}({self.arguments()})"
        value = f"to_c(libm::{call})" if self.result == "Z" else f"libm::{call}"
        if self.group == "swapped" and self.real == "float":
            value = f"mgpu_use_fast ? libm::approximate::{call} : {value}"
        marks = "MGPU_LIBM" if self.group == "complex" else "MGPU_LIBM MGPU_LINK_INLINE"
        return f"{marks} {self.prototype(self.name)} {{ return {value}; }}\n"

    def overlay(self) -> str:
        """Under its own name, clang would make an intrinsic that a back end cannot compile."""
        callee, declaration = f"__builtin_{self.name}", ""
        if self.group != "instructions":
            callee = f"__mgpu_{self.name}"
            purity = "" if "*" in self.prototype("") else "__attribute__((__const__)) "
            declaration = (
                f'__MGPU_DECLARE {purity}{self.prototype(callee, "__")} __asm__("{self.name}");\n'
            )
        return (
            f"{declaration}__MGPU_DEFINE {self.prototype(self.name, '__')} {{\n"
            f"  {'' if self.result == 'void' else 'return '}{callee}({self.arguments('__')});\n}}\n"
        )


def read_functions(path: Path) -> list[MathFunction]:
    functions = []
    for group, rows in tomllib.loads(path.read_text()).items():
        for prototype, families in rows.items():
            result, parameters = prototype.removesuffix(")").split(" (")
            functions += [
                MathFunction(family, group, real, result, tuple(parameters.split(", ")))
                for family in families.split()
                for real in ("double", "float")
            ]
    return functions


def overlay(functions: list[MathFunction]) -> str:
    return f"/* {NOTICE} */\n" + "".join(function.overlay() for function in functions)


def hiding(functions: list[MathFunction]) -> Iterator[tuple[str, str]]:
    names = [function.name for function in functions]
    hide = "".join(f"#define {name} __clang_own_{name}\n" for name in names)
    yield "hide_names.inc", f"/* {NOTICE} */\n{hide}"
    yield "show_names.inc", f"/* {NOTICE} */\n" + "".join(f"#undef {name}\n" for name in names)


def libm_files(table: Path) -> Iterator[tuple[str, str]]:
    functions = read_functions(table)
    real = [function for function in functions if function.group != "complex"]
    complex_ = [function for function in functions if function.group == "complex"]
    for name, members in (("real", real), ("complex", complex_)):
        yield f"libm_{name}.inc", f"// {NOTICE}\n" + "".join(f.definition() for f in members)
    for name, text in (*hiding(real), ("standard_names.inc", overlay(real))):
        yield f"include/mgpu/clang/__mgpu_{name}", text
