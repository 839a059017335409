import pytest

from scopecheck.oracles.verifier import ill_formed_ops
from support import ir


@pytest.mark.parametrize(("address", "names"), [("%p", []), ("%map", ["omp.map.info"])])
def test_no_front_end_reads_through_a_map(address, names):
    module = ir(f"""llvm.func @f(%p: !llvm.ptr) {{
      %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
      %x = llvm.load {address} : !llvm.ptr -> i32
      llvm.return }}""")
    assert [op.name for op in ill_formed_ops(module)] == names
