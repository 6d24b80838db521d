"""An OpenMP construct prints the types of its map clauses, not those of its region's arguments. For
an assumed-shape array they differ, and flang cannot read its own text. This loads the descriptor
that the region expects. Delete it with the other rewrites."""

import re

from text import Builder, Module, indentation, split

BOXES = ("!fir.box<", "!fir.class<")


def load_if_present(new: Builder, name: str, printed: str, box: str) -> None:
    address = new.convert(f"{name}_address", printed, f"!fir.ref<{box}>")
    is_present = new.value(f"fir.is_present {address} : (!fir.ref<{box}>) -> i1")
    new.add(f"{name} = fir.if {is_present} -> ({box}) {{")
    new.add(f"fir.result {new.value(f'fir.load {address} : !fir.ref<{box}>')} : {box}", "} else {")
    new.add(f"fir.result {new.value(f'fir.absent {box}')} : {box}", "}")


def load_descriptors(module: Module) -> None:
    for number, _ in module.find(r"omp\.target(_data)? .*-> %arg"):
        header = module.lines[number]
        depth = indentation(header)
        body = (n for n in module.rest_of_block(number) if indentation(module.lines[n]) == depth)
        region = "\n".join(module.lines[number + 1:next(body)])
        new = Builder(module.lines[number + 1])
        for names, types in re.findall(r"\((%[^:()]*-> %arg\d+) : ([^()]*)\)", header):
            for name, printed in zip(re.findall(r"-> (%arg\d+)", names), split(types)):
                use = re.search(rf"hlfir\.declare {name}\b.* : \((.*)\) ->", region)
                if use and (box := split(use[1])[0]) != printed and box.startswith(BOXES):
                    header = re.sub(rf"-> {name}\b", f"-> {name}_address", header)
                    load_if_present(new, name, printed, box)
        module.lines[number:number + 1] = [header, *new.lines]
