//===- Translate.cpp - One lowered graph as an LLVM function --------------===//
//
// Values and pointers are all i64. Each heap is a type in LLVM's alias metadata. An exit
// is a patchpoint that keeps every register, so its operands stay wherever they are.
//
//===----------------------------------------------------------------------===//

#include "codegen/llvm/Translate.h"

#include "codegen/ir/ByteScan.h"
#include "codegen/llvm/ProbeLoads.h"
#include "codegen/llvm/SiteLines.h"
#include "codegen/tables/BuiltProgram.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include <unordered_map>

namespace kiln {
namespace {

using namespace ir;
using LlvmValue = llvm::Value;
namespace intrinsic = llvm::Intrinsic;

class Translator {
public:
  Translator(const Graph &graph, uint32_t id, const ProgramTables &tables, llvm::Module &module,
             Placeholders &placeholders)
      : graph(graph), id(id), tables(tables), module(module), placeholders(placeholders),
        context(module.getContext()), builder(context), metadata(context),
        values(graph.nodeCount()), ends(graph.blocks.size()) {}

  void run() {
    declare();
    for (size_t i = 0; i < graph.blocks.size(); ++i)
      starts.push_back(newBlock());
    builder.SetInsertPoint(starts[0]);
    int64_t scratchWords = 0;
    graph.forEachNode([&](const Node *node) {
      if (node->is(Op::Scratch))
        scratchWords = std::max(scratchWords, node->imm);
    });
    if (scratchWords != 0)
      scratch = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt64Ty(), scratchWords));

    for (const Block *block : graph.blocks) {
      builder.SetInsertPoint(starts[block->id]);
      for (const Node *phi : block->phis)
        values[phi->id] = builder.CreatePHI(typeOf(phi->rep), phi->inputs.size());
      for (const Node *node : block->nodes) {
        builder.SetCurrentDebugLocation(lineOfSite(
            *function, node->site != kNone ? placeholders.sites.add(node->site) : kNone));
        values[node->id] = translateNode(node);
      }
      ends[block->id] = builder.GetInsertBlock();
    }
    for (const Block *block : graph.blocks)
      for (const Node *phi : block->phis)
        for (size_t i = 0; i < phi->inputs.size(); ++i)
          llvm::cast<llvm::PHINode>(values[phi->id])
              ->addIncoming(valueOf(phi->inputs[i]), ends[block->predecessors[i]->id]);
  }

private:
  llvm::Type *typeOf(Rep rep) {
    switch (rep) {
    case Rep::Void:
      return builder.getVoidTy();
    case Rep::Bool:
      return builder.getInt1Ty();
    case Rep::Word32:
      return builder.getInt32Ty();
    case Rep::Float:
      return builder.getDoubleTy();
    default:
      return builder.getInt64Ty();
    }
  }

  llvm::Type *typeOf(Width width) {
    if (repOf(width) != Rep::Float)
      return builder.getIntNTy(byteSize(width) * 8);
    return width == Width::F32 ? builder.getFloatTy() : builder.getDoubleTy();
  }

  llvm::Function *functionNamed(const std::string &name, llvm::FunctionType *type) {
    auto *declared = llvm::cast<llvm::Function>(module.getOrInsertFunction(name, type).getCallee());
    declared->setDSOLocal(true);
    declared->setDoesNotThrow();
    return declared;
  }

  void declare() {
    std::vector<llvm::Type *> parameters;
    parameters.reserve(graph.parameters.size());
    for (Rep rep : graph.parameters)
      parameters.push_back(typeOf(rep));
    function = functionNamed(placeholders.symbolFor(graph.name, 0),
                             llvm::FunctionType::get(builder.getInt64Ty(), parameters, false));
    enableSiteLines(*function);
    function->setSection(KILN_CODE_SECTION);
    function->addFnAttr("frame-pointer", "all");
    // Every tier must give the same bits, so LLVM may not swap one library call for another.
    function->addFnAttr("no-builtins");
    function->addFnAttr(llvm::Attribute::NoInline);
  }

  llvm::BasicBlock *newBlock() { return llvm::BasicBlock::Create(context, "", function); }

