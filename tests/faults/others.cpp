// Four more passes with slips, of other kinds than those of passes.cpp:
// my-select, my-sink, my-pointers and my-branches.

#include "faulty.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

namespace {

//===----------------------------------------------------------------------===//
// my-select
//===----------------------------------------------------------------------===//

struct SelectPass : PassWithFaults<SelectPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SelectPass)
  enum Fault { Remainders = 1, MinusOne, Loads, FirstElseValue };

  StringRef getArgument() const final { return "my-select"; }
  StringRef getDescription() const final { return "Turn scf.if into selects"; }

  bool isSafe(Operation &op) {
    if (isa<memref::LoadOp>(op))
      return fault == Loads;
    if (op.getName().getDialectNamespace() != "arith")
      return false;
    StringRef name = op.getName().getStringRef();
    if (name.contains("rem") && fault == Remainders)
      return true;
    if (!name.ends_with("i") || !(name.contains("div") || name.contains("rem")))
      return true;
    APInt divisor;
    return matchPattern(op.getOperand(1), m_ConstantInt(&divisor)) &&
           !divisor.isZero() && (fault == MinusOne || !divisor.isAllOnes());
  }

  void runOnOperation() override {
    for (Operation *op : reachableOps(getOperation())) {
      auto branch = dyn_cast<scf::IfOp>(op);
      auto isNumber = [](Type type) { return type.isIntOrIndexOrFloat(); };
      if (!branch || !op->getNumResults() ||
          !llvm::all_of(op->getResultTypes(), isNumber))
        continue;
      auto safe = [&](Operation &inner) { return isSafe(inner); };
      Block *blocks[] = {branch.thenBlock(), branch.elseBlock()};
      if (!llvm::all_of(blocks[0]->without_terminator(), safe) ||
          !llvm::all_of(blocks[1]->without_terminator(), safe))
        continue;
      for (Block *block : blocks)
        while (block->getOperations().size() > 1)
          block->front().moveBefore(op);
      OpBuilder b(op);
      for (OpResult result : op->getResults()) {
        unsigned i = result.getResultNumber();
        Value other = branch.elseYield().getOperand(i);
        if (fault == FirstElseValue && result.getType() == op->getResultTypes()[0])
          other = branch.elseYield().getOperand(0);
        result.replaceAllUsesWith(
            arith::SelectOp::create(b, op->getLoc(), branch.getCondition(),
                                    branch.thenYield().getOperand(i), other));
      }
      op->erase();
    }
  }
};

//===----------------------------------------------------------------------===//
// my-sink
//===----------------------------------------------------------------------===//

struct SinkPass : PassWithFaults<SinkPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SinkPass)
  enum Fault { Frees = 1, IntoLoops, Copies, OtherArguments };

  StringRef getArgument() const final { return "my-sink"; }
  StringRef getDescription() const final {
    return "Move a load down to its only use";
  }

  bool mayChange(Operation *op, Value memref) {
    if (isa<memref::DeallocOp>(op))
      return fault != Frees;
    if (auto copy = dyn_cast<memref::CopyOp>(op); copy && fault == Copies)
      return copy.getSource() == memref;
    if (auto store = dyn_cast<memref::StoreOp>(op)) {
      Value other = store.getMemRef();
      if (other == memref)
        return true;
      if (isa<BlockArgument>(other) && isa<BlockArgument>(memref))
        return fault != OtherArguments;
      return !other.getDefiningOp<memref::AllocaOp>() ||
             !memref.getDefiningOp<memref::AllocaOp>();
    }
    if (!isa<scf::IfOp, scf::ForOp>(op))
      return !isa<memref::LoadOp>(op) && (op->getNumRegions() || !isPure(op));
    for (Region &region : op->getRegions())
      for (Operation &inner : region.getOps())
        if (mayChange(&inner, memref))
          return true;
    return false;
  }

  bool canSink(memref::LoadOp load, Operation *user) {
    for (Operation *op = user; op != load;) {
      if (Operation *previous = op->getPrevNode()) {
        if (mayChange(op = previous, load.getMemRef()))
          return false;
        continue;
      }
      op = op->getParentOp();
      if (!isa<scf::IfOp, scf::ForOp>(op))
        return false;
      if (isa<scf::ForOp>(op) && fault != IntoLoops &&
          mayChange(op, load.getMemRef()))
        return false;
    }
    return true;
  }

  void runOnOperation() override {
    for (Operation *op : reachableOps(getOperation()))
      if (auto load = dyn_cast<memref::LoadOp>(op); load && op->hasOneUse())
        if (Operation *user = *op->user_begin(); canSink(load, user))
          op->moveBefore(user);
  }
};

