// What the passes with slips share.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Pass/Pass.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;

extern llvm::cl::opt<int> slip;

void registerOtherPasses();

template <typename Derived>
struct PassWithFaults : PassWrapper<Derived, OperationPass<>> {
  PassWithFaults() = default;
  PassWithFaults(const PassWithFaults &other)
      : PassWrapper<Derived, OperationPass<>>(other) {}

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, scf::SCFDialect>();
  }

  Pass::Option<int> fault{*this, "fault", llvm::cl::init(slip.getValue()),
                          llvm::cl::desc("The slip to make; 0 for none")};
};

/// The reachable blocks under `op` that run in order, innermost first.
inline void collectBlocks(Operation *op, SmallVectorImpl<Block *> &blocks) {
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    for (Block *block : llvm::depth_first(&region.front())) {
      for (Operation &nested : *block)
        collectBlocks(&nested, blocks);
      if (mayHaveSSADominance(region))
        blocks.push_back(block);
    }
  }
}

inline SmallVector<Block *> reachableBlocks(Operation *root) {
  SmallVector<Block *> blocks;
  collectBlocks(root, blocks);
  return blocks;
}

inline SmallVector<Operation *> reachableOps(Operation *root) {
  SmallVector<Operation *> ops;
  for (Block *block : reachableBlocks(root))
    for (Operation &op : *block)
      ops.push_back(&op);
  return ops;
}