  llvm::Constant *globalAt(CodeSymbol symbol, int64_t offset) {
    std::string name = tables.symbolName(symbol);
    if (name.empty() && placeholders.keepsNames)
      return llvm::ConstantExpr::getIntToPtr(builder.getInt64(offset), builder.getPtrTy());
    if (symbol.dependsOnProgram() && !placeholders.keepsNames)
      name = placeholders.symbolFor(name, std::exchange(offset, 0));
    auto *global = module.getOrInsertGlobal(name, llvm::ArrayType::get(builder.getInt8Ty(), 0));
    global->setDSOLocal(true);
    return llvm::ConstantExpr::getGetElementPtr(builder.getInt8Ty(), global,
                                                builder.getInt64(offset));
  }

  std::string calleeName(CodeSymbol symbol) {
    std::string name = tables.symbolName(symbol);
    return symbol.dependsOnProgram() ? placeholders.symbolFor(name, 0) : name;
  }

  LlvmValue *recordOf(bool isExit, uint32_t payload) {
    return builder.getInt64(placeholders.records.add({id, isExit, payload}));
  }

  std::string nameOfHeap(HeapId heap) { return std::to_string(placeholders.heaps.add(heap)); }

  LlvmValue *valueOf(const Node *node) {
    if (node->is(Op::Address))
      return llvm::ConstantExpr::getPtrToInt(globalAt(CodeSymbol::decode(node->aux), node->imm),
                                             builder.getInt64Ty());
    if (!node->isConstant())
      return values[node->id];
    if (node->rep == Rep::Float)
      return llvm::ConstantFP::get(builder.getDoubleTy(), node->floatValue());
    return node->rep == Rep::Bool ? builder.getInt1(node->imm != 0)
                                  : llvm::ConstantInt::getSigned(typeOf(node->rep), node->imm);
  }

  LlvmValue *pointerOf(const Node *node) {
    if (node->is(Op::Address))
      return globalAt(CodeSymbol::decode(node->aux), node->imm);
    return node->is(Op::Scratch) ? scratch
                                 : builder.CreateIntToPtr(valueOf(node), builder.getPtrTy());
  }

  LlvmValue *addressOf(const Node *access, bool isIndexed) {
    const Node *base = access->inputs[0];
    if (access->has(traits::Probe))
      return builder.CreateIntToPtr(valueOf(base), builder.getPtrTy(kProbeAddressSpace));
    LlvmValue *address =
        base->is(Op::Address)
            ? globalAt(CodeSymbol::decode(base->aux), base->imm + access->imm)
            : builder.CreateConstGEP1_64(builder.getInt8Ty(), pointerOf(base), access->imm);
    return isIndexed ? builder.CreateInBoundsGEP(typeOf(access->width()), address,
                                                 valueOf(access->inputs[1]))
                     : address;
  }

  void tag(llvm::Instruction *access, const std::string &heap) {
    llvm::MDNode *type = metadata.createTBAAScalarTypeNode(heap, metadata.createTBAARoot("kiln"));
    access->setMetadata(llvm::LLVMContext::MD_tbaa,
                        metadata.createTBAAStructTagNode(type, type, 0));
  }

  LlvmValue *translateLoad(const Node *node) {
    Width width = node->width();
    llvm::LoadInst *load =
        builder.CreateLoad(typeOf(width), addressOf(node, node->inputs.size() == 2));
    if (node->heap != kAnyHeap || node->reads == heaps::None)
      tag(load, node->heap != kAnyHeap ? nameOfHeap(node->heap) : "immutable");
    if (node->heap == heapId(heaps::TypedElements))
      load->setAlignment(llvm::Align(1)); // For a DataView.
    if (width == Width::Length32 || width == Width::Length64) {
      unsigned size = byteSize(width) * 8;
      load->setMetadata(
          llvm::LLVMContext::MD_range,
          metadata.createRange(llvm::APInt(size, 0), llvm::APInt(size, rangeOf(width).max + 1)));
    }
    if (node->rep == Rep::Float)
      return builder.CreateFPExt(load, builder.getDoubleTy());
    return builder.CreateIntCast(load, builder.getInt64Ty(), rangeOf(width).min < 0);
  }

  LlvmValue *translateStore(const Node *node) {
    LlvmValue *value = valueOf(node->inputs.back());
    llvm::Type *type = typeOf(node->width());
    value =
        type->isIntegerTy() ? builder.CreateTrunc(value, type) : builder.CreateFPTrunc(value, type);
    llvm::StoreInst *store = builder.CreateStore(value, addressOf(node, node->inputs.size() == 3));
    if (node->heap == heapId(heaps::TypedElements))
      store->setAlignment(llvm::Align(1));
    if (node->heap != kAnyHeap)
      tag(store, nameOfHeap(node->heap));
    return nullptr;
  }