//===----------------------------------------------------------------------===//
// my-pointers
//===----------------------------------------------------------------------===//

struct PointersPass : PassWithFaults<PointersPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PointersPass)
  enum Fault { Selects = 1, StoredAddress, Atomics, Integers };

  StringRef getArgument() const final { return "my-pointers"; }
  StringRef getDescription() const final {
    return "Forward llvm.store to llvm.load, for slots that stay private";
  }

  /// Whether the slot is only ever loaded from and stored to.
  bool isPrivate(Value slot) {
    return slot.getDefiningOp<LLVM::AllocaOp>() &&
           llvm::all_of(slot.getUses(), [&](OpOperand &use) {
             Operation *user = use.getOwner();
             if (isa<LLVM::StoreOp>(user) && use.getOperandNumber() == 0)
               return fault == StoredAddress;
             if (user->getParentRegion() != slot.getParentRegion())
               return false;
             return isa<LLVM::LoadOp, LLVM::StoreOp>(user) ||
                    (fault == Selects && isa<LLVM::SelectOp>(user)) ||
                    (fault == Atomics && isa<LLVM::AtomicRMWOp>(user)) ||
                    (fault == Integers && isa<LLVM::PtrToIntOp>(user));
           });
  }

  void runOnOperation() override {
    for (Block *block : reachableBlocks(getOperation())) {
      DenseMap<Value, Value> held;
      for (Operation &op : llvm::make_early_inc_range(*block)) {
        if (auto store = dyn_cast<LLVM::StoreOp>(op))
          held[store.getAddr()] = store.getValue();
        auto load = dyn_cast<LLVM::LoadOp>(op);
        Value value = load ? held.lookup(load.getAddr()) : Value();
        if (value && value.getType() == load.getType() && !load.getVolatile_() &&
            load.getOrdering() == LLVM::AtomicOrdering::not_atomic &&
            !isa<LLVM::LLVMPointerType>(value.getType()) &&
            isPrivate(load.getAddr())) {
          load.replaceAllUsesWith(value);
          load.erase();
        }
      }
    }
  }
};

//===----------------------------------------------------------------------===//
// my-branches
//===----------------------------------------------------------------------===//

struct BranchesPass : PassWithFaults<BranchesPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(BranchesPass)
  enum Fault { SameTarget = 1, AnyXor, OtherPredecessors, OperandsStay };

  StringRef getArgument() const final { return "my-branches"; }
  StringRef getDescription() const final { return "Simplify cf.cond_br"; }

  void simplify(cf::CondBranchOp branch) {
    OpBuilder b(branch);
    Location loc = branch.getLoc();
    Value condition = branch.getCondition();
    Block *yes = branch.getTrueDest(), *no = branch.getFalseDest();
    OperandRange ifYes = branch.getTrueOperands(), ifNo = branch.getFalseOperands();

    // Both edges go to one block.
    if (yes == no && (fault == SameTarget || llvm::equal(ifYes, ifNo))) {
      cf::BranchOp::create(b, loc, yes, ifYes);
      return branch.erase();
    }

    // The condition is negated.
    auto flip = condition.getDefiningOp<arith::XOrIOp>();
    if (flip && (matchPattern(flip.getRhs(), m_One()) ||
                 (fault == AnyXor && matchPattern(flip.getRhs(), m_Constant())))) {
      if (fault == OperandsStay && llvm::equal(ifYes.getTypes(), ifNo.getTypes()))
        std::swap(ifYes, ifNo);
      cf::CondBranchOp::create(b, loc, flip.getLhs(), no, ifNo, yes, ifYes);
      return branch.erase();
    }

    // The condition holds in the block that it leads to.
    if (yes == branch->getBlock() ||
        !(yes->getSinglePredecessor() || fault == OtherPredecessors))
      return;
    for (OpOperand &use : llvm::make_early_inc_range(condition.getUses()))
      if (use.getOwner()->getBlock() == yes) {
        b.setInsertionPointToStart(yes);
        use.set(arith::ConstantOp::create(b, loc, b.getBoolAttr(true)));
      }
  }

  void runOnOperation() override {
    for (Block *block : reachableBlocks(getOperation()))
      if (!block->empty())
        if (auto branch = dyn_cast<cf::CondBranchOp>(block->back()))
          simplify(branch);
  }
};

} // namespace

void registerOtherPasses() {
  PassRegistration<SelectPass>();
  PassRegistration<SinkPass>();
  PassRegistration<PointersPass>();
  PassRegistration<BranchesPass>();
}
