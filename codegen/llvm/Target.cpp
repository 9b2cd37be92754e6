//===- Target.cpp - An LLVM module, and the machine that it is for --------===//

#include "codegen/llvm/Target.h"

#include "codegen/llvm/Chains.h"
#include "codegen/llvm/FloatUnits.h"
#include "codegen/llvm/ProbeLoads.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include <link.h>
#include <span>

namespace kiln {
namespace {

constexpr const char *kTriple = "x86_64-unknown-linux-gnu";

// kiln's own passes have done the inlining and most of the redundancy elimination, so this is
// shorter than LLVM's standard pipeline. Level 3 runs that one.
constexpr const char *kPipeline =
    "function(simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,jump-threading,"
    "correlated-propagation,simplifycfg,reassociate,"
    "loop-mssa(loop-rotate,licm,simple-loop-unswitch<nontrivial>),constraint-elimination,"
    "loop(indvars,loop-deletion,loop-unroll-full),gvn,instcombine<no-verify-fixpoint>,jump-"
    "threading,adce,"
    "loop-mssa(licm),loop-vectorize,instcombine<no-verify-fixpoint>,sink,simplifycfg)";

const llvm::Target &x86Target() {
  static const llvm::Target *target = [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    // That pass turns a choice between loaded values, as in a heap or a search, into a branch
    // that cannot be predicted.
    const char *arguments[] = {"kiln", "-x86-cmov-converter=false",
                               // A vector loop that stores lane by lane, as for a sieve, is slower.
                               "-vectorize-num-stores-pred=0", "-enable-cond-stores-vec=false"};
    llvm::cl::ParseCommandLineOptions(std::size(arguments), arguments);
    std::string error;
    return llvm::TargetRegistry::lookupTarget(llvm::Triple(kTriple), error);
  }();
  return *target;
}

std::string resolvedCpu(const std::string &cpu) {
  return cpu == "native" ? llvm::sys::getHostCPUName().str() : cpu;
}

std::string featuresOf(const std::string &cpu) {
  // The runtime needs SSE4.2 anyway, and without it rounding would be a library call.
  std::string features = "+sse4.2";
  // A virtual machine may hide features that the processor's name implies.
  if (cpu == "native")
    for (const auto &[name, isPresent] : llvm::sys::getHostCPUFeatures())
      features += (isPresent ? ",+" : ",-") + name.str();
  return features;
}

/// The ELF notes of this program and its libraries, which hold their build IDs.
std::string compilerIdentity() {
  std::string notes;
  dl_iterate_phdr(
      [](dl_phdr_info *object, size_t, void *out) {
        for (const Elf64_Phdr &segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
          if (segment.p_type == PT_NOTE)
            static_cast<std::string *>(out)->append(
                reinterpret_cast<const char *>(object->dlpi_addr + segment.p_vaddr),
                segment.p_memsz);
        return 0;
      },
      &notes);
  return notes;
}

} // namespace

bool mayUseFeature(const std::string &cpu, const std::string &feature) {
  std::unique_ptr<llvm::MCSubtargetInfo> info(
      x86Target().createMCSubtargetInfo(llvm::Triple(kTriple), resolvedCpu(cpu), featuresOf(cpu)));
  return info->checkFeatures("+" + feature);
}

bool isKnownCpu(const std::string &cpu) {
  return llvm::X86::parseArchX86(resolvedCpu(cpu), /*Only64Bit=*/true) != llvm::X86::CK_None;
}

TargetModule::TargetModule(const BackendOptions &options)
    : level(options.optimizationLevel), context(std::make_unique<llvm::LLVMContext>()) {
  machine.reset(x86Target().createTargetMachine(
      llvm::Triple(kTriple), resolvedCpu(options.cpu), featuresOf(options.cpu), {},
      llvm::Reloc::Static, llvm::CodeModel::Small,
      level < 2 ? llvm::CodeGenOptLevel::Less : llvm::CodeGenOptLevel::Default));
  ownModule = std::make_unique<llvm::Module>("program", *context);
  ownModule->setTargetTriple(machine->getTargetTriple());
  ownModule->setDataLayout(machine->createDataLayout());
}

TargetModule::~TargetModule() = default;

std::string TargetModule::fingerprint() const {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  llvm::WriteBitcodeToFile(*ownModule, stream);
  stream << level << ' ' << machine->getTargetCPU() << ' ' << machine->getTargetFeatureString()
         << ' ' << compilerIdentity();
  return llvm::toHex(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(bytes)), /*LowerCase=*/true);
}

void TargetModule::optimize() {
  assert(!llvm::verifyModule(*ownModule, &llvm::errs()));
  // A level such as x86-64-v2 is otherwise tuned for one Intel core, and rotates slowly on AMD's.
  if (machine->getTargetCPU().starts_with("x86-64"))
    for (llvm::Function &function : *ownModule)
      function.addFnAttr("tune-cpu", "generic");
  if (level == 0)
    return;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(machine.get());
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, level == 3 ? "default<O3>" : kPipeline));
  passes.run(*ownModule, modules);
  for (auto rewrite :
       {pairDivisions, unboxInVectorRegisters, shortenExtremeChains, shortenLookupChains})
    std::ranges::for_each(*ownModule, rewrite);
}

std::string TargetModule::printIr() {
  std::string text;
  llvm::raw_string_ostream stream(text);
  ownModule->print(stream, nullptr);
  return text;
}

std::string TargetModule::emit(bool asAssembly) {
  std::ranges::for_each(*ownModule, pinProbeInstructions);
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr,
                               asAssembly ? llvm::CodeGenFileType::AssemblyFile
                                          : llvm::CodeGenFileType::ObjectFile);
  passes.run(*ownModule);
  return std::string(bytes);
}

} // namespace kiln