  /// See regexp::ByteSet for the method.
  LlvmValue *translateScanBytes(const Node *node) {
    constexpr unsigned kCount = 16;
    ByteScan how = ByteScan::decode(node->imm);
    auto loadVector = [&](size_t input, int64_t offset, unsigned bits = 8) -> LlvmValue * {
      llvm::LoadInst *load = builder.CreateAlignedLoad(
          llvm::FixedVectorType::get(builder.getIntNTy(bits), kCount),
          builder.CreateConstGEP1_64(builder.getInt8Ty(), pointerOf(node->inputs[input]), offset),
          llvm::Align(1));
      tag(load, "immutable");
      return load;
    };
    auto shuffle = [&](LlvmValue *table, LlvmValue *indices) {
      return builder.CreateIntrinsic(intrinsic::x86_ssse3_pshuf_b_128, {}, {table, indices});
    };
    LlvmValue *table = loadVector(1, how.table);
    LlvmValue *bytes = loadVector(0, how.offset, how.isWide() ? 16 : 8);
    if (how.units == ByteScan::Units::Saturated)
      bytes = builder.CreateBinaryIntrinsic(intrinsic::umin, bytes,
                                            llvm::ConstantInt::get(bytes->getType(), UINT8_MAX));
    bytes = builder.CreateTrunc(bytes, table->getType());
    LlvmValue *found = shuffle(table, bytes);
    if (how.form == ByteScan::Form::Any)
      found = builder.CreateOr(
          found, shuffle(loadVector(1, how.table + kCount), builder.CreateXor(bytes, 0x80)));
    LlvmValue *wanted = bytes;
    if (how.form != ByteScan::Form::Sparse) {
      const uint8_t rowBits[kCount] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
      wanted =
          shuffle(llvm::ConstantDataVector::get(context, rowBits), builder.CreateLShr(bytes, 4));
      found = builder.CreateAnd(found, wanted);
    }
    return builder.CreateZExt(
        builder.CreateBitCast(builder.CreateICmpEQ(found, wanted), builder.getInt16Ty()),
        builder.getInt64Ty());
  }

  LlvmValue *translateCall(const Node *node) {
    std::vector<LlvmValue *> arguments;
    std::vector<llvm::Type *> parameters;
    for (const Node *input : std::span(node->inputs).subspan(1)) {
      arguments.push_back(valueOf(input));
      parameters.push_back(arguments.back()->getType());
    }
    auto *type = llvm::FunctionType::get(typeOf(node->rep), parameters, false);
    const Node *target = node->inputs[0];
    llvm::Function *direct = target->is(Op::Address)
                                 ? functionNamed(calleeName(CodeSymbol::decode(target->aux)), type)
                                 : nullptr;
    llvm::CallInst *call =
        builder.CreateCall(type, direct != nullptr ? direct : pointerOf(target), arguments);
    call->setDoesNotThrow();
    if (static_cast<CallStyle>(node->aux) == CallStyle::Cold) {
      direct->setCallingConv(llvm::CallingConv::PreserveAll);
      call->setCallingConv(llvm::CallingConv::PreserveAll);
    }
    // An adapter passes its arguments on, and needs no frame after that.
    if (node->imm == 0 && direct != nullptr &&
        CodeSymbol::decode(target->aux).kind == CodeSymbol::Kind::Function)
      call->setTailCall();
    if ((node->imm & call_flags::Pure) != 0) {
      call->setDoesNotAccessMemory();
      call->addFnAttr(llvm::Attribute::WillReturn);
    }
    if ((node->imm & call_flags::ShowsInTraces) != 0) {
      call->setCannotMerge();
      builder
          .CreateIntrinsic(intrinsic::experimental_stackmap, {},
                           {recordOf(false, node->site), builder.getInt32(0)})
          ->setCannotMerge();
    }
    return call;
  }

