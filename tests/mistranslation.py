"""A real mlir-translate with one fault planted in it, which real tools cannot give on demand."""

import re
from dataclasses import replace

from scopecheck.dialects.omp import clauses, editing
from scopecheck.ir.editing import clone_module, replace_uses
from scopecheck.ir.llvm_ir import LlvmModule
from scopefuzz.targets.tool import ToolTarget

_WAIT_ANYWAY = ("omp.composite", "copyprivate_syms", "reduction_syms")


def _without_barrier_of(name):
    def edit(module):
        found = [op for op in module.op.walk() if op.name == name and not op.has("nowait")]
        found = [op for op in found if not any(map(op.has, _WAIT_ANYWAY))]
        for op in found:
            op.set("nowait", "") if op.regions else op.detach()
        return bool(found)

    return edit


def _sharing_private_copies(module):
    found = [op for op in module.op.walk() if op.name == "omp.parallel"]
    found = [op for op in found if "private" in clauses.clauses(op)]
    for op in found:
        while "private" in clauses.clauses(op):
            editing.drop_operand(
                op, "private", 0, lambda old, new: replace_uses(module.op, {old: new})
            )
    return bool(found)


def _private_copies_in_shared_memory(text):
    names = iter(range(10**6))
    added = []

    def moved(match):
        added.append(f"@moved{next(names)} = internal addrspace(3) global {match[2]} undef\n")
        space = f" addrspace({match[3]})" if match[3] else ""
        return f"{match[1]} = addrspacecast ptr addrspace(3) {added[-1].split()[0]} to ptr{space}"

    pattern = r"(%omp\.private\.alloc\d*) = alloca (.*), align \d+(?:, addrspace\((\d)\))?"
    return re.sub(pattern, moved, text) + "".join(added)


def _a_wrapper_and_no_shared_stack(text):
    """The workers of a generic kernel then really are other threads than the first."""
    calls = re.findall(r"@__kmpc_parallel_\d+\(.*, ptr (@[\w.]+), ptr null,", text)
    for name in set(calls):
        text = text.replace(f"ptr {name}, ptr null,", f"ptr {name}, ptr {name}.wrapper,")
        captures = re.search(rf"define .*{re.escape(name)}\(ptr[^,]*, ptr[^,]*, ptr", text)
        text += f"define void {name}.wrapper(i16 %level, i32 %id) {{\n  %at = alloca ptr, align 8\n"
        text += "  %zero = alloca i32, align 4\n  store i32 0, ptr %zero, align 4\n"
        if captures:
            text += "  call void @__kmpc_get_shared_variables(ptr %at)\n"
            text += "  %all = load ptr, ptr %at, align 8\n  %first = load ptr, ptr %all, align 8\n"
        last = ", ptr %first" * bool(captures)
        text += f"  call void {name}(ptr %zero, ptr %zero{last})\n  ret void\n}}\n"
    return text + "declare void @__kmpc_get_shared_variables(ptr)\n" * bool(calls)


ON_THE_INPUT = {
    "barrier dropped": _without_barrier_of("omp.barrier"),
    "barrier of a loop dropped": _without_barrier_of("omp.wsloop"),
    "barrier of single dropped": _without_barrier_of("omp.single"),
    "barrier of sections dropped": _without_barrier_of("omp.sections"),
    "private copy shared": _sharing_private_copies,
}
ON_THE_OUTPUT = {
    "private copy in shared memory": _private_copies_in_shared_memory,
    "shared variable in private memory": _a_wrapper_and_no_shared_stack,
}
"""These are faults only on a device."""


class Mistranslating(ToolTarget):
    def __init__(self, target, fault):
        self.__dict__ = {**vars(target), "fault": fault, "struck": set()}

    def apply(self, step, modules, conditions):
        """`struck` gets the positions of the programs that have the construct."""
        copies = list(map(clone_module, modules))
        edit = ON_THE_INPUT.get(self.fault, lambda module: False)
        self.struck = {at for at, copy in enumerate(copies) if edit(copy)}
        outcomes = super().apply(step, copies, conditions)
        for at, outcome in enumerate(outcomes if self.fault in ON_THE_OUTPUT else ()):
            if (
                outcome.llvm
                and (text := ON_THE_OUTPUT[self.fault](outcome.llvm.text)) != outcome.llvm.text
            ):
                outcomes[at] = replace(outcome, llvm=LlvmModule(text))
                self.struck.add(at)
        return outcomes
