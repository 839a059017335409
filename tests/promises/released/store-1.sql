BEGIN TRANSACTION;
CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    settings TEXT NOT NULL
);
INSERT INTO "campaigns" VALUES(1,'2026-12-25 22:21:27','{"target": "reference+193708", "version": "built in", "tool_arguments": [], "baseline": null, "seed": 1, "profile": "memory", "pipeline": "mem2reg", "without": []}');
CREATE TABLE findings (
    id TEXT PRIMARY KEY,
    first_campaign INTEGER NOT NULL REFERENCES campaigns,
    last_campaign INTEGER NOT NULL REFERENCES campaigns,
    record TEXT NOT NULL
);
INSERT INTO "findings" VALUES('ef0f9636c7',1,1,'{"id": "ef0f9636c7", "oracle": "dominance", "symptom": {"pass_name": "mem2reg", "kind": "invalid-ir", "text": "operand #N does not dominate this use", "telling": false}, "shape": ["alloca", "branch", "store"], "pipeline": ["mem2reg"], "message": "operand #1 of ''llvm.cond_br'' in ^bb0 of @main is ''llvm.mlir.undef'' in ^bb1 of @main, which does not dominate it", "reproducer": "module {\n  llvm.func @main() {\n    %0 = llvm.mlir.constant(0 : i64) : i64\n    %1 = llvm.mlir.constant(false) : i1\n    llvm.cond_br %1, ^bb2, ^bb1\n  ^bb1:  // pred: ^bb0\n    %2 = llvm.mlir.constant(1 : i32) : i32\n    %3 = llvm.alloca %2 x i64 : (i32) -> !llvm.ptr\n    llvm.store %0, %3 : i64, !llvm.ptr\n    llvm.br ^bb2\n  ^bb2:  // 2 preds: ^bb0, ^bb1\n    llvm.return\n  }\n}\n", "ops": 9, "target": "reference+193708", "tool_arguments": [], "rate": 1.0, "needs_poisoned_heap": false, "origin": {"profile": "memory", "seed": 1000000009, "features": ["aggregates", "branches", "casts", "constant-branches", "debug-intrinsics", "declarations", "dynamic-allocas", "floats", "llvm-dialect", "loops", "memcpy", "odd-widths", "pointer-merges", "pointer-slots", "selects", "shifts", "shuffled-blocks", "slots", "switches", "unwritten-slots", "volatile"], "pipeline": ["mem2reg"]}, "status": "new", "hits": 12, "first_seen_s": 0.9, "reduction_s": 0.1}');
COMMIT;
PRAGMA user_version = 1;