  /// Checks with one state share a block, and tell it their cause.
  llvm::BasicBlock *exitBlock(const Node *node) {
    llvm::PHINode *&cause = exits[node->state];
    if (cause == nullptr) {
      llvm::IRBuilderBase::InsertPointGuard keep(builder);
      builder.SetInsertPoint(newBlock());
      cause = builder.CreatePHI(builder.getInt64Ty(), 1);
      std::vector<LlvmValue *> operands{
          recordOf(true, node->state->aux), builder.getInt32(kExitCallSize),
          functionNamed("kilnExitStub", llvm::FunctionType::get(builder.getVoidTy(), false)),
          builder.getInt32(0), cause};
      for (const Node *input : node->state->inputs) {
        LlvmValue *value = valueOf(input);
        operands.push_back(input->rep == Rep::Bool ? builder.CreateZExt(value, builder.getInt32Ty())
                                                   : value);
      }
      llvm::CallInst *call =
          builder.CreateIntrinsic(intrinsic::experimental_patchpoint_void, {}, operands);
      call->setCallingConv(llvm::CallingConv::AnyReg);
      call->setCannotMerge();
      builder.CreateRet(
          builder.CreateLoad(builder.getInt64Ty(), globalAt({CodeSymbol::Kind::SecondResult}, 0)));
    }
    llvm::Constant *number =
        globalAt({CodeSymbol::Kind::Number}, ExitCause{node->site, node->reason}.encode());
    cause->addIncoming(llvm::ConstantExpr::getPtrToInt(number, builder.getInt64Ty()),
                       builder.GetInsertBlock());
    return cause->getParent();
  }

  llvm::MDNode *weightsOf(BranchHint hint) {
    constexpr uint32_t kOften = 200;
    if (hint == BranchHint::None)
      return nullptr;
    return hint == BranchHint::Likely || hint == BranchHint::Usual
               ? metadata.createBranchWeights(kOften, 1)
               : metadata.createBranchWeights(1, kOften);
  }

  LlvmValue *translateControl(const Node *node, LlvmValue *input) {
    auto target = [&](size_t i) { return starts[node->block->successors[i]->id]; };
    switch (node->op) {
    case Op::Guard: {
      llvm::BasicBlock *rest = newBlock();
      builder.CreateCondBr(input, rest, exitBlock(node), metadata.createLikelyBranchWeights());
      builder.SetInsertPoint(rest);
      return nullptr;
    }
    case Op::Jump:
      return builder.CreateBr(target(0));
    case Op::Branch:
      return builder.CreateCondBr(input, target(0), target(1),
                                  weightsOf(static_cast<BranchHint>(node->imm)));
    case Op::Switch: {
      size_t cases = node->block->successors.size() - 1;
      llvm::SwitchInst *instruction = builder.CreateSwitch(input, target(cases), cases);
      for (size_t i = 0; i < cases; ++i)
        instruction->addCase(builder.getInt64(i), target(i));
      return instruction;
    }
    case Op::Return:
      return builder.CreateRet(input);
    default:
      assert(node->is(Op::Exit));
      return builder.CreateBr(exitBlock(node));
    }
  }

  LlvmValue *translateFloatUnary(FloatOperation operation, LlvmValue *value) {
    if (operation == FloatOperation::Negate)
      return builder.CreateFNeg(value);
    if (operation == FloatOperation::ToSingle)
      return builder.CreateFPExt(builder.CreateFPTrunc(value, builder.getFloatTy()),
                                 value->getType());
    static constexpr intrinsic::ID kIntrinsics[] = {
        intrinsic::not_intrinsic, intrinsic::fabs,  intrinsic::sqrt,     intrinsic::floor,
        intrinsic::ceil,          intrinsic::trunc, intrinsic::roundeven};
    return builder.CreateUnaryIntrinsic(kIntrinsics[static_cast<size_t>(operation)], value);
  }

