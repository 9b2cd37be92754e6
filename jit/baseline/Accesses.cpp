//===- Accesses.cpp - Properties, elements and calls ----------------------===//

#include "jit/baseline/TemplateEmitter.h"

namespace kiln::baseline {
namespace {

x86::Mem cacheField(uint32_t cache, size_t field, uint32_t size) {
  return x86::ptr(kCaches, static_cast<int32_t>(cache * sizeof(PropertyCache) + field), size);
}

} // namespace

/// Leaves the object in rax, and the slot's offset in rcx.
void TemplateEmitter::findOwnSlot(Reg object, uint32_t cache, const Label &otherwise) {
  load(object);
  jumpIfNotCell(x86::rax, otherwise);
  code.mov(x86::ecx, x86::dword_ptr(x86::rax));
  code.cmp(x86::ecx, cacheField(cache, offsetof(PropertyCache, layoutWord), 4));
  code.jne(otherwise);
  code.mov(x86::ecx, cacheField(cache, offsetof(PropertyCache, byteOffset), 4));
}

/// Into rax, if the cache's first entry is for the object and is as the hint says.
void TemplateEmitter::loadByFirstEntry(Reg object, uint32_t cache, const Label &otherwise) {
  auto field = [&](size_t at, uint32_t size) {
    return cacheField(cache, offsetof(PropertyCache, first) + at, size);
  };
  auto expect = [&](CacheAction action) {
    code.cmp(field(offsetof(CacheEntry, action), 1), action);
    code.jne(otherwise);
  };
  AccessHint hint = hints[cache];
  load(object);
  jumpIfNotCell(x86::rax, otherwise);
  if (hint == AccessHint::StringLength || hint == AccessHint::StringMethod) {
    code.cmp(x86::byte_ptr(x86::rax), CellKind::String);
    code.jne(otherwise);
    code.cmp(field(offsetof(CacheEntry, shape), 4), kStringShape);
  } else {
    // Other cells than objects have the shape 0, as only an entry with no action does.
    code.mov(x86::rcx, x86::qword_ptr(x86::rax));
    code.shr(x86::rcx, Cell::kShapeShift);
    code.cmp(x86::ecx, field(offsetof(CacheEntry, shape), 4));
  }
  code.jne(otherwise);

  switch (hint) {
  case AccessHint::OutOfLineSlot:
    expect(CacheAction::OutOfLineSlot);
    code.movzx(x86::ecx, field(offsetof(CacheEntry, position), 2));
    code.mov(x86::rax, x86::ptr(x86::rax, offsetof(Object, storage)));
    code.mov(x86::rax, x86::ptr(x86::rax, x86::rcx, 3, sizeof(Storage)));
    break;
  case AccessHint::ArrayLength:
  case AccessHint::StringLength:
    expect(hint == AccessHint::ArrayLength ? CacheAction::ArrayLength : CacheAction::StringLength);
    code.mov(x86::ecx,
             x86::dword_ptr(x86::rax, hint == AccessHint::ArrayLength ? offsetof(Array, length)
                                                                      : offsetof(String, length)));
    code.test(x86::ecx, x86::ecx);
    code.js(otherwise);
    code.lea(x86::rax, x86::ptr(kIntegerTag, x86::rcx));
    break;
  default:
    expect(CacheAction::InheritedSlot);
    code.mov(x86::rax, field(offsetof(CacheEntry, slot), 8));
    code.mov(x86::rax, x86::ptr(x86::rax));
  }
}

void TemplateEmitter::getNamed(const insn::GetNamed &instruction) {
  auto callSlowPath = [&] {
    code.mov(x86::rsi, x86::rax);
    code.lea(x86::rdx, cacheField(instruction.cache, 0, 0));
    code.mov(x86::rcx, asmjit::imm(&function.unit->strings[instruction.name]));
    callWithSite(reinterpret_cast<const void *>(&baseline::getNamed), {});
  };
  Label done = code.newLabel();
  if (hints[instruction.cache] == AccessHint::None) {
    load(instruction.object);
    callSlowPath();
  } else if (hints[instruction.cache] == AccessHint::InlineSlot) {
    findOwnSlot(instruction.object, instruction.cache, outOfLine(done, callSlowPath));
    code.mov(x86::rax, x86::ptr(x86::rax, x86::rcx));
  } else {
    loadByFirstEntry(instruction.object, instruction.cache, outOfLine(done, callSlowPath));
  }
  code.bind(done);
  store(instruction.dst);
}

void TemplateEmitter::setNamed(const insn::SetNamed &instruction) {
  auto callSlowPath = [&] {
    code.mov(x86::rsi, x86::rax);
    code.lea(x86::rdx, cacheField(instruction.cache, 0, 0));
    code.mov(x86::rcx, slot(instruction.value));
    code.mov(x86::r8, asmjit::imm(&function.unit->strings[instruction.name]));
    callWithSite(reinterpret_cast<const void *>(&baseline::setNamed), {});
  };
  if (hints[instruction.cache] != AccessHint::InlineSlot) {
    load(instruction.object);
    return callSlowPath();
  }
  Label done = code.newLabel();
  findOwnSlot(instruction.object, instruction.cache, outOfLine(done, callSlowPath));
  code.mov(x86::rdx, slot(instruction.value));
  code.mov(x86::ptr(x86::rax, x86::rcx), x86::rdx);
  emitBarrier(x86::rax, x86::ptr(x86::rax, x86::rcx));
  code.bind(done);
}

/// For a dense array and an index within it, leaves the array in rax, the elements in rdx and the
/// index in rcx.
void TemplateEmitter::findElement(Reg array, Reg index, const Label &otherwise) {
  constexpr auto kFirst = static_cast<int32_t>(CellKind::ArrayInt32);
  code.mov(x86::rcx, slot(index));
  load(array);
  code.cmp(x86::rcx, kIntegerTag);
  code.jb(otherwise);
  jumpIfNotCell(x86::rax, otherwise);
  code.movzx(x86::edx, x86::byte_ptr(x86::rax));
  code.sub(x86::edx, kFirst);
  code.cmp(x86::edx, static_cast<int32_t>(CellKind::ArraySlow) - kFirst);
  code.jae(otherwise);
  code.mov(x86::ecx, x86::ecx);
  code.cmp(x86::ecx, x86::dword_ptr(x86::rax, offsetof(Array, length)));
  code.jae(otherwise);
  code.mov(x86::rdx, x86::ptr(x86::rax, offsetof(Array, elements)));
}

void TemplateEmitter::getKeyed(const insn::GetKeyed &instruction) {
  Label done = code.newLabel();
  Label otherwise = outOfLine(done, [&] {
    callWithSite(reinterpret_cast<const void *>(&baseline::getKeyed),
                 {instruction.object, instruction.key});
  });
  findElement(instruction.object, instruction.key, otherwise);
  code.mov(x86::rax, x86::ptr(x86::rdx, x86::rcx, 3));
  code.test(x86::rax, x86::rax);
  code.jz(otherwise);
  code.bind(done);
  store(instruction.dst);
}

void TemplateEmitter::setKeyed(const insn::SetKeyed &instruction) {
  callWithSite(reinterpret_cast<const void *>(&baseline::setKeyed),
               {instruction.object, instruction.key, instruction.value});
}

void TemplateEmitter::emitCall(Reg destination, Reg callee, std::optional<Reg> receiver,
                               RegRange arguments) {
  auto loadOperands = [&] {
    code.mov(x86::rsi, slot(callee));
    if (receiver)
      code.mov(x86::rdx, slot(*receiver));
    else
      code.mov(x86::edx, Value::kUndefined);
  };
  Label noted = code.newLabel();
  Label done = code.newLabel();
  Label notFunction = stepOutOfLine(done, destination);
  loadOperands();
  jumpIfNotCell(x86::rsi, notFunction);
  code.cmp(x86::byte_ptr(x86::rsi), CellKind::Function);
  code.jne(notFunction);
  code.mov(x86::r10, x86::ptr(x86::rsi, offsetof(Function, code)));
  code.cmp(x86::r10d, x86::dword_ptr(kProfile, result.profile.byteOffsetOf(*site) +
                                                   offsetof(SiteFeedback, lastCallee)));
  code.jne(outOfLine(noted, [&] {
    passSite();
    call(&noteCallee);
    loadOperands();
    code.mov(x86::r10, x86::ptr(x86::rsi, offsetof(Function, code)));
  }));
  code.bind(noted);
  code.mov(x86::rax, asmjit::imm(function.bytecode + offset));
  code.mov(frameField(offsetof(Frame, pc)), x86::rax);
  code.mov(x86::edi, asmjit::imm(&kilnRuntime));
  code.lea(x86::rcx, slot(arguments.first));
  code.mov(x86::r8d, uint16_t{arguments.count});
  code.mov(x86::r9d, Value::kUndefined);
  code.call(x86::qword_ptr(x86::r10, offsetof(Code, entry)));
  code.cmp(x86::rax, Value::kException);
  code.je(throwing);
  store(destination);
  code.bind(done);
}

bool TemplateEmitter::emitAccess(Instruction instruction) {
  switch (instruction.opcode()) {
  case Opcode::GetNamed:
    getNamed(instruction.as<insn::GetNamed>());
    return true;
  case Opcode::SetNamed:
  case Opcode::DefineNamed:
    setNamed(instruction.as<insn::SetNamed>());
    return true;
  case Opcode::GetKeyed:
    getKeyed(instruction.as<insn::GetKeyed>());
    return true;
  case Opcode::SetKeyed:
    setKeyed(instruction.as<insn::SetKeyed>());
    return true;
  case Opcode::Construct: {
    const auto &call = instruction.as<insn::Construct>();
    code.lea(x86::rcx, slot(call.arguments.first));
    code.mov(x86::r8d, uint16_t{call.arguments.count});
    callWithSite(reinterpret_cast<const void *>(&baseline::construct),
                 {call.callee, call.newTarget});
    store(call.dst);
    return true;
  }
  case Opcode::Call: {
    const auto &call = instruction.as<insn::Call>();
    emitCall(call.dst, call.callee, std::nullopt, call.arguments);
    return true;
  }
  case Opcode::CallMethod: {
    const auto &call = instruction.as<insn::CallMethod>();
    emitCall(call.dst, call.callee, Reg{call.receiver}, call.arguments);
    return true;
  }
  default:
    return false;
  }
}

} // namespace kiln::baseline
