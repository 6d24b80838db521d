"""flang stores the expression in norm2(x - y), and hands it to its runtime. This adds up the
squares as the elements are made. Delete it when flang inlines norm2, as it does sum."""

import re

from text import VALUE, Builder, Module


def way_from_expression(module: Module, call: int, value: str) -> list[int]:
    """The lines that store an expression and make the call's argument of it, or none."""
    way: list[int] = []
    for operation in ("fir.convert", "fir.embox", "hlfir.associate"):
        made = module.definition(value, call)
        if made is None or not (step := re.search(f"= {operation} ({VALUE})", module.lines[made])):
            return []
        way, value = [made, *way], step[1]
    return way


def fuse_norms(module: Module) -> None:
    for number, call in module.find(rf"({VALUE}) = fir\.call @_FortranANorm2_([48])\(({VALUE})"):
        way = way_from_expression(module, number, call[3])
        vector = rf"({VALUE}):3 = \S+ ({VALUE})\(({VALUE})\).* : \((!hlfir\.expr<[?\d]+x(f\d+)>)"
        if not way or not (stored := re.search(vector, module.lines[way[0]])):
            continue
        name, expression, shape, its_type, element = stored.groups()
        users = module.users(name, way[0])
        if len(users) != 2:  # the second ends the association
            continue
        new = Builder(module.lines[number])
        sums_type = f"!fir.ref<!fir.array<3x{element}>>"  # a SumOfSquares

        def call_text(function: str, signature: str, *arguments: str) -> str:
            function = f"mgpu_norm2_{function}_{call[2]}"
            module.declare(function, f"func.func private @{function}{signature}")
            return f"fir.call @{function}({', '.join(arguments)}) : {signature}"

        sums = new.value(f"fir.alloca !fir.array<3x{element}>")
        new.add(call_text("start", f"({sums_type}) -> ()", sums))
        count = new.value(f"hlfir.get_extent {shape} {{dim = 0 : index}} : "
                          "(!fir.shape<1>) -> index")
        one = new.constant(1)
        new.add(f"fir.do_loop {sums}_i = {one} to {count} step {one} {{")
        x = new.value(f"hlfir.apply {expression}, {sums}_i : ({its_type}, index) -> {element}")
        new.add(call_text("add", f"({sums_type}, {element}) -> ()", sums, x), "}")
        new.add(f"{call[1]} = " + call_text("end", f"({sums_type}) -> {element}", sums))
        for each in (*way, users[1]):
            module.erase(each)
        module.lines[number:number + 1] = new.lines