  LlvmValue *translateNode(const Node *node) {
    if (node->is(Op::Load))
      return translateLoad(node);
    if (node->is(Op::Store))
      return translateStore(node);
    if (node->is(Op::Call))
      return translateCall(node);
    LlvmValue *a = node->inputs.empty() ? nullptr : valueOf(node->inputs[0]);
    LlvmValue *b = node->inputs.size() < 2 ? nullptr : valueOf(node->inputs[1]);
    bool isFloat = a != nullptr && a->getType()->isDoubleTy();
    bool neverWraps = node->imm == 1;
    switch (node->op) {
    case Op::Parameter:
      return function->getArg(node->imm);
    case Op::Add:
      return isFloat ? builder.CreateFAdd(a, b) : builder.CreateAdd(a, b, "", false, neverWraps);
    case Op::Sub:
      return isFloat ? builder.CreateFSub(a, b) : builder.CreateSub(a, b, "", false, neverWraps);
    case Op::Mul:
      return isFloat ? builder.CreateFMul(a, b) : builder.CreateMul(a, b, "", false, neverWraps);
    case Op::MulOverflows:
      return builder.CreateExtractValue(
          builder.CreateBinaryIntrinsic(intrinsic::smul_with_overflow, a, b), 1);
    case Op::FloatDiv:
      return builder.CreateFDiv(a, b);
    case Op::Div:
      return builder.CreateSDiv(a, b);
    case Op::Rem:
      return builder.CreateSRem(a, b);
    case Op::UnsignedDiv:
      return builder.CreateUDiv(a, b);
    case Op::UnsignedRem:
      return builder.CreateURem(a, b);
    case Op::And:
      return builder.CreateAnd(a, b);
    case Op::Or:
      return builder.CreateOr(a, b);
    case Op::Xor:
      return builder.CreateXor(a, b);
    case Op::Not:
      return builder.CreateNot(a);
    case Op::Shl:
      return builder.CreateShl(a, b);
    case Op::Shr:
      return builder.CreateLShr(a, b);
    case Op::Sar:
      return builder.CreateAShr(a, b);
    case Op::LeadingZeros:
      return builder.CreateBinaryIntrinsic(intrinsic::ctlz, a, builder.getFalse());
    case Op::TrailingZeros:
      return builder.CreateBinaryIntrinsic(intrinsic::cttz, a, builder.getTrue());
    case Op::ScanBytes:
      return translateScanBytes(node);
    case Op::ByteSwap:
      return builder.CreateUnaryIntrinsic(intrinsic::bswap, a);
    case Op::IntAbs:
      return builder.CreateBinaryIntrinsic(intrinsic::abs, a, builder.getFalse());
    case Op::Equal:
      return isFloat ? builder.CreateFCmpOEQ(a, b) : builder.CreateICmpEQ(a, b);
    case Op::Less:
      return isFloat ? builder.CreateFCmpOLT(a, b) : builder.CreateICmpSLT(a, b);
    case Op::LessEqual:
      return isFloat ? builder.CreateFCmpOLE(a, b) : builder.CreateICmpSLE(a, b);
    case Op::Below:
      return builder.CreateICmpULT(a, b);
    case Op::FloatUnary:
      return translateFloatUnary(static_cast<FloatOperation>(node->aux), a);
    case Op::ToWord32:
      return builder.CreateTrunc(a, builder.getInt32Ty());
    case Op::SignExtend:
      return builder.CreateSExt(a, builder.getInt64Ty());
    case Op::ZeroExtend:
      return builder.CreateZExt(a, builder.getInt64Ty());
    case Op::IntToFloat:
      return builder.CreateSIToFP(a, builder.getDoubleTy());
    case Op::FloatToInt:
      // LLVM's own conversion is undefined out of range.
      return builder.CreateIntrinsic(
          intrinsic::x86_sse2_cvttsd2si64, {},
          {builder.CreateInsertElement(llvm::FixedVectorType::get(a->getType(), 2), a,
                                       uint64_t{0})});
    case Op::FloatBits:
    case Op::FloatFromBits:
      return builder.CreateBitCast(a, typeOf(node->rep));
    case Op::Select:
      return builder.CreateSelect(a, b, valueOf(node->inputs[2]));
    case Op::Scratch:
      return builder.CreatePtrToInt(scratch, builder.getInt64Ty());
    case Op::StackPointer:
      return builder.CreatePtrToInt(builder.CreateIntrinsic(intrinsic::frameaddress,
                                                            {builder.getPtrTy()},
                                                            {builder.getInt32(0)}),
                                    builder.getInt64Ty());
    default:
      return translateControl(node, a);
    }
  }

  const Graph &graph;
  uint32_t id;
  const ProgramTables &tables;
  llvm::Module &module;
  Placeholders &placeholders;
  llvm::LLVMContext &context;
  llvm::IRBuilder<> builder;
  llvm::MDBuilder metadata;
  llvm::Function *function = nullptr;
  LlvmValue *scratch = nullptr;
  std::vector<LlvmValue *> values;
  /// A guard splits a block, so each has a first and a last part.
  std::vector<llvm::BasicBlock *> starts;
  std::vector<llvm::BasicBlock *> ends;
  std::unordered_map<const Node *, llvm::PHINode *> exits;
};

} // namespace

void translate(const ir::Graph &graph, uint32_t id, const ProgramTables &tables,
               llvm::Module &module, Placeholders &placeholders) {
  Translator(graph, id, tables, module, placeholders).run();
}

} // namespace kiln
